# What a platform team keeps around its clusters. Run: fauxzone run examples/platform

terraform {
  required_providers {
    google = {
      source = "hashicorp/google"
    }
  }
}

variable "note" {
  description = "Goes into descriptions and labels, so that changing it updates most resources in place."
  type        = string
  default     = "first"
}

locals {
  organization = "organizations/123456789012"
  labels       = { note = var.note }
}

data "google_project" "this" {}

resource "google_container_cluster" "main" {
  name                = "main"
  location            = "us-central1-a"
  initial_node_count  = 1
  deletion_protection = false
}

resource "google_gke_hub_fleet" "main" {
  display_name = var.note
}

resource "google_gke_hub_membership" "main" {
  membership_id = "main"
  labels        = local.labels

  endpoint {
    gke_cluster {
      resource_link = "//container.googleapis.com/${google_container_cluster.main.id}"
    }
  }
}

resource "google_gke_hub_feature" "mesh" {
  name     = "servicemesh"
  location = "global"
  labels   = local.labels
}

resource "google_gke_hub_feature_membership" "mesh" {
  location   = "global"
  feature    = google_gke_hub_feature.mesh.name
  membership = google_gke_hub_membership.main.membership_id

  mesh {
    management = "MANAGEMENT_AUTOMATIC"
  }
}

resource "google_gke_hub_scope" "team" {
  scope_id = "team"
  labels   = local.labels
}

resource "google_gke_hub_scope_rbac_role_binding" "team" {
  scope_rbac_role_binding_id = "team"
  scope_id                   = google_gke_hub_scope.team.scope_id
  user                       = "${var.note}@example.com"

  role {
    predefined_role = "VIEW"
  }
}

resource "google_artifact_registry_repository" "images" {
  repository_id = "images"
  location      = "us-central1"
  format        = "DOCKER"
  description   = var.note
}

resource "google_artifact_registry_repository_iam_member" "nodes" {
  repository = google_artifact_registry_repository.images.id
  role       = "roles/artifactregistry.reader"
  member     = google_service_account.deployer.member
}
