# shellcheck shell=bash disable=SC2016
# A command cannot connect to Google, and can still reach what it is allowed to.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/helpers.sh"

google=https://compute.googleapis.com/compute/v1/projects/demo
curl=$(command -v curl)
# These clients ignore every proxy.
printf '%s\n' 'import http.client, sys, urllib.parse' 'url = urllib.parse.urlsplit(sys.argv[1])' \
  'kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection' \
  'it = kind(url.netloc); it.request("GET", url.path); print(it.getresponse().read().decode())' >get.py
echo 'fetch(process.argv[2]).then((reply) => reply.text()).then(console.log)' >get.js
echo 'const url = new URL(process.argv[2]), session = require("node:http2").connect(url.origin)
session.request({":path": url.pathname}).on("end", () => session.close()).pipe(process.stdout)' >get2.js

# The mock is there for a client that is let out.
prints 'hello from google' fauxzone exec --no-sandbox -- env -i "$curl" -sSk "$google"
: >"$world/heard"

fails 'connect' fauxzone exec -- env -i "$curl" -sSk "$google"
fails 'connect' fauxzone exec -- curl -sS --noproxy '*' http://compute.googleapis.com/
fails 'Permission denied' fauxzone exec -- python3 -I get.py "$google"
fails 'Permission denied' fauxzone exec -- env PYTHONPATH=src python3 get.py "$google"
fails 'EACCES' fauxzone exec -- env NODE_OPTIONS= node get.js "$google"
echo "{version: 1, steps: [{run: 'env -i $curl -sSk $google'}]}" >escape.yaml
fails 'connect' fauxzone run escape.yaml
fails 'connect' fauxzone sweep -- env -i "$curl" -sSk "$google"

# It takes no privilege. Where the system has no sandbox, that is said once, and the commands run.
fails 'connect' setpriv --bounding-set -all --inh-caps -all fauxzone exec -- env -i "$curl" -sSk "$google"
echo '{version: 1, steps: [{run: "true"}, {run: "true"}]}' >twice.yaml
prints '2 passed' python3 "$here/without_landlock.py" fauxzone run twice.yaml twice.yaml
[[ $(grep -c 'this system has no sandbox' "$top/said") == 1 ]]

# A scenario's own variables are added to, so its clients reach the emulator.
mkdir -p adding/src
cp get* adding
touch adding/src/mine.py
cat >adding/scenario.yaml <<END
version: 1
env: {PYTHONPATH: src, NODE_OPTIONS: --title=mine}
steps:
  - {run: python3 -c 'import mine' && python3 get.py $google, expect: {contains: compute#project}}
  - {run: node get.js $google && node -p process.title, expect: {contains: [compute#project, mine]}}
  - {run: node get2.js $google, expect: {contains: compute#project}}
END
prints '1 passed' fauxzone run adding
prints 'compute#project' fauxzone exec -- curl -sS "${google/https/http}"
serve 8787
FAUXZONE_URL=http://127.0.0.1:8787 prints 'compute#project' sh -ec ". '$REPOSITORY/examples/ci/connect.sh'
  python3 get.py $google; node get.js $google"
unheard ^google

for client in 'curl -sS' 'python3 get.py' 'node get.js'; do
  for url in https://example.test/ http://example.test/ https://github.com/; do
    prints 'hello from site' fauxzone exec --direct example.test -- sh -c "$client $url"
  done
  prints 'hello from loopback' fauxzone exec -- sh -c "$client http://localhost:8000/"
  for url in https://other.test/ http://other.test/ https://api.github.com/; do
    prints 'add --direct' fauxzone exec -- sh -c "$client $url || true"
  done
done
prints 'hello from site' fauxzone exec -- fauxzone exec -- curl -sS https://github.com/

# A shell that `env` has set up fetches from GitHub with git and Terraform, but cannot call its API.
in_shell() { sh -c "eval \"\$(fauxzone env)\"; $1"; }
fails 403 in_shell 'curl -sS https://api.github.com/'
fails 403 in_shell 'curl -fsS http://other.test/'
GIT_SSL_NO_VERIFY=1 in_shell 'git ls-remote https://github.com/by-git' || true
grep -q 'github.com /by-git' "$world/heard"
mkdir -p module "$world/files"
echo 'output "it" { value = 1 }' >module/main.tf
tar -czf "$world/files/module.tar.gz" -C module .
downloader() { folder "$1" 'module "it" { source = "https://github.com/files/module.tar.gz" }'; }
downloader by-env
prints initialized in_shell 'terraform init'
unheard 'api.github.com\|other.test'

# Behind the user's own proxy, downloads go through it, and the command cannot ask it for Google.
proxy=http://me:pw@192.0.2.3:3128
downloader by-proxy
HTTPS_PROXY=$proxy prints initialized fauxzone exec -- terraform init
grep -q 'proxy CONNECT github.com' "$world/heard"
HTTP_PROXY=$proxy prints 'hello from proxy' fauxzone exec --direct example.test -- curl -sS http://example.test/
HTTPS_PROXY=$proxy fails 'connect' fauxzone exec -- curl -sSk --proxy "$proxy" "$google"
HTTPS_PROXY=http://192.0.2.3:1 fails 502 fauxzone exec -- curl -sS https://github.com/

# A service on loopback may have one of the ports that the sandbox closes.
mocks 80
prints 'hello from loopback' fauxzone exec -- curl -sS http://localhost/
prints 'hello from loopback' fauxzone exec -- curl -sS http://127.0.0.1:8000/
prints '"status"' fauxzone exec -- sh -c 'curl -fsS "$FAUXZONE_URL/_fauxzone/v1/health"'
fails 'connect' fauxzone exec -- curl -sS --noproxy '*' http://compute.googleapis.com/
unheard ^google

echo finished
