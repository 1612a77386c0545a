# shellcheck shell=bash
# What the Kubernetes tests share.
set -euo pipefail
project=demo
zone=us-central1-a

# api VERB PATH [BODY]
api() { curl --silent --show-error --fail-with-body --request "$1" "$FAUXZONE_URL$2" --data "${3-}"; }

# gke VERB PATH [BODY], for a path that goes on from the project's clusters.
gke() { api "$1" "/v1/projects/$project/locations/$zone/clusters$2" "${3-}"; }

# field PATH: one field of the JSON on standard input.
field() {
  python3 -c 'import functools, json, sys; print(functools.reduce(dict.get, sys.argv[1].split("."), json.load(sys.stdin)))' "$1"
}

# cluster NAME FIELDS: makes a cluster, and points kubectl at it.
cluster() {
  gke POST "" "{\"cluster\": {\"name\": \"$1\", $2}}" >/dev/null
  gcloud container clusters get-credentials "$1" --project "$project" --location "$zone"
}

fault() { api POST /_fauxzone/v1/faults "$1" >/dev/null; }
remove_faults() { api DELETE /_fauxzone/v1/faults >/dev/null; }

# eventually COMMAND...: the command succeeds within 90 seconds.
eventually() {
  local deadline=$((SECONDS + 90))
  while ((SECONDS < deadline)); do
    "$@" && return
    sleep 0.2
  done
  return 1
}

# counts NUMBER ARGUMENT...: whether `kubectl get` finds that many.
counts() { [[ $(kubectl get "${@:2}" --output name | wc -l) -eq $1 ]]; }

# shows TEXT COMMAND...: whether the command prints the text, whatever its exit status.
shows() { [[ $("${@:2}" 2>&1 || true) == *"$1"* ]]; }
hides() { [[ $("${@:2}" 2>&1) != *"$1"* ]]; }

# deployment NAME REPLICAS FIELDS: FIELDS are those of the pod's spec.
deployment() {
  kubectl apply --validate=false --filename - <<END
apiVersion: apps/v1
kind: Deployment
metadata: {name: $1}
spec:
  replicas: $2
  selector: {matchLabels: {app: $1}}
  template:
    metadata: {labels: {app: $1}}
    spec: {$3}
END
}

# deploy NAME REPLICAS FIELDS: FIELDS start the pod's spec. Each pod asks for 1 CPU and 1 GiB.
deploy() {
  deployment "$1" "$2" "${3:+$3,} containers: [{name: main, image: nginx, resources: {requests: {cpu: 1, memory: 1Gi}}}]"
}

rolled_out() { kubectl rollout status deployment "$1" --timeout 60s; }

timing() { api POST /_fauxzone/v1/clock "{\"timing\": $1}" >/dev/null; }
advance() { api POST /_fauxzone/v1/clock "{\"advance\": \"$1\"}" >/dev/null; }

# watch_pods APP: records every change to the pods of a Deployment that is rolled out, for `fewest_ready`.
watch_pods() {
  local line='{.type} {.object.metadata.name} {.object.status.conditions[?(@.type=="Ready")].status}{.object.metadata.deletionTimestamp}{"\n"}'
  local pods
  pods=$(kubectl get pods --selector "app=$1" --output name | wc -l)
  kubectl get pods --selector "app=$1" --watch --output-watch-events --output "jsonpath=$line" >"$1.log" &
  echo "$! $pods" >"$1.watch"
  eventually has_lines "$pods" "$1.log"
}
has_lines() { (($(wc -l <"$2") >= $1)); }

# fewest_ready APP: ends the watch, and prints how few pods were ready and not being deleted at the worst moment.
fewest_ready() {
  local process pods
  read -r process pods <"$1.watch"
  kill "$process"
  awk -v start="$pods" '
    { is = $1 != "DELETED" && $3 == "True"; ready += is - was[$2]; was[$2] = is }
    NR == start || (NR > start && ready < fewest) { fewest = ready }
    END { print fewest }' "$1.log"
}

# is_idle CLUSTER POOL
is_idle() { [[ $(gke GET "/$1/nodePools/$2" | field status) == RUNNING ]]; }

# probed NAME REPLICAS SECONDS [FIELDS]: a Deployment with a pod on each node, whose probe starts after that long.
probed() {
  local term="{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: $1}}}"
  local apart="{podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: $term}]}}"
  local main="{name: main, image: nginx, readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: $3}${4:+, $4}}"
  deployment "$1" "$2" "terminationGracePeriodSeconds: 600, affinity: $apart, containers: [$main]"
}

# Starts to replace the nodes of the pool `web` in the cluster `prod`, and sets `operation`.
upgrade() {
  disk_size=$((${disk_size-100} + 1))
  operation=$(gke PUT /prod/nodePools/web "{\"diskSizeGb\": $disk_size}" | field name)
}

# For how many seconds disruption budgets held up the last upgrade.
budget_delay() {
  api GET "/v1/projects/$project/locations/$zone/operations/$operation" | python3 -c '
import json, sys
metrics = {metric["name"]: metric.get("intValue", 0) for metric in json.load(sys.stdin)["progress"]["metrics"]}
print(metrics["NODE_PDB_DELAY_SECONDS"])'
}
