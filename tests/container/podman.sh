#!/usr/bin/env bash
# Builds the real Dockerfile and runs check.sh, with Podman as the engine and no network or image registry.
# Base images are stood in for by an empty one, into which this machine's /usr and toolchain are mounted.
# Needs root, micromamba, the docker command, and Debian's podman, runc, buildah, netavark, aardvark-dns and iptables.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$PWD/target/container

if [[ ${1-} != --inside ]]; then
  command -v podman >/dev/null || { echo "podman is not on PATH" >&2 && exit 2; }
  mkdir -p "$home/build"
  cargo fetch --locked
  python3 -m venv "$home/python"
  "$home/python/bin/pip" install --quiet --disable-pip-version-check --requirement examples/testcontainers/requirements.txt
  [[ -d $home/compose ]] ||
    micromamba create --quiet --yes --no-deps --override-channels --channel conda-forge --prefix "$home/compose" docker-compose==5.5.1
  # This puts the packages into a cache from which the build can install them offline.
  [[ -d $home/kubernetes ]] || CONDA_PKGS_DIRS=$home/packages micromamba create --quiet --yes --no-deps --override-channels \
    --channel conda-forge --prefix "$home/kubernetes" kubernetes-server==1.34.3 etcd==3.4.16
  cargo xtask with -- unshare --net --mount "$PWD/tests/container/podman.sh" --inside
  exit
fi

ip link set lo up
work=$(mktemp -d)
mount -t tmpfs tmpfs "$work"
export CONTAINERS_CONF=$work/containers.conf CONTAINERS_STORAGE_CONF=$work/storage.conf DOCKER_HOST=unix://$work/socket
cat >"$CONTAINERS_CONF" <<END
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[network]
network_backend = "netavark"
network_config_dir = "$work/networks"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$work/engine"
END
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/root"\nrunroot = "%s/run"\n' "$work" "$work" >"$CONTAINERS_STORAGE_CONF"

mkdir -p "$work"/empty/{usr,etc,tmp}
for folder in bin sbin lib lib64; do ln -s "usr/$folder" "$work/empty/$folder"; done
cp -a /etc/alternatives "$work/empty/etc"
toolchain=$(rustc --print sysroot)
cargo_home=${CARGO_HOME:-$HOME/.cargo}
tar -C "$work/empty" -c . | podman import --quiet --change "ENV PATH=$toolchain/bin:/usr/bin:/usr/local/bin" \
  --change "ENV CARGO_HOME=$cargo_home" --change "ENV CARGO_TARGET_DIR=/build" --change "ENV CARGO_NET_OFFLINE=true" \
  --change "ENV CONDA_PKGS_DIRS=$home/packages" --change "ENV MAMBA_OFFLINE=true" --change "ENV HOME=/tmp" - empty
mkdir -p "$work"/shell/{bin,tmp}
chmod 1777 "$work/shell/tmp"
cp /bin/sh /bin/rm "$work/shell/bin"
ldd /bin/sh /bin/rm | grep -o '/[^ ]* (' | cut -d ' ' -f 1 | sort -u | xargs cp --parents --dereference -t "$work/shell"
tar -C "$work/shell" -c . | podman import --quiet - shell
podman tag empty docker.io/hashicorp/terraform:1.15

build() {
  podman build --format docker --isolation chroot --build-arg={BUILDER,MICROMAMBA}=localhost/empty --build-arg SHELL_BASE=localhost/shell \
    --volume /usr:/usr:ro --volume "$toolchain:$toolchain:ro" --volume "$cargo_home:$cargo_home" \
    --volume "$home/build:/build" --volume "$home/packages:$home/packages" --layers --tag "docker.io/library/$1" "${@:2}" .
  podman images --format "$1 is {{.Size}}" "docker.io/library/$1"
}
build fauxzone
build fauxzone-kubernetes --target kubernetes

clients=${TF_CLI_CONFIG_FILE%/toolchains/*}
cat >"$work/override.yaml" <<END
services:
  terraform:
    volumes: ["/usr:/usr:ro", "$clients:$clients:ro"]
    environment: {PATH: "$(dirname "$(command -v terraform)"):/usr/bin", TF_CLI_CONFIG_FILE: "$TF_CLI_CONFIG_FILE"}
END

podman system service --time 0 "$DOCKER_HOST" &
service=$!
# Podman leaves the timing of health checks to systemd, which a test machine may lack.
while sleep 1; do podman ps --quiet | xargs --no-run-if-empty --max-args 1 podman healthcheck run || true; done &>/dev/null &
trap 'kill $service $!' EXIT
until [[ -S $work/socket ]]; do sleep 0.1; done

# Testcontainers' clean-up container would have to be pulled. The ports are mapped on this namespace's loopback.
PATH=$home/compose/bin:$PATH PYTEST=$home/python/bin/pytest COMPOSE_OVERRIDE=$work/override.yaml \
  TESTCONTAINERS_RYUK_DISABLED=true TESTCONTAINERS_CONNECTION_MODE=docker_host TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1 \
  tests/container/check.sh
