variable "machine_type" {
  default = "e2-small"
}

resource "google_compute_instance_template" "web" {
  name_prefix  = "web-"
  machine_type = var.machine_type

  disk {
    source_image = "debian-cloud/debian-12"
  }

  network_interface {
    network = "default"
  }

  lifecycle {
    create_before_destroy = true
  }
}

resource "google_compute_region_instance_group_manager" "web" {
  name               = "web"
  region             = "us-central1"
  base_instance_name = "web"
  target_size        = 3
  wait_for_instances = true

  version {
    instance_template = google_compute_instance_template.web.self_link
  }

  update_policy {
    type                  = "PROACTIVE"
    minimal_action        = "REPLACE"
    max_surge_fixed       = 3
    max_unavailable_fixed = 0
  }

  timeouts {
    create = "10s"
    update = "10s"
  }
}
