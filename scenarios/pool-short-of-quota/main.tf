resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1"
  cluster    = "prod"
  node_count = 3

  node_config {
    machine_type = "n1-standard-8"
  }
}
