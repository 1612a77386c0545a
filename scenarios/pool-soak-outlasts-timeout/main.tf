variable "node_version" {
  default = "1.34"
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1-a"
  cluster    = "prod"
  node_count = 1
  version    = var.node_version

  upgrade_settings {
    strategy = "BLUE_GREEN"

    blue_green_settings {
      node_pool_soak_duration = "86400s"

      standard_rollout_policy {
        batch_node_count = 1
      }
    }
  }

  timeouts {
    update = "10s"
  }
}
