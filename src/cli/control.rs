//! `state`, `clock` and `health`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bytes::Bytes;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Subcommand};
use http::Method;
use serde_json::{Value, json};

use super::remote::{Remote, route};
use super::{FAILED, Outcome, SUCCESS, terminal};
use fauxzone_model::world::{Name, is_named};
use fauxzone_server::timing::{Pace, Span};
use fauxzone_server::{control, export};

/// Show, save, load or reset a running emulator's resources
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone state show '**/nodePools/*'
  fauxzone state save before.json
  fauxzone state export scenario.yaml
  fauxzone state load before.json --project demo")]
pub(super) struct State {
    #[command(subcommand)]
    action: StateAction,
    /// Only this project, by its id or number
    #[arg(long, global = true, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    project: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Subcommand)]
enum StateAction {
    /// List resources
    Show {
        /// A glob on the relative name [default: everything but operations]
        name: Option<String>,
        /// Show resources as clients see them, through any `view` fault
        #[arg(long)]
        served: bool,
        /// Print the resources themselves, by name
        #[arg(long)]
        json: bool,
    },
    /// Write a snapshot to a file, or to standard output for `-`
    Save { file: PathBuf },
    /// Write one project and its faults as a scenario, to a file or to standard output for `-`
    Export { file: PathBuf },
    /// Replace what a snapshot is of, from a file or from standard input for `-`
    Load { file: PathBuf },
    /// Forget one project, or all projects, faults and journalled calls
    Reset,
}

impl State {
    pub(super) async fn run(self) -> Outcome {
        let State {
            action,
            project,
            remote,
        } = self;
        let scoped = |path| route(path, &[("project", project.clone())]);
        match action {
            StateAction::Show { name, served, json } => {
                let query = [("name", name.clone()), ("served", Some(served.to_string()))];
                let mut resources: BTreeMap<String, Value> =
                    remote.get(&route("resources", &query)).await?;
                resources.retain(|found, _| {
                    (name.is_some() || !found.contains("/operations/"))
                        && project
                            .as_deref()
                            .is_none_or(|project| is_named(found.project(), project))
                });
                if json {
                    return terminal::json(&resources);
                }
                let status =
                    |resource: &Value| resource["status"].as_str().unwrap_or_default().to_owned();
                let rows = resources
                    .into_iter()
                    .map(|(name, resource)| [name, status(&resource)]);
                terminal::say(&terminal::table(["NAME", "STATUS"], rows))
            }
            StateAction::Save { file } => terminal::save(
                &file,
                &remote
                    .send(Method::GET, &scoped("state"), Bytes::new())
                    .await?,
            ),
            StateAction::Export { file } => {
                let scenario = remote
                    .send(Method::GET, &scoped("scenario"), Bytes::new())
                    .await?;
                let status = terminal::save(&file, &scenario)?;
                for omission in export::left_out(&String::from_utf8_lossy(&scenario)) {
                    terminal::warn(&format!("left out: {omission}"));
                }
                Ok(status)
            }
            StateAction::Load { file } => {
                let (mut snapshot, name) = (Vec::new(), file.display());
                terminal::open(&file)?
                    .read_to_end(&mut snapshot)
                    .map_err(|error| format!("cannot read {name}: {error}"))?;
                let loaded = remote
                    .send(Method::PUT, &scoped("state"), snapshot.into())
                    .await;
                loaded
                    .map(|_| SUCCESS)
                    .map_err(|cause| format!("cannot load {name}: {cause}"))
            }
            StateAction::Reset => remote
                .send(Method::POST, &scoped("reset"), Bytes::new())
                .await
                .map(|_| SUCCESS),
        }
    }
}

/// Show or move a running emulator's clock
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone clock timing manual
  fauxzone clock advance 90s")]
pub(super) struct Clock {
    #[command(subcommand)]
    action: Option<ClockAction>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Subcommand)]
enum ClockAction {
    /// Move the clock forward, by a duration such as 45s or 1h30m
    Advance { duration: Span },
    /// Change how operations take time from now on
    Timing {
        mode: Pace,
        /// Divide realistic durations by this
        #[arg(long, value_name = "FACTOR")]
        speed: Option<f64>,
    },
}

impl Clock {
    pub(super) async fn run(self) -> Outcome {
        let change = self.action.map(|action| match action {
            ClockAction::Advance { duration } => json!({"advance": duration}),
            ClockAction::Timing { mode, speed } => {
                json!({"timing": {"mode": mode, "speed": speed}})
            }
        });
        let clock: control::Clock = match change {
            Some(change) => self.remote.post("clock", &change).await?,
            None => self.remote.get("clock").await?,
        };
        if self.json {
            return terminal::json(&clock);
        }
        let timing = match clock.timing.mode {
            Some(Pace::Realistic) => format!(
                "realistic timing, speed {}",
                clock.timing.speed.unwrap_or(1.0)
            ),
            Some(Pace::Manual) => "manual timing".into(),
            _ => "instant timing".into(),
        };
        terminal::say(&format!("{:.3} ({timing})", clock.now))
    }
}

/// Exit with 0 if an emulator answers, and with 1 if not
#[derive(Args)]
#[command(after_help = "Example:\n  fauxzone serve & fauxzone health --wait 10s")]
pub(super) struct Health {
    /// Keep trying for this long
    #[arg(long, value_name = "DURATION")]
    wait: Option<Span>,
    #[command(flatten)]
    remote: Remote,
}

impl Health {
    pub(super) async fn run(self) -> Outcome {
        let deadline = Instant::now() + self.wait.map(Span::real).unwrap_or_default();
        loop {
            let asked = tokio::time::timeout(
                Duration::from_secs(5),
                self.remote.get::<control::Health>("health"),
            )
            .await;
            match asked.unwrap_or_else(|_| Err(format!("{} does not answer", self.remote.url()))) {
                Ok(health) => {
                    return terminal::say(&format!(
                        "fauxzone {} is up at {}",
                        health.version,
                        self.remote.url()
                    ));
                }
                Err(_) if Instant::now() < deadline => {
                    tokio::time::sleep(Duration::from_millis(20)).await
                }
                Err(message) => {
                    terminal::error(&message);
                    return Ok(FAILED);
                }
            }
        }
    }
}
