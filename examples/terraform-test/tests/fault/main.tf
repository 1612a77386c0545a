# Adds a fault to the emulator between two runs of a test.

variable "fault" {
  description = "A rule or a preset, in the shape of the fault reference."
  type        = any
}

resource "terraform_data" "fault" {
  triggers_replace = var.fault

  provisioner "local-exec" {
    command     = "curl --silent --show-error --fail-with-body --json \"$FAULT\" \"$FAUXZONE_URL/_fauxzone/v1/faults\""
    environment = { FAULT = jsonencode(var.fault) }
  }
}
