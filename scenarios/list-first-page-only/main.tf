data "google_compute_networks" "all" {}

output "networks" {
  value = join(" ", data.google_compute_networks.all.networks)
}
