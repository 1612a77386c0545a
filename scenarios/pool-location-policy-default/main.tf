resource "google_container_node_pool" "workers" {
  name               = "workers"
  location           = "us-central1-a"
  cluster            = "prod"
  initial_node_count = 1

  autoscaling {
    min_node_count = 1
    max_node_count = 3
  }
}
