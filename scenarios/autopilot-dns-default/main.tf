resource "google_container_cluster" "prod" {
  name     = "prod"
  location = "us-central1"

  enable_autopilot = true

  ip_allocation_policy {}
}
