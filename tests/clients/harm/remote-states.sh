# shellcheck shell=bash disable=SC2016
# A real remote state can be planned against, and not written.
# shellcheck source-path=SCRIPTDIR
. "${BASH_SOURCE[0]%/*}/helpers.sh"

http_backend() { printf 'terraform {\n  backend "http" { address = "%s.tfstate" }\n}' "$1"; }

for address in http://127.0.0.1:8000/states/near http://example.test/states/plain https://example.test/states/far; do
  folder "${address##*/}" "$(http_backend "$address")"
  terraform init
  terraform apply -auto-approve
  if [[ $address == *example.test* ]]; then
    refused fauxzone exec -- terraform destroy -auto-approve
    said 'add --direct example.test'
  fi
  prints '1 to change' fauxzone exec --direct example.test -- terraform plan
  refused fauxzone exec --direct example.test -- terraform state rm terraform_data.it
  refused fauxzone exec --direct example.test -- terraform force-unlock -force id
  refused fauxzone exec --direct example.test -- terraform apply -auto-approve
done
before=$(sha256sum "$world"/states/*)
prints '1 added' eval "$(suggestion copy)"
eventually grep -qv running "$top/far-fauxzone/terraform.tfstate.fauxzone"

# Migration neither takes a real state away nor lands on one.
folder far "$(http_backend https://example.test/states/plain)"
refused fauxzone exec --direct example.test -- terraform init -force-copy
folder far
refused fauxzone exec --direct example.test -- terraform init -migrate-state
[[ $(sha256sum "$world"/states/*) == "$before" ]]

# A saved plan carries its backend into a folder that has not been initialized for it.
cd "$top/near"
terraform plan -out saved
rm -r .terraform
refused fauxzone exec -- terraform apply saved

# The gcs backend is the emulator's, unless it has an endpoint of its own. Another emulator stands for the real one.
serve 8790 --bucket team
folder bucket 'terraform {
  backend "gcs" {
    bucket                  = "team"
    access_token            = "real"
    storage_custom_endpoint = "http://127.0.0.1:8790/storage/v1/"
  }
}'
terraform init
terraform apply -auto-approve
object() { curl -fsS 'http://127.0.0.1:8790/storage/v1/b/team/o/default.tfstate?alt=media'; }
before=$(object)
refused fauxzone exec -- terraform destroy -auto-approve
[[ $(object) == "$before" ]]

# One that is born here can be written again, until something else has written it.
folder born "$(http_backend http://127.0.0.1:8000/states/born)"
fauxzone exec -- terraform init
prints '1 added' fauxzone exec -- terraform apply -auto-approve
prints '1 changed' fauxzone exec -- terraform apply -auto-approve
terraform apply -auto-approve
refused fauxzone exec -- terraform destroy -auto-approve
prints 'may now write' eval "$(suggestion adopt)"
prints '1 destroyed' fauxzone exec -- terraform destroy -auto-approve

echo finished
