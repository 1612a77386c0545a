resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "nodes" {
  name          = "nodes"
  network       = google_compute_network.main.id
  ip_cidr_range = "10.32.96.0/24"

  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.32.112.0/24"
  }

  secondary_ip_range {
    range_name    = "services"
    ip_cidr_range = "10.32.113.0/24"
  }
}

resource "google_container_cluster" "prod" {
  name               = "prod"
  location           = "us-central1"
  initial_node_count = 1
  network            = google_compute_network.main.id
  subnetwork         = google_compute_subnetwork.nodes.id

  ip_allocation_policy {
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }
}
