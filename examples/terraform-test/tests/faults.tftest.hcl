run "zones_come_in_short_pages" {
  module {
    source = "./tests/fault"
  }

  variables {
    fault = { when = { method = "compute.zones.list" }, page = 1 }
  }
}

run "every_zone_gets_workers" {
  assert {
    condition     = length(google_container_node_pool.workers.instance_group_urls) == 4
    error_message = "The pool should span the four zones of us-central1."
  }

  assert {
    condition     = google_compute_instance_group_manager.bastion.status[0].is_stable
    error_message = "The bastion should be up."
  }
}

run "an_instance_group_is_deleted" {
  module {
    source = "./tests/fault"
  }

  variables {
    fault = { preset = "dangling-igm", with = { pool = "workers" } }
  }
}

run "the_check_notices" {
  command = plan

  expect_failures = [check.workers_in_every_zone]
}
