resource "google_folder" "team" {
  parent              = local.organization
  display_name        = "Team ${var.note}"
  deletion_protection = false
}

resource "google_folder_iam_member" "deployer" {
  folder = google_folder.team.name
  role   = "roles/viewer"
  member = google_service_account.deployer.member
}

resource "google_organization_iam_member" "deployer" {
  org_id = trimprefix(local.organization, "organizations/")
  role   = "roles/browser"
  member = google_service_account.deployer.member
}

data "google_projects" "own" {
  filter = "id:${data.google_project.this.project_id} lifecycleState:ACTIVE"
}

resource "google_org_policy_policy" "serial_port" {
  parent = "projects/${data.google_projects.own.projects[0].project_id}"
  name   = "projects/${data.google_project.this.project_id}/policies/compute.disableSerialPortAccess"

  spec {
    rules {
      enforce = var.note == "first" ? "TRUE" : "FALSE"
    }
  }
}

resource "google_service_account" "deployer" {
  account_id = "deployer"
}

resource "google_service_account_key" "deployer" {
  service_account_id = google_service_account.deployer.name
}

resource "google_project_iam_custom_role" "deployer" {
  role_id     = "deployer"
  title       = var.note
  permissions = ["container.clusters.get", "container.clusters.list"]
}

resource "google_iam_workload_identity_pool" "ci" {
  workload_identity_pool_id = "pipelines"
  description               = var.note
}

resource "google_iam_workload_identity_pool_provider" "ci" {
  workload_identity_pool_id          = google_iam_workload_identity_pool.ci.workload_identity_pool_id
  workload_identity_pool_provider_id = "main"
  description                        = var.note
  attribute_mapping                  = { "google.subject" = "assertion.sub" }

  oidc {
    issuer_uri = "https://ci.example.com"
  }
}

resource "google_tags_tag_key" "stage" {
  parent     = local.organization
  short_name = "stage"
}

resource "google_tags_tag_value" "production" {
  parent     = google_tags_tag_key.stage.id
  short_name = "production"
}

resource "google_tags_tag_binding" "project" {
  parent    = "//cloudresourcemanager.googleapis.com/projects/${data.google_project.this.number}"
  tag_value = google_tags_tag_value.production.id
}

resource "google_tags_location_tag_binding" "images" {
  location  = "us-central1"
  parent    = "//artifactregistry.googleapis.com/${google_artifact_registry_repository.images.id}"
  tag_value = google_tags_tag_value.production.id
}
