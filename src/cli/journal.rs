//! `journal`: the calls that a running emulator has answered.

use bytes::Bytes;
use clap::Args;

use super::remote::{Remote, route};
use super::{Outcome, SUCCESS, terminal};
use fauxzone_server::control::Calls;
use fauxzone_server::journal::Record;
use fauxzone_server::{har, log};

/// Show the calls that a running emulator has answered
#[derive(Args)]
#[command(after_help = "\
Examples:
  fauxzone journal --follow
  fauxzone journal --method 'container.nodePools.*' --bodies
  fauxzone journal --har > calls.har")]
pub(super) struct Journal {
    /// Only calls of this method id or glob
    #[arg(long, value_name = "GLOB")]
    method: Option<String>,
    /// Only calls on resources that match
    #[arg(long, value_name = "GLOB")]
    resource: Option<String>,
    /// Only calls in projects that match
    #[arg(long, value_name = "GLOB")]
    project: Option<String>,
    /// Only calls answered with this HTTP status
    #[arg(long)]
    status: Option<u16>,
    /// Only calls on which a fault fired
    #[arg(long)]
    faulted: bool,
    /// Only the newest so many
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<usize>,
    /// Keep printing calls as they are answered
    #[arg(long, short)]
    follow: bool,
    /// Show request and response bodies
    #[arg(long)]
    bodies: bool,
    /// Print JSON Lines, with bodies
    #[arg(long)]
    json: bool,
    /// Print an HTTP Archive
    #[arg(long, conflicts_with_all = ["json", "follow"])]
    har: bool,
    /// Empty the journal instead
    #[arg(long, conflicts_with_all = ["method", "resource", "project", "status", "faulted", "limit", "follow", "json", "har"])]
    clear: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Journal {
    pub(super) async fn run(self) -> Outcome {
        if self.clear {
            self.remote
                .send(http::Method::DELETE, "journal", Bytes::new())
                .await?;
            return Ok(SUCCESS);
        }
        let mut after = None;
        loop {
            let Calls {
                calls,
                last,
                dropped,
            } = self.remote.get(&self.route(after)).await?;
            if self.har {
                return terminal::json(&har::archive(&calls, &self.remote.url()));
            }
            if dropped > 0 && after.is_some() {
                terminal::warn(&format!(
                    "{dropped} calls left the journal before they could be shown"
                ));
            }
            for call in &calls {
                let status = if self.json {
                    terminal::data((call.json() + "\n").as_bytes())
                } else {
                    terminal::say(&text(call))
                };
                if status != Ok(SUCCESS) {
                    return status;
                }
            }
            if !self.follow {
                return Ok(SUCCESS);
            }
            after = Some(last);
        }
    }

    /// The query for the first page, or for the calls that follow call number `after`.
    fn route(&self, after: Option<u64>) -> String {
        let faulted = if self.faulted {
            Some("true".into())
        } else {
            None
        };
        let with_bodies = self.bodies || self.json || self.har;
        let limit = if after.is_none() { self.limit } else { None };
        let parameters = [
            ("method", self.method.clone()),
            ("resource", self.resource.clone()),
            ("project", self.project.clone()),
            ("status", self.status.map(|status| status.to_string())),
            ("faulted", faulted),
            ("bodies", Some(with_bodies.to_string())),
            ("limit", limit.map(|limit| limit.to_string())),
            ("after", after.map(|after| after.to_string())),
            ("wait", after.map(|_| "30s".into())),
        ];
        route("journal", &parameters)
    }
}

fn text(call: &Record) -> String {
    let mut text = log::line(call);
    for (mark, body) in [('>', &call.request), ('<', &call.response)] {
        let body = body
            .as_ref()
            .map(|body| format!("{body:#}"))
            .unwrap_or_default();
        text.extend(body.lines().map(|line| format!("\n  {mark} {line}")));
    }
    text
}
