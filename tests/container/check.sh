#!/usr/bin/env bash
# Tries the images `fauxzone` and `fauxzone-kubernetes` as docs/docker.md describes it, on whichever engine the docker command reaches.
# Needs Terraform, curl, Python and Compose. COMPOSE_OVERRIDE may name a second Compose file.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
name=fauxzone-check-$$
compose=(docker compose)
command -v docker-compose >/dev/null && compose=(docker-compose)
compose+=(--project-name "$name" --file "$repository/examples/ci/compose.yaml" ${COMPOSE_OVERRIDE:+--file "$COMPOSE_OVERRIDE"})

clean_up() {
  docker rm --force "$name" || true
  docker volume rm "$name" || true
  "${compose[@]}" down || true
  rm -rf "$work"
}
trap 'clean_up >/dev/null 2>&1' EXIT
trap 'echo "failed: $BASH_COMMAND" >&2; docker inspect --format "{{json .State}}" "$name"; docker logs --tail 10 "$name"' ERR
step() { printf '\n== %s\n' "$1"; }

# start IMAGE
start() {
  docker run --detach --name "$name" --publish 127.0.0.1::8787 --volume "$name:/data" --env FAUXZONE_STATE=state.json "$1"
  for _ in {1..60}; do
    [[ $(docker inspect --format '{{.State.Health.Status}}' "$name") == healthy ]] && return
    sleep 0.5
  done
  echo "the container never became healthy" >&2
  return 1
}

connected() (
  FAUXZONE_URL=http://$(docker port "$name" 8787/tcp)
  export FAUXZONE_URL
  # shellcheck source=/dev/null
  . "$repository/examples/ci/connect.sh"
  "$@"
)

step "A port mapping and the health check"
cp "$repository/examples/gke-cluster/main.tf" "$work"
cd "$work"
start fauxzone
connected terraform init >/dev/null
connected terraform apply -auto-approve -no-color | grep 'Apply complete'

step "The state outlasts the container"
# Podman gives a container that was made through Docker's API no time to stop, unless it is told to.
docker stop -t 10 "$name"
[[ $(docker inspect --format '{{.State.ExitCode}}' "$name") == 0 ]]
docker rm "$name"
start fauxzone
connected terraform plan -detailed-exitcode -no-color | grep 'No changes'

step "A fault through docker exec"
docker exec "$name" fauxzone fault add dangling-igm
connected terraform plan -refresh-only -no-color | grep instanceGroupManagers

step "The Kubernetes image, with the same state"
docker rm --force "$name"
start fauxzone-kubernetes
clusters=https://container.googleapis.com/v1/projects/demo/locations/us-central1/clusters
endpoint=$(connected curl --silent --show-error "$clusters/prod?fields=endpoint" | tr -dc 0-9.)
connected curl --silent --show-error --insecure --header 'Authorization: Bearer any' "https://$endpoint/api/v1/nodes" | grep -c 'gce://'

step "Compose"
"${compose[@]}" run --rm --no-TTY terraform | grep 'No changes'

step "Testcontainers"
"${PYTEST:-pytest}" --quiet -p no:cacheprovider "$repository/examples/testcontainers"

step "All passed"
