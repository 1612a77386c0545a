# shellcheck shell=sh
# Points this shell's clients at the emulator at $FAUXZONE_URL, with nothing but curl:
#
#   FAUXZONE_URL=http://fauxzone:8787; . ./connect.sh
#
# It ends the shell if it cannot, since clients would otherwise call Google.

fauxzone_dir=$(mktemp -d)
fauxzone_get() {
  curl --fail --silent --show-error --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused \
    --header "Authorization: Bearer ${FAUXZONE_CONTROL_TOKEN-}" \
    --get "${FAUXZONE_URL:?}/_fauxzone/v1/$1" --output "$fauxzone_dir/$2" ${3:+--data-urlencode "$3"} || exit
}
fauxzone_get ca.pem ca.pem
fauxzone_get credentials.json credentials.json
fauxzone_get 'env?format=sh' env.sh "dir=$fauxzone_dir"

# The machine's own roots keep `terraform init` and package downloads working.
for fauxzone_roots in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt; do
  if [ -r "$fauxzone_roots" ]; then cat "$fauxzone_roots" >>"$fauxzone_dir/ca.pem"; fi
done
# shellcheck source=/dev/null
. "$fauxzone_dir/env.sh"
