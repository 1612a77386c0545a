resource "google_container_cluster" "prod" {
  name               = "prod"
  location           = "us-central1-a"
  initial_node_count = 1

  database_encryption {
    state    = "ENCRYPTED"
    key_name = "projects/demo/locations/us-central1/keyRings/gke/cryptoKeys/secrets"
  }
}
