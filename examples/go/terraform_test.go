package example

import (
	"testing"

	"fauxzone"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

const config = `
resource "google_container_cluster" "prod" {
  name                = "prod"
  location            = "us-central1-a"
  initial_node_count  = 1
  deletion_protection = false
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  cluster    = google_container_cluster.prod.id
  node_count = 1
}
`

// A provider's own tests would set ProtoV5ProviderFactories in place of ExternalProviders.
func TestRefreshSurvivesADanglingGroup(t *testing.T) {
	emulator := fauxzone.Start(t)
	const pool = "google_container_node_pool.workers"
	resource.UnitTest(t, resource.TestCase{
		ExternalProviders: map[string]resource.ExternalProvider{"google": {Source: "hashicorp/google"}},
		Steps: []resource.TestStep{
			{
				Config: config,
				Check:  resource.TestCheckResourceAttr(pool, "instance_group_urls.#", "1"),
			},
			{
				PreConfig: func() {
					emulator.AddFault(`{"preset": "dangling-igm", "with": {"pool": "workers"}}`)
				},
				RefreshState:       true,
				ExpectNonEmptyPlan: true,
				Check:              resource.TestCheckResourceAttr(pool, "instance_group_urls.#", "0"),
			},
		},
	})
}
