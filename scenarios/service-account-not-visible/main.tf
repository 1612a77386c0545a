resource "google_service_account" "nodes" {
  account_id = "gke-nodes"
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1-a"
  cluster    = "prod"
  node_count = 1

  node_config {
    service_account = google_service_account.nodes.email
  }
}
