resource "google_compute_instance_template" "web" {
  name         = "web"
  machine_type = "e2-medium"

  disk {
    source_image = "debian-cloud/debian-12"
  }

  network_interface {
    network = "default"
  }
}

resource "google_compute_region_instance_group_manager" "web" {
  name               = "web"
  region             = "us-central1"
  base_instance_name = "web"

  version {
    instance_template = google_compute_instance_template.web.id
  }
}
