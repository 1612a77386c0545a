data "google_container_cluster" "prod" {
  name     = "prod"
  location = "us-central1-a"
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1-a"
  cluster    = "prod"
  node_count = 1
  version    = data.google_container_cluster.prod.master_version

  management {
    auto_upgrade = true
  }
}
