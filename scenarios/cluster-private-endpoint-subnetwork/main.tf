resource "google_container_cluster" "prod" {
  name               = "prod"
  location           = "us-central1-a"
  initial_node_count = 1

  ip_allocation_policy {}

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.0.0/28"
  }
}
