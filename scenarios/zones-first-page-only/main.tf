data "google_compute_zones" "all" {
  region = "us-central1"
}

output "zones" {
  value = join(" ", data.google_compute_zones.all.names)
}
