# shellcheck shell=bash disable=SC2016
# The guard knows the states and the options of Terraform 0.11 and 0.12.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/helpers.sh"

tf() { fauxzone exec --state "$top/cloud.json" -- terraform "$@"; }

folder own
echo 'resource "google_compute_address" "it" { name = "it" }' >main.tf
tf init
tf plan -out saved
prints '1 added' tf apply saved
prints '0 added' tf apply -auto-approve
eventually grep -qv running terraform.tfstate.fauxzone
mv terraform.tfstate.fauxzone record
refused tf destroy -auto-approve
# These releases show their usage for a flag that they do not know.
spared Usage fauxzone exec -- sh -c "$(command -v terraform) destroy -auto-approve"
mv record terraform.tfstate.fauxzone
prints '1 destroyed' tf destroy -auto-approve

echo finished
