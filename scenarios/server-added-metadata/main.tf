resource "google_container_node_pool" "workers" {
  name       = "workers"
  cluster    = "prod"
  node_count = 1

  node_config {
    machine_type = "n1-standard-1"
  }
}
