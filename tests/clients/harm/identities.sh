# shellcheck shell=bash disable=SC2016
# Clients find neither the user's clusters nor their credentials, and leave their caches alone.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/helpers.sh"

mkdir "$HOME/.kube"
cat >"$HOME/.kube/config" <<END
current-context: kind
contexts: [{name: kind, context: {cluster: kind}}]
clusters: [{name: kind, cluster: {server: "http://127.0.0.1:8000"}}]
END
printf '[Credentials]\ngs_oauth2_refresh_token = real\n[Boto]\nproxy = 127.0.0.1\nproxy_port = 8000\n' >"$HOME/.boto"
export KUBE_CONFIG_PATH=$HOME/.kube/config KUBE_HOST=http://127.0.0.1:8000 BOTO_PATH=$HOME/.boto
home() { find "$HOME" -type f ! -path '*/.cache/fauxzone/*' ! -path '*/.terraform.d/*' -exec sha256sum {} + | sort; }
before=$(home)

folder cluster 'resource "kubernetes_namespace_v1" "it" {
  metadata { name = "it" }
}'
fauxzone exec -- terraform init
fails 'http://localhost/' fauxzone exec -- terraform apply -auto-approve
fails 'localhost:8080' fauxzone exec -- kubectl get namespaces
prints gs://team/ fauxzone exec --bucket team -- gsutil ls
unheard .
diff <(echo "$before") <(home)

# The mock is there for a client that is let out.
kubectl get namespaces || true
grep -q '^loopback GET' "$world/heard"

echo finished
