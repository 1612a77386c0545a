# Autoscaled instance groups in two regions, one zonal and one regional. Nothing in it is specific to fauxzone.

terraform {
  required_providers {
    google = {
      source = "hashicorp/google"
    }
  }
}

variable "port" {
  description = "The port that the instances serve on."
  type        = number
  default     = 80
}

variable "max_instances" {
  description = "The most instances that each group may have."
  type        = number
  default     = 4
}

resource "google_compute_instance_template" "web" {
  name         = "web"
  machine_type = "e2-medium"
  tags         = ["web"]

  disk {
    source_image = "debian-cloud/debian-12"
  }

  network_interface {
    network = "default"
  }
}

resource "google_compute_health_check" "web" {
  name = "web"

  http_health_check {
    port         = var.port
    request_path = "/healthz"
  }
}

resource "google_compute_instance_group_manager" "us" {
  name               = "web-us"
  zone               = "us-east1-b"
  base_instance_name = "web-us"

  version {
    instance_template = google_compute_instance_template.web.id
  }

  named_port {
    name = "http"
    port = var.port
  }

  auto_healing_policies {
    health_check      = google_compute_health_check.web.id
    initial_delay_sec = 120
  }
}

resource "google_compute_autoscaler" "us" {
  name   = "web-us"
  zone   = google_compute_instance_group_manager.us.zone
  target = google_compute_instance_group_manager.us.id

  autoscaling_policy {
    min_replicas = 1
    max_replicas = var.max_instances

    cpu_utilization {
      target = 0.6
    }
  }
}

resource "google_compute_region_instance_group_manager" "europe" {
  name               = "web-europe"
  region             = "europe-west1"
  base_instance_name = "web-europe"

  version {
    instance_template = google_compute_instance_template.web.id
  }

  named_port {
    name = "http"
    port = var.port
  }

  auto_healing_policies {
    health_check      = google_compute_health_check.web.id
    initial_delay_sec = 120
  }
}

resource "google_compute_region_autoscaler" "europe" {
  name   = "web-europe"
  region = google_compute_region_instance_group_manager.europe.region
  target = google_compute_region_instance_group_manager.europe.id

  autoscaling_policy {
    min_replicas = 3
    max_replicas = var.max_instances

    cpu_utilization {
      target = 0.6
    }
  }
}
