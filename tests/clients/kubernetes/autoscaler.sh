# shellcheck shell=bash source=tests/clients/kubernetes/helpers.sh
# Runs the real cluster autoscaler, whose binary is the argument, with its GCE provider. docs/kubernetes.md says how.
. "$(dirname "$0")/helpers.sh"
autoscaler=$(realpath "$1")
cd "$(mktemp -d)"

cluster prod '"nodePools": [{"name": "system", "initialNodeCount": 1},
  {"name": "preferred", "config": {"machineType": "e2-standard-2"}},
  {"name": "fallback", "config": {"machineType": "n2-highmem-2"}}]'
groups=()
for pool in preferred fallback; do
  groups+=(--nodes "0:3:$(gke GET /prod/nodePools/$pool | grep -o 'https://[^"]*-grp' | sed s/instanceGroupManagers/instanceGroups/)")
done
printf '[global]\nproject-id = %s\nlocal-zone = %s\n' "$project" "$zone" >gce.conf
"$autoscaler" --cloud-provider gce --cloud-config gce.conf --kubeconfig "$KUBECONFIG" "${groups[@]}" \
  --expander least-waste --scan-interval 1s --leader-elect=false --address 127.0.0.1:0 --v 2 2>log &
trap 'kill -KILL $!' EXIT
echo "Its log is $PWD/log"

deploy web 1
rolled_out web
counts 1 nodes --selector cloud.google.com/gke-nodepool=preferred
echo "It grew the preferred group."

fault '{"preset": "stockout", "with": {"machineType": "e2-standard-2"}}'
kubectl scale deployment web --replicas 2
kubectl rollout status deployment web --timeout 5m
grep 'Disabling scale-up for node group.*preferred.*RESOURCE_POOL_EXHAUSTED' log
counts 1 nodes --selector cloud.google.com/gke-nodepool=fallback
echo "Under a stockout it backed off from that group, and grew the other."
