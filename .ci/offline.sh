#!/bin/sh
# Runs a command with loopback as its only network, since a client that ignores the proxy would otherwise call Google.
# That takes root on Linux; elsewhere it says so and runs the command as it is.
if unshare --net ip link set lo up 2>/dev/null; then
  exec unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
fi
echo "warning: cannot make a network namespace, so $1 keeps its network" >&2
exec "$@"
