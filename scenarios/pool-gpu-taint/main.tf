resource "google_container_node_pool" "workers" {
  name       = "workers"
  location   = "us-central1-a"
  cluster    = "prod"
  node_count = 1

  node_config {
    machine_type = "n1-standard-4"

    guest_accelerator {
      type  = "nvidia-tesla-t4"
      count = 1
    }

    taint {
      key    = "team"
      value  = "ml"
      effect = "NO_SCHEDULE"
    }
  }
}
