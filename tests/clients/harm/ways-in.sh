# shellcheck shell=bash disable=SC2016
# However Terraform is started, it cannot write a real state.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/helpers.sh"

folder real
terraform apply -auto-approve
terraform apply -auto-approve
real=$(command -v terraform)
destroy='terraform destroy -auto-approve'
printf 'destroy:\n\t%s\n' "$destroy" >Makefile
touch terragrunt.hcl
serve 8787

refused fauxzone exec -- terraform apply -auto-approve
refused fauxzone exec -- "$real" destroy -auto-approve
refused fauxzone exec -- sh -c "$destroy"
refused fauxzone exec -- make destroy
refused fauxzone exec -- terragrunt destroy -auto-approve
TG_TF_PATH=$real refused fauxzone exec -- terragrunt destroy -auto-approve
refused fauxzone exec -- fauxzone exec -- terraform destroy -auto-approve
refused sh -c "eval \"\$(fauxzone env)\"; $destroy"
FAUXZONE_URL=http://127.0.0.1:8787 refused sh -c ". '$REPOSITORY/examples/ci/connect.sh'; $destroy"

# A script that goes round the stand-ins is stopped by Terraform itself, and told how to go on.
spared put-fauxzone-guard-before-it fauxzone exec -- sh -c "$real destroy -auto-approve"
spared put-fauxzone-guard-before-it fauxzone exec -- sh -c "PATH=${real%/*}:\$PATH; terraform state rm terraform_data.it"
refused fauxzone exec -- sh -c "fauxzone-guard $real destroy -auto-approve"

# A shim that looks along PATH for the real program does not go round in circles.
mkdir "$top/shims"
printf '#!/bin/sh\nPATH=$(echo "$PATH" | sed "s|%s:||") exec terraform "$@"\n' "$top/shims" >"$top/shims/terraform"
chmod +x "$top/shims/terraform"
PATH=$top/shims:$PATH prints 'Terraform v' timeout 60 fauxzone exec -- terraform version

# as_later_step COMMAND: runs it as GitHub's runner would, after the action.
as_later_step() {
  local variables
  mapfile -t variables <"$GITHUB_ENV"
  env "${variables[@]}" PATH="$(tac "$GITHUB_PATH" | tr '\n' :)$PATH" sh -c "$1"
}
export GITHUB_ENV=$top/github-env GITHUB_PATH=$top/github-path RUNNER_TEMP=$top INPUT_PORT=8788 INPUT_PROJECT=demo
export GOOGLE_GHA_CREDS_PATH=/real/key.json
touch "$GITHUB_PATH"
INPUT_SCENARIO=no-such fails no-such "$REPOSITORY/.github/start.sh"
fails 127.0.0.1 as_later_step 'curl -sS https://compute.googleapis.com/'
spared fauxzone-guards-your-state as_later_step "$destroy"
"$REPOSITORY/.github/start.sh"
refused as_later_step "$destroy"
prints /real/key.json as_later_step 'echo "$GOOGLE_GHA_CREDS_PATH"'
kill "$(cat "$top/fauxzone-8788/pid")"
unset GITHUB_ENV GITHUB_PATH

# With no emulator, a shell that does not stop reaches nothing and writes nothing.
for options in '--url 127.0.0.1:1' --mistyped; do
  fails 'lead nowhere' sh -ec "eval \"\$(fauxzone env $options)\"; true"
  fails 127.0.0.1 sh -c "eval \"\$(fauxzone env $options)\"; curl -sS https://compute.googleapis.com/"
  spared fauxzone-guards-your-state sh -c "eval \"\$(fauxzone env $options)\"; $destroy"
done
prints 'compute#project' sh -c 'eval "$(fauxzone env --mistyped)"; eval "$(fauxzone env)"
  curl -sS https://compute.googleapis.com/compute/v1/projects/demo'
unheard ^google

# `run` and `sweep` may write their copy of the state, but none that lies outside the copy.
before=$(states)
printf 'version: 1\nsteps:\n  - run: %s\n    expect: {contains: 1 destroyed}\n' "$destroy" >scenario.yaml
TF_DATA_DIR=$PWD/.terraform prints '1 passed' fauxzone run .
[[ $(states) == "$before" ]]

folder outside "terraform {
  backend \"local\" { path = \"$top/real/terraform.tfstate\" }
}"
terraform init
cp ../real/scenario.yaml .
refused fauxzone run .
refused fauxzone sweep --setup "$destroy" -- true
printf 'version: 1\nsteps:\n  - run: |\n    %s\n  - run: terraform apply -auto-approve\n' "$(suggestion printf)" >scenario.yaml
prints '1 passed' fauxzone run .
[[ $(states) == "$before" ]]

folder linked
ln -s ../real/terraform.tfstate .
cp ../real/scenario.yaml .
refused fauxzone run .

echo finished
