provider "google" {
  region = "europe-west1"
  zone   = "europe-west1-d"
}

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
  for_each = toset(["europe-west1-d", "us-east1-b"])

  name               = "web-${each.key}"
  zone               = each.key
  base_instance_name = "web"

  version {
    instance_template = google_compute_instance_template.web.self_link
  }
}

resource "google_compute_autoscaler" "web" {
  for_each = google_compute_instance_group_manager.web

  name   = each.value.name
  zone   = each.key
  target = each.value.self_link

  autoscaling_policy {
    min_replicas = 1
    max_replicas = 2

    cpu_utilization {
      target = 0.6
    }
  }
}
