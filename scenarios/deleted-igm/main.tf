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

resource "google_compute_instance_group_manager" "web" {
  name               = "web"
  zone               = "us-central1-a"
  base_instance_name = "web"
  target_size        = 2
  wait_for_instances = true

  version {
    instance_template = google_compute_instance_template.web.self_link
  }
}
