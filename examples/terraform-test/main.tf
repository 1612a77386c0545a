# The module under test. Run: fauxzone exec -- sh -c 'terraform init && terraform test'

terraform {
  required_providers {
    google = {
      source = "hashicorp/google"
    }
  }
}

data "google_compute_zones" "available" {
  region = "us-central1"
}

resource "google_container_cluster" "prod" {
  name                     = "prod"
  location                 = "us-central1"
  node_locations           = data.google_compute_zones.available.names
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  cluster    = google_container_cluster.prod.id
  node_count = 1
}

resource "google_compute_instance_template" "bastion" {
  name         = "bastion"
  machine_type = "e2-small"

  disk {
    source_image = "debian-cloud/debian-12"
  }

  network_interface {
    network = "default"
  }
}

resource "google_compute_instance_group_manager" "bastion" {
  name               = "bastion"
  zone               = data.google_compute_zones.available.names[0]
  base_instance_name = "bastion"
  target_size        = 1
  wait_for_instances = true

  version {
    instance_template = google_compute_instance_template.bastion.id
  }
}

check "workers_in_every_zone" {
  assert {
    condition     = length(google_container_node_pool.workers.instance_group_urls) == length(data.google_compute_zones.available.names)
    error_message = "The workers pool has lost an instance group."
  }
}
