resource "google_cloud_run_v2_service" "web" {
  name                = "web"
  location            = "us-central1"
  description         = var.note
  deletion_protection = false

  template {
    containers {
      image = "example.com/web"
    }
  }

  scaling {
    min_instance_count = 1
  }
}

resource "google_cloud_run_service" "legacy" {
  name     = "legacy"
  location = "us-central1"

  template {
    spec {
      containers {
        image = "example.com/legacy:${var.note}"
      }
    }
  }
}

resource "google_cloud_run_service_iam_member" "public" {
  service  = google_cloud_run_service.legacy.name
  location = "us-central1"
  role     = "roles/run.invoker"
  member   = "allUsers"
}

resource "google_compute_region_network_endpoint_group" "web" {
  name   = "web"
  region = "us-central1"

  cloud_run {
    service = google_cloud_run_v2_service.web.name
  }
}

resource "google_compute_backend_service" "web" {
  name                  = "web"
  load_balancing_scheme = "EXTERNAL_MANAGED"

  backend {
    group = google_compute_region_network_endpoint_group.web.id
  }
}

resource "google_iap_web_backend_service_iam_member" "staff" {
  web_backend_service = google_compute_backend_service.web.name
  role                = "roles/iap.httpsResourceAccessor"
  member              = "domain:example.com"
}

resource "google_certificate_manager_dns_authorization" "web" {
  name   = "web"
  domain = "www.example.com"
  labels = local.labels
}

resource "google_dns_managed_zone" "public" {
  name     = "public"
  dns_name = "example.com."
}

resource "google_dns_record_set" "challenge" {
  managed_zone = google_dns_managed_zone.public.name
  name         = google_certificate_manager_dns_authorization.web.dns_resource_record[0].name
  type         = google_certificate_manager_dns_authorization.web.dns_resource_record[0].type
  rrdatas      = [google_certificate_manager_dns_authorization.web.dns_resource_record[0].data]
  ttl          = 300
}

resource "google_certificate_manager_certificate" "web" {
  name   = "web"
  labels = local.labels

  managed {
    domains            = [google_certificate_manager_dns_authorization.web.domain]
    dns_authorizations = [google_certificate_manager_dns_authorization.web.id]
  }
}

resource "google_certificate_manager_certificate_map" "web" {
  name = "web"
}

resource "google_certificate_manager_certificate_map_entry" "web" {
  name         = "web"
  map          = google_certificate_manager_certificate_map.web.name
  certificates = [google_certificate_manager_certificate.web.id]
  matcher      = "PRIMARY"
  description  = var.note
}
