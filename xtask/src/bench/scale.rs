//! How the cost of a call changes from 10,000 to 100,000 instances in one project.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::Target::AtMost;
use super::{in_turns, report};
use crate::emulator::{self, Process};
use crate::fixtures::{self, ZONE};

const PROJECT: &str = "/compute/v1/projects/demo";
const CALLS: [&str; 4] = ["insert", "get", "list page", "delete"];
/// How many calls make one sample.
const BATCH: usize = 200;
const PIPELINED: usize = 50;
const PAGES: usize = 5;

/// A project full of instances, and a bare connection to it: an HTTP library's own time would hide the differences.
struct Fleet {
    process: Process,
    connection: BufReader<TcpStream>,
    size: usize,
    rng: fastrand::Rng,
    added: Vec<String>,
}

impl Fleet {
    /// Also returns the bytes that an instance and its disk take.
    fn new(binary: &Path, size: usize) -> Result<(Self, f64)> {
        let (process, api) = emulator::serve(binary, &["--log", "off"])?;
        api.ok(
            "POST",
            &format!("{PROJECT}/global/networks"),
            &fixtures::network("wide"),
        )?;
        let subnetwork = fixtures::subnetwork("wide", "wide", "10.0.0.0/12");
        api.ok(
            "POST",
            &format!("{PROJECT}/regions/us-central1/subnetworks"),
            &subnetwork,
        )?;
        let connection = BufReader::with_capacity(
            1 << 16,
            TcpStream::connect(api.url().trim_start_matches("http://"))?,
        );
        connection.get_ref().set_nodelay(true)?;
        let empty = process.memory()?;
        let mut fleet = Self {
            process,
            connection,
            size,
            rng: fastrand::Rng::with_seed(1),
            added: Vec::new(),
        };
        let body = fixtures::instance("NAME", "wide").to_string();
        // Several at a time, which spares most of the round trips.
        for first in (0..size).step_by(PIPELINED) {
            let mut insert =
                |number| fleet.ask("POST", "", &body.replace("NAME", &format!("vm-{number}")));
            (first..first + PIPELINED).try_for_each(&mut insert)?;
            for _ in 0..PIPELINED {
                fleet.skip_reply()?;
            }
        }
        let each = (fleet.process.memory()? - empty) as f64 / size as f64;
        Ok((fleet, each))
    }

    fn send(&mut self, verb: &str, suffix: &str, body: &str) -> Result<()> {
        self.ask(verb, suffix, body)?;
        self.skip_reply()
    }

    fn ask(&mut self, verb: &str, suffix: &str, body: &str) -> Result<()> {
        let head = format!("{verb} {PROJECT}/{ZONE}/instances{suffix} HTTP/1.1\r\nhost: localhost");
        self.connection.get_mut().write_all(
            format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        )?;
        Ok(())
    }

    fn skip_reply(&mut self) -> Result<()> {
        let mut reply = String::new();
        while self.connection.read_line(&mut reply)? > 2 {}
        ensure!(
            reply.starts_with("HTTP/1.1 200"),
            "a call on an instance gave {reply}"
        );
        let length = reply
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "))
            .unwrap_or("0")
            .parse()?;
        io::copy(&mut self.connection.by_ref().take(length), &mut io::sink())?;
        Ok(())
    }

    /// Microseconds for one call. No two reads are alike.
    fn time(&mut self, call: &str) -> Result<f64> {
        let body = fixtures::instance("NAME", "wide").to_string();
        let count = if call == "list page" { PAGES } else { BATCH };
        let started = Instant::now();
        for index in 0..count {
            let name = format!("vm-{}", self.rng.usize(..self.size));
            match call {
                "insert" => {
                    self.added.push(format!("{name}-{index}"));
                    self.send(
                        "POST",
                        "",
                        &body.replace("NAME", &format!("{name}-{index}")),
                    )?;
                }
                "get" => self.send("GET", &format!("/{name}?quotaUser={index}"), "")?,
                "list page" => self.send("GET", &format!("?quotaUser={index}"), "")?,
                _ => {
                    let name = self.added.pop().unwrap_or_default();
                    self.send("DELETE", &format!("/{name}"), "")?;
                }
            }
        }
        Ok(started.elapsed().as_secs_f64() * 1e6 / count as f64)
    }
}

pub fn measure(binary: &Path, rounds: usize) -> Result<()> {
    let (small, _) = Fleet::new(binary, 10_000)?;
    let (large, bytes) = Fleet::new(binary, 100_000)?;
    let mut fleets = [small, large];
    let times: [f64; 8] = in_turns(rounds * 3, |index| fleets[index % 2].time(CALLS[index / 2]))?;
    for (call, times) in CALLS.iter().zip(times.chunks(2)) {
        let what = format!("instance {call}, 10,000 to 100,000");
        let measured = format!("{:.0} to {:.0} µs", times[0], times[1]);
        report(&what, &measured, times[1] / times[0], " ×", AtMost(1.5));
    }
    report(
        "memory for an instance with its disk",
        "at 100,000",
        bytes / 1000.0,
        " KB",
        AtMost(8.0),
    );
    Ok(())
}
