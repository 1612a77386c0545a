#!/usr/bin/env bash
# shellcheck source-path=SCRIPTDIR
# A stack that has grown over the years, and so does not apply to an empty cloud.
. "$(dirname "$0")/helpers.sh"

cat >main.tf <<'END'
data "google_secret_manager_secret_version" "token" {
  secret = "token"
}

data "terraform_remote_state" "other" {
  backend = "gcs"
  config  = { bucket = "other-teams-bucket" }
}

resource "google_compute_disk" "boot" {
  name        = "boot"
  image       = "golden-v7"
  description = data.terraform_remote_state.other.outputs.owner
  labels      = { stage = "one" }
}

resource "google_storage_bucket_iam_member" "reader" {
  bucket = "other-teams-bucket"
  role   = "roles/storage.objectViewer"
  member = "user:a@example.com"
}

resource "google_compute_network" "jumbo" {
  name                    = "jumbo"
  auto_create_subnetworks = false
  mtu                     = 9000
}

resource "google_container_cluster" "shared" {
  name               = "shared"
  location           = "us-central1-a"
  initial_node_count = 1
  network            = "projects/host/global/networks/shared"
  subnetwork         = "projects/host/regions/us-central1/subnetworks/nodes"
  ip_allocation_policy {
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }
}

# It was imported, so it has no node count.
resource "google_container_cluster" "old" {
  name     = "old"
  location = "us-central1-a"
}

data "google_container_cluster" "own" {
  name     = "old"
  location = "us-central1-a"
}

# It does not wait for its cluster, and names a range that GKE made for the real one.
resource "google_container_node_pool" "main" {
  name       = "main"
  location   = "us-central1-a"
  cluster    = "old"
  node_count = 1
  network_config {
    pod_range = "gke-old-pods-477396f0"
  }
}

resource "google_container_cluster" "retired" {
  name               = "retired"
  location           = "us-central1-a"
  min_master_version = "1.23.16-gke.1400"
  initial_node_count = 1
}
END
commit 'Grow'

edit main.tf 's/"one"/"two"/'
rehearse 0
says 'The apply changes 1 resource'
says 'taken to exist, with default fields: b/other-teams-bucket, projects/demo/global/images/golden-v7, '
says 'projects/demo/secrets/token/versions/1, projects/host/global/networks/shared, projects/host/regions/us-central1/subnetworks/nodes.'
lacks 'clusters/old'
says 'get no answer here, and were left out: data.terraform_remote_state.'
says 'so they were imported: google_compute_network.jumbo.'
says 'spared these errors of the catalogue: Master version "1.23.16-gke.1400" is unsupported'

# The change gets none of that leniency.
git rm --quiet --force main.tf
git show HEAD:main.tf | sed -n '/"retired" {/,$p' >main.tf
commit 'Shrink'
sed 's/retired/new/' main.tf >new.tf
rehearse 1
says 'REFUSED  google_container_cluster.new fails: Master version "1.23.16-gke.1400" is unsupported'

# What cannot be applied here stands only in the way of a change that alters it or needs it.
cat >main.tf <<'END'
locals {
  profile = "one"
}

resource "google_bigtable_app_profile" "unserved" {
  instance                      = "tables"
  app_profile_id                = local.profile
  multi_cluster_routing_use_any = true
}
END
rm new.tf
commit 'Add a profile'
echo 'resource "google_compute_address" "web" { name = "web" }' >new.tf
rehearse 0
says 'The apply changes 1 resource'
says 'could not be applied here, or do not settle: google_bigtable_app_profile.unserved.'
edit new.tf 's/= "web"/= google_bigtable_app_profile.unserved.app_profile_id/'
rehearse 2
says 'the change needs google_bigtable_app_profile.unserved, and the base cannot be applied'
rm new.tf
edit main.tf 's/"one"/"two"/'
rehearse 2
says 'the change alters google_bigtable_app_profile.unserved'

# Its data sources look for what people or other stacks put there, and one of its resources retries what is not served.
cat >main.tf <<'END'
data "google_projects" "own" {
  filter = "labels.application=shop labels.environment=prod"
}

data "google_compute_image" "golden" {
  family = "golden"
}

resource "google_storage_bucket" "builds" {
  name     = "builds"
  location = "US"
}

data "google_storage_bucket_object" "server" {
  bucket = "builds"
  name   = "server"
}

resource "google_cloudbuild_worker_pool" "unserved" {
  name     = "main"
  location = "us-central1"
}

resource "google_compute_disk" "boot" {
  project = data.google_projects.own.projects[0].project_id
  name    = "boot"
  image   = data.google_compute_image.golden.self_link
  labels  = { stage = "none", stage = "one", owner = chomp(file("private/owner")) }
}
END
mkdir private
echo shop >private/owner
echo 'private/*' >>.gitignore
commit 'Look things up'
edit main.tf 's/"one"/"two"/'
rehearse 0
says 'The apply changes 1 resource'
says 'with default fields: b/builds/o/server, projects/assumed-'
says 'projects/demo/global/images/golden.'
says 'could not be applied here, or do not settle: google_cloudbuild_worker_pool.unserved.'

# The provider stops an instance to change its machine type, and leaves it so when that is refused.
cat >main.tf <<'END'
resource "google_compute_instance" "web" {
  count                     = 2
  name                      = "web-${count.index}"
  machine_type              = "n2-highcpu-4"
  allow_stopping_for_update = true
  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
      type  = "pd-ssd"
    }
  }
  network_interface {
    network = "default"
  }
}
END
commit 'Add machines'
edit main.tf 's/n2-/n4-/'
rehearse 1
for name in web-0 web-1; do
  says "compute.instances.setMachineType on projects/demo/zones/us-central1-a/instances/$name"
  says "OUTAGE  the instance $name is down from then on"
done

# A manifest cannot be planned before its cluster exists.
cat >main.tf <<'END'
resource "google_container_cluster" "prod" {
  name               = "prod"
  location           = "us-central1-a"
  initial_node_count = 1
}

data "google_client_config" "own" {}

provider "kubernetes" {
  host                   = "https://${google_container_cluster.prod.endpoint}"
  token                  = data.google_client_config.own.access_token
  cluster_ca_certificate = base64decode(google_container_cluster.prod.master_auth[0].cluster_ca_certificate)
}

resource "kubernetes_manifest" "settings" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "settings", namespace = "default" }
    data       = { stage = "one" }
  }
}
END
commit 'Add a manifest'
edit main.tf 's/"one"/"two"/'
rehearse 0
says 'The apply changes 1 resource'

# Nor can it while its cluster is to be replaced.
edit main.tf 's/us-central1-a/us-central1/'
rehearse 1
says 'REFUSED  the change cannot be planned'
says 'kubernetes_manifest.settings: Failed to'
echo finished
