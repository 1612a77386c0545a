//! Quick, seeded versions of `cargo xtask soak` and `cargo xtask bad-requests`, and slow calls among quick ones.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use xtask::fixtures::{self, ZONE};

use crate::support::{Api, Client, PATIENCE, ok};

fn binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_fauxzone"))
}

#[cfg(target_os = "linux")]
#[test]
fn racing_clients_lose_no_update_and_each_race_has_one_winner() {
    let outcome = xtask::soak::run(binary(), 16, Duration::from_secs(4), 1).unwrap();
    assert!(outcome.requests >= 32, "only {} requests", outcome.requests);
}

#[test]
fn bad_requests_give_no_500_and_change_nothing() {
    let outcome = xtask::hostile::run(binary(), 1000, 1, 1).unwrap();
    assert_eq!(outcome.failures, [""; 0]);
    assert!(
        outcome.statuses[&200] > 50 && outcome.statuses[&400] > 300,
        "{:?}",
        outcome.statuses
    );
}

#[test]
fn a_slow_write_and_the_calls_that_wait_for_it_hold_up_no_other_project() {
    let api = Api::start();
    let busy = "/compute/v1/projects/busy";
    let idle = "/compute/v1/projects/idle";
    ok(api.post(
        &format!("{busy}/global/instanceTemplates"),
        fixtures::template("t", "default"),
    ));
    ok(api.get(idle));
    let groups = format!("{busy}/{ZONE}/instanceGroupManagers");

    thread::scope(|scope| {
        let write = scope
            .spawn(|| ok(Client::new(&api.url).post(&groups, fixtures::group("g", "t", 1000))));
        // More waiting calls than the server has threads.
        for _ in 0..thread::available_parallelism().unwrap().get() * 2 {
            scope.spawn(|| {
                let client = Client::new(&api.url);
                let waited_for = Instant::now();
                while client.get(&format!("{groups}/g")).0 == 404 {
                    assert!(waited_for.elapsed() < PATIENCE, "the group never appeared");
                }
            });
        }
        let mut answered = 0;
        while !write.is_finished() {
            ok(api.get(idle));
            answered += 1;
        }
        assert!(
            answered > 50,
            "only {answered} calls were answered during the write"
        );
    });
}
