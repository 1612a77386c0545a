//! `state`, `clock` and `health`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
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
        match &self.action {
            StateAction::Show { name, served, json } => self.show(name, *served, *json).await,
            StateAction::Save { file } => {
                let snapshot = self.send(Method::GET, "state", Bytes::new()).await?;
                terminal::save(file, &snapshot)
            }
            StateAction::Export { file } => self.export(file).await,
            StateAction::Load { file } => self.load(file).await,
            StateAction::Reset => {
                self.send(Method::POST, "reset", Bytes::new()).await?;
                Ok(SUCCESS)
            }
        }
    }

    /// Calls a route for the chosen project, or for all.
    async fn send(&self, verb: Method, path: &str, body: Bytes) -> Result<Bytes, String> {
        let route = route(path, &[("project", self.project.clone())]);
        self.remote.send(verb, &route, body).await
    }

    async fn show(&self, glob: &Option<String>, served: bool, json: bool) -> Outcome {
        let query = [("name", glob.clone()), ("served", Some(served.to_string()))];
        let mut resources: BTreeMap<String, Value> =
            self.remote.get(&route("resources", &query)).await?;
        if glob.is_none() {
            resources.retain(|name, _| !name.contains("/operations/"));
        }
        if let Some(project) = &self.project {
            resources.retain(|name, _| is_named(name.project(), project));
        }
        if json {
            return terminal::json(&resources);
        }
        let status = |resource: &Value| resource["status"].as_str().unwrap_or_default().to_owned();
        let rows = resources
            .into_iter()
            .map(|(name, resource)| [name, status(&resource)]);
        terminal::say(&terminal::table(["NAME", "STATUS"], rows))
    }

    async fn export(&self, file: &Path) -> Outcome {
        let scenario = self.send(Method::GET, "scenario", Bytes::new()).await?;
        let status = terminal::save(file, &scenario)?;
        for omission in export::left_out(&String::from_utf8_lossy(&scenario)) {
            terminal::warn(&format!("left out: {omission}"));
        }
        Ok(status)
    }

    async fn load(&self, file: &Path) -> Outcome {
        let name = file.display();
        let mut snapshot = Vec::new();
        terminal::open(file)?
            .read_to_end(&mut snapshot)
            .map_err(|error| format!("cannot read {name}: {error}"))?;
        self.send(Method::PUT, "state", snapshot.into())
            .await
            .map_err(|cause| format!("cannot load {name}: {cause}"))?;
        Ok(SUCCESS)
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
        let url = self.remote.url();
        loop {
            let request = self.remote.get::<control::Health>("health");
            let answer = tokio::time::timeout(Duration::from_secs(5), request).await;
            match answer.unwrap_or_else(|_| Err(format!("{url} does not answer"))) {
                Ok(health) => {
                    return terminal::say(&format!("fauxzone {} is up at {url}", health.version));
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
