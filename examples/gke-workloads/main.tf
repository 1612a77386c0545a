# A VPC, a cluster and a pool, and on them a Deployment and a Helm release. Nothing in it is specific to fauxzone.

terraform {
  required_providers {
    google     = { source = "hashicorp/google" }
    helm       = { source = "hashicorp/helm" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "nodes" {
  name          = "nodes"
  network       = google_compute_network.main.id
  ip_cidr_range = "10.0.0.0/20"
}

resource "google_container_cluster" "prod" {
  name                     = "prod"
  location                 = "us-central1-a"
  network                  = google_compute_network.main.id
  subnetwork               = google_compute_subnetwork.nodes.id
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false
}

resource "google_container_node_pool" "web" {
  name               = "web"
  cluster            = google_container_cluster.prod.id
  initial_node_count = 2

  autoscaling {
    min_node_count = 2
    max_node_count = 4
  }

  node_config {
    machine_type = "e2-standard-2"
  }
}

data "google_client_config" "current" {}

locals {
  host      = "https://${google_container_cluster.prod.endpoint}"
  authority = base64decode(google_container_cluster.prod.master_auth[0].cluster_ca_certificate)
}

provider "kubernetes" {
  host                   = local.host
  cluster_ca_certificate = local.authority
  token                  = data.google_client_config.current.access_token
}

provider "helm" {
  kubernetes = {
    host                   = local.host
    cluster_ca_certificate = local.authority
    token                  = data.google_client_config.current.access_token
  }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }

  depends_on = [google_container_node_pool.web]
}

resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.shop.id
  }

  spec {
    replicas = 2

    selector {
      match_labels = { app = "web" }
    }

    template {
      metadata {
        labels = { app = "web" }
      }

      spec {
        node_selector = { "cloud.google.com/gke-nodepool" = google_container_node_pool.web.name }

        container {
          name  = "web"
          image = "nginx"

          # Each pod needs a node of its own.
          resources {
            requests = { cpu = "1" }
          }
        }
      }
    }
  }
}

resource "helm_release" "database" {
  name      = "database"
  chart     = "${path.module}/chart"
  namespace = kubernetes_namespace_v1.shop.id
  wait      = true
}
