resource "google_compute_security_policy" "edge" {
  name = "edge"

  rule {
    priority = 1000
    action   = "deny(403)"

    match {
      expr {
        expression = "request.path.startsWith('/admin')"
      }
    }
  }

  rule {
    priority = 2147483647
    action   = "allow"

    match {
      versioned_expr = "SRC_IPS_V1"

      config {
        src_ip_ranges = ["*"]
      }
    }
  }
}
