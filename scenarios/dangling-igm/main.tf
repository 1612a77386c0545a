resource "google_container_cluster" "prod" {
  name               = "prod"
  location           = "us-central1-a"
  initial_node_count = 1
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1-a"
  cluster    = google_container_cluster.prod.name
  node_count = 1
}
