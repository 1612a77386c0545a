//! An emulator in a process of its own, whose memory and CPU time can be read.

use xtask::emulator::{self, Process};

use crate::support::Client;
use crate::support::binary::Folder;

pub fn start() -> (Process, Client) {
    let folder = Folder::with(&[]);
    let address = format!("127.0.0.1:{}", emulator::free_port().unwrap());
    let mut serve = folder.command(&["serve", "--listen", &address, "--log", "off"]);
    let mut process = Process::quiet(serve.current_dir(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let url = format!("http://{address}");
    process
        .await_answer(&emulator::Api::new(&url), "/_fauxzone/v1/health")
        .unwrap();
    (process, Client::new(&url))
}
