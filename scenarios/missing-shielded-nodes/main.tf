resource "google_container_cluster" "prod" {
  name               = "prod"
  location           = "us-central1"
  initial_node_count = 1

  remove_default_node_pool = true

  ip_allocation_policy {
    cluster_ipv4_cidr_block = "10.64.0.0/14"
  }

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.0.0/28"
  }
}
