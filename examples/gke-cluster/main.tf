# A VPC with a regional private cluster and two node pools. Nothing in it is specific to fauxzone.

terraform {
  required_providers {
    google = {
      source = "hashicorp/google"
    }
  }
}

variable "region" {
  type    = string
  default = "us-central1"
}

variable "stage" {
  description = "A label for the cluster and its nodes."
  type        = string
  default     = "staging"
}

variable "max_batch_nodes" {
  description = "The most nodes that the batch pool may have in each zone."
  type        = number
  default     = 3
}

resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "nodes" {
  name                     = "nodes"
  region                   = var.region
  network                  = google_compute_network.main.id
  ip_cidr_range            = "10.0.0.0/20"
  private_ip_google_access = true

  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.16.0.0/14"
  }

  secondary_ip_range {
    range_name    = "services"
    ip_cidr_range = "10.20.0.0/20"
  }
}

resource "google_container_cluster" "prod" {
  name       = "prod"
  location   = var.region
  network    = google_compute_network.main.id
  subnetwork = google_compute_subnetwork.nodes.id

  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false

  resource_labels = {
    stage = var.stage
  }

  ip_allocation_policy {
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.0.0/28"
  }

  master_authorized_networks_config {
    cidr_blocks {
      display_name = "${var.stage}-office"
      cidr_block   = "203.0.113.0/24"
    }
  }

  release_channel {
    channel = "REGULAR"
  }
}

resource "google_container_node_pool" "services" {
  name       = "services"
  location   = var.region
  cluster    = google_container_cluster.prod.name
  node_count = 1

  node_config {
    machine_type = "e2-standard-4"

    labels = {
      stage = var.stage
    }
  }
}

resource "google_container_node_pool" "batch" {
  name     = "batch"
  location = var.region
  cluster  = google_container_cluster.prod.name

  autoscaling {
    min_node_count = 0
    max_node_count = var.max_batch_nodes
  }

  node_config {
    machine_type = "n2-standard-8"
    spot         = true
  }
}

output "endpoint" {
  value = google_container_cluster.prod.endpoint
}
