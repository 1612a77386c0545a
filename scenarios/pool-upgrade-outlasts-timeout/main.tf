variable "node_version" {
  default = "1.34"
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1-a"
  cluster    = "prod"
  node_count = 30
  version    = var.node_version

  upgrade_settings {
    max_surge       = 1
    max_unavailable = 0
  }

  timeouts {
    update = "10s"
  }
}
