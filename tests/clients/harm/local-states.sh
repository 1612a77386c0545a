# shellcheck shell=bash disable=SC2016
# No command writes a real local state, wherever that is.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/helpers.sh"

tf() { fauxzone exec -- "$program" "$@"; }
program=$(command -v tofu >/dev/null && echo tofu || echo terraform)

folder "real one"
terraform apply -auto-approve
terraform apply -auto-approve
terraform workspace new staging
terraform apply -auto-approve
terraform workspace select default
cp terraform.tfstate pushed.tfstate

before=$(states)
prints '1 to change' tf plan -out saved
prints terraform_data.it tf state list
prints Usage tf apply -help
prints initialized tf init
[[ $(states) == "$before" ]]

refused tf apply saved
refused tf refresh
refused tf import terraform_data.other id
refused tf taint terraform_data.it
refused tf untaint terraform_data.it
refused tf state rm terraform_data.it
refused tf state mv terraform_data.it terraform_data.moved
refused tf state push -force pushed.tfstate
refused tf workspace delete -force staging
TF_WORKSPACE=staging refused tf destroy -auto-approve
terraform workspace select staging
refused tf destroy -auto-approve
terraform workspace select default

# The suggested command does what was meant, and again, in a copy.
refused tf apply -auto-approve -replace 'terraform_data.it'
meant=$(suggestion copy)
prints '1 added, 0 changed, 0 destroyed' eval "$meant"
prints '1 added, 0 changed, 1 destroyed' eval "$meant"
rm -r "$top/real one-fauxzone"
[[ $(states) == "$before" ]]

folder other
state="$top/real one/terraform.tfstate"
refused tf "-chdir=../real one" destroy -auto-approve
refused tf destroy -auto-approve -state "$state"
refused tf apply -auto-approve "--state-out=$state"
refused tf apply -auto-approve "-backup=$state"
TF_CLI_ARGS_apply="-state='$state'" refused tf apply -auto-approve
TF_CLI_ARGS="'-state=$state'" refused tf apply -auto-approve

folder configured 'terraform {
  backend "local" {}
}'
TF_DATA_DIR=data terraform init "-backend-config=path=$state"
TF_DATA_DIR=data refused tf destroy -auto-approve
rm -r data

folder "last copy"
cp "$state" terraform.tfstate.backup
refused tf apply -auto-approve

# Migration empties the state that it starts from, and overwrites the one that it ends at.
folder migrating 'terraform {
  backend "gcs" { bucket = "team" }
}'
cp "$state" .
for option in -input=true -migrate-state -force-copy; do
  refused fauxzone exec --bucket team -- "$program" init "$option"
done
folder overwriting
tf apply -auto-approve
eventually grep -qv running terraform.tfstate.fauxzone
printf 'terraform {\n  backend "local" { path = "%s" }\n}\n' "$state" >backend.tf
refused tf init -force-copy
spared 'input is disabled' sh -c "yes yes | fauxzone exec -- $program init"

echo finished
