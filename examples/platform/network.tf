resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_network_connectivity_internal_range" "nodes" {
  name          = "nodes"
  network       = google_compute_network.main.self_link
  usage         = "FOR_VPC"
  peering       = "FOR_SELF"
  prefix_length = 20
  labels        = local.labels

  allocation_options {
    allocation_strategy = "FIRST_AVAILABLE"
  }
}

resource "google_compute_subnetwork" "nodes" {
  name                    = "nodes"
  network                 = google_compute_network.main.id
  reserved_internal_range = "networkconnectivity.googleapis.com/${google_network_connectivity_internal_range.nodes.id}"
}

resource "google_network_connectivity_hub" "main" {
  name        = "main"
  description = var.note
}

resource "google_network_connectivity_spoke" "main" {
  name        = "main"
  location    = "global"
  hub         = google_network_connectivity_hub.main.id
  description = var.note

  linked_vpc_network {
    uri = google_compute_network.main.self_link
  }
}

resource "google_compute_global_address" "databases" {
  name          = "databases"
  network       = google_compute_network.main.id
  purpose       = "VPC_PEERING"
  address_type  = "INTERNAL"
  address       = "10.200.0.0"
  prefix_length = 16
}

resource "google_service_networking_connection" "databases" {
  network                 = google_compute_network.main.id
  service                 = "servicenetworking.googleapis.com"
  reserved_peering_ranges = [google_compute_global_address.databases.name]
}

resource "google_compute_network_peering_routes_config" "databases" {
  network              = google_compute_network.main.name
  peering              = google_service_networking_connection.databases.peering
  import_custom_routes = false
  export_custom_routes = true
}

resource "google_vpc_access_connector" "main" {
  name          = "main"
  network       = google_compute_network.main.name
  ip_cidr_range = "10.8.0.0/28"
  min_instances = 2
  max_instances = var.note == "first" ? 3 : 4
}

resource "google_network_security_address_group" "offices" {
  name        = "offices"
  parent      = data.google_project.this.id
  location    = "global"
  type        = "IPV4"
  capacity    = 10
  items       = ["192.0.2.0/24"]
  description = var.note
}

resource "google_dns_managed_zone" "internal" {
  name        = "internal"
  dns_name    = "internal.example.com."
  visibility  = "private"
  description = var.note

  private_visibility_config {
    networks {
      network_url = google_compute_network.main.id
    }
  }
}

resource "google_dns_record_set" "database" {
  managed_zone = google_dns_managed_zone.internal.name
  name         = "database.${google_dns_managed_zone.internal.dns_name}"
  type         = "A"
  ttl          = var.note == "first" ? 300 : 60
  rrdatas      = ["10.200.0.3"]
}

resource "google_dns_policy" "main" {
  name           = "main"
  description    = var.note
  enable_logging = true

  networks {
    network_url = google_compute_network.main.id
  }
}
