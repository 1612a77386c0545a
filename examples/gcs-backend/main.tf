# State in a bucket. Run: fauxzone exec --bucket team-state -- sh -c 'terraform init && terraform apply'

terraform {
  backend "gcs" {
    bucket = "team-state"
    prefix = "network"
  }

  required_providers {
    google = {
      source = "hashicorp/google"
    }
  }
}

resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}
