//! The findings in a timeline: what has nothing ready, what stays short, and which drains are blocked.

use super::calls::{Call, Calls, change_of};
use super::report::{Finding, Kind, Report, about};
use super::terraform::{Action, Change};
use super::timeline::{Count, Series, Unit};
use fauxzone_kubernetes::{BlockedDrain, Census};
use fauxzone_model::world::Name;

/// The calls that take nodes or instances away, by the end of their method's id. Of those made at one moment, the first
/// here is the likeliest cause.
const DISRUPTIVE: [&str; 7] = ["delete", "stop", "setSize", "resize", "update", "patch", ""];

/// The time that a series spends at its lowest.
struct Low {
    ready: i64,
    /// When it first got there.
    from: i64,
    /// `None` if it stays there.
    seconds: Option<i64>,
}

impl Series {
    fn before(&self) -> i64 {
        self.points[0].ready()
    }

    /// What is ready and what is wanted in the end.
    fn after(&self) -> (i64, i64) {
        let count = self
            .points
            .last()
            .and_then(|last| last.count)
            .unwrap_or_default();
        (count.ready, count.wanted)
    }

    /// What a failed change has stopped or removed on its way was not meant to stay so.
    fn want_back(&mut self) {
        let wanted = self.before();
        if let Some(last) = self.points.last_mut()
            && wanted > 0
            && last.ready() == 0
        {
            last.count = Some(Count { ready: 0, wanted });
        }
    }

    /// The lowest that it falls to. What was removed or made smaller on purpose has not fallen.
    fn low(&self) -> Option<Low> {
        let (ready_after, wanted_after) = self.after();
        let is_lost = self.unit == Unit::Workload && self.went_with_cluster && wanted_after == 0;
        let ready = self.points.iter().map(|point| point.ready()).min()?;
        if ready >= self.before() || (ready >= wanted_after && !is_lost) {
            return None;
        }
        let stretches = self
            .points
            .windows(2)
            .filter(|pair| pair[0].ready() == ready);
        let seconds = stretches
            .map(|pair| pair[1].seconds - pair[0].seconds)
            .sum();
        Some(Low {
            ready,
            from: self
                .points
                .iter()
                .find(|point| point.ready() == ready)?
                .seconds,
            seconds: (ready_after > ready).then_some(seconds),
        })
    }

    fn member(&self) -> &'static str {
        match self.unit {
            Unit::Workload => "ready pod",
            Unit::Cluster | Unit::Pool => "running node",
            Unit::Group | Unit::Instance => "running instance",
        }
    }

    pub(super) fn title(&self) -> String {
        match self.unit {
            Unit::Workload => self.name.clone(),
            Unit::Cluster => format!("the cluster {}", self.name),
            Unit::Pool => format!("the pool {}/{}", self.resource.cluster(), self.name),
            Unit::Group => format!("the group {}", self.name),
            Unit::Instance => format!("the instance {}", self.name),
        }
    }

    /// The cluster that it is, or is in.
    fn cluster(&self) -> Option<&str> {
        match self.unit {
            Unit::Workload | Unit::Cluster => Some(&self.resource),
            Unit::Pool => Some(self.resource.parent().parent()),
            Unit::Group | Unit::Instance => None,
        }
    }

    /// Whether a call could have changed it.
    fn is_reached_by(&self, call: &Call) -> bool {
        let own = format!("{}/", self.resource);
        let is_inside = call.resource == self.resource || call.resource.starts_with(&own);
        if call.method.starts_with("kubernetes.") {
            return is_inside
                && self.unit == Unit::Workload
                && self.name.leaf() == call.resource.leaf();
        }
        !call.is_creation() && (is_inside || Some(&*call.resource) == self.cluster())
    }
}

impl Low {
    fn length(&self) -> String {
        match self.seconds {
            Some(seconds) => format!("for {}", about(seconds)),
            None => "from then on".into(),
        }
    }
}

pub(super) fn judge(changes: &[Change], calls: &Calls, census: &Census, report: &mut Report) {
    let mut timeline = std::mem::take(&mut report.timeline);
    for series in &mut timeline {
        if is_refused(series, changes, report) {
            series.want_back();
        }
    }
    let has_workloads = |cluster: &str| {
        timeline
            .iter()
            .any(|it| it.unit == Unit::Workload && it.resource == cluster)
    };
    let is_out = |series: &Series| series.low().is_some_and(|low| low.ready == 0);
    for series in &timeline {
        // Where the workloads are known, they say whether nodes that go are missed. A cluster's outage covers its pools'.
        let is_covered = series.unit != Unit::Workload
            && series.cluster().is_some_and(|cluster| {
                let is_cluster_out = |other: &Series| {
                    other.unit == Unit::Cluster && other.resource == cluster && is_out(other)
                };
                has_workloads(cluster)
                    || (series.unit == Unit::Pool && timeline.iter().any(is_cluster_out))
            });
        let (ready, wanted) = series.after();
        match series.low() {
            Some(low) if low.ready == 0 && !is_covered => {
                report.findings.push(outage(series, &low, changes, calls))
            }
            _ if ready < wanted && !is_covered => judge_shortfall(series, changes, calls, report),
            Some(low) if series.unit != Unit::Cluster => {
                let Low { ready, .. } = low;
                let sentence = format!(
                    "{} falls from {} {}s to {ready}",
                    series.title(),
                    series.before(),
                    series.member()
                );
                report.dips.push(format!("{sentence} {}", low.length()));
            }
            _ => {}
        }
        let loses_nodes =
            series.unit == Unit::Cluster && calls.writes().any(|call| is_disruptive(series, call));
        if loses_nodes && !has_workloads(&series.resource) {
            let sentence = format!(
                "No workloads are known in {}, so its drains hold nothing up; give --workloads.",
                series.title()
            );
            report.unchecked.push(sentence);
        }
    }
    report.findings.extend(
        census
            .blocked_drains
            .iter()
            .map(|drain| blocked(drain, changes, calls)),
    );
    report.timeline = timeline;
    report.timeline.retain(|series| series.points.len() > 1);
}

fn is_refused(series: &Series, changes: &[Change], report: &Report) -> bool {
    let change = change_of(&series.resource, false, changes);
    let address = change.map(|change| &change.address);
    let mut refusals = report.findings.iter().filter(|it| it.kind == Kind::Refused);
    series.unit != Unit::Workload
        && address.is_some()
        && refusals.any(|finding| finding.address.as_ref() == address)
}

fn is_disruptive(series: &Series, call: &Call) -> bool {
    series.is_reached_by(call) && call.method.contains("nodePools.")
}

/// Adds the latest call that was made by `time` and passes `test`, with the change that made it.
fn with_cause(
    mut finding: Finding,
    time: i64,
    changes: &[Change],
    calls: &Calls,
    test: impl Fn(&Call) -> bool,
) -> Finding {
    let likelihood = |call: &Call| DISRUPTIVE.iter().position(|end| call.method.ends_with(end));
    let candidates = calls
        .writes()
        .filter(|call| call.seconds <= time && call.status < 400 && test(call));
    // One of Terraform's own calls says more than one of the controllers' that followed from it.
    let call = candidates.max_by_key(|call| {
        (
            call.address.is_some(),
            call.seconds,
            std::cmp::Reverse(likelihood(call)),
        )
    });
    finding.call = call.cloned();
    finding.address = call.and_then(|call| call.address.clone());
    let change = changes
        .iter()
        .find(|change| Some(&change.address) == finding.address.as_ref());
    finding.cause = change.map(|change| match change.action {
        Action::DeleteThenCreate
            if finding.kind == Kind::Outage && change.kind.ends_with("node_pool") =>
        {
            format!(
                "{}, and its nodes go before the new ones come",
                change.describe()
            )
        }
        _ => change.describe(),
    });
    finding
}

fn outage(series: &Series, low: &Low, changes: &[Change], calls: &Calls) -> Finding {
    let title = series.title();
    let headline = match (series.unit, low.seconds) {
        (Unit::Instance, _) => format!("{title} is down {}", low.length()),
        (_, None) => format!("{title} is left with no {}", series.member()),
        _ => format!("{title} has no {} {}", series.member(), low.length()),
    };
    let mut finding = Finding::new(Kind::Outage, title.trim_start_matches("the "), headline);
    if low.seconds.is_none() {
        finding.details.extend(why(series));
    }
    with_cause(finding, low.from, changes, calls, |call| {
        series.is_reached_by(call)
    })
}

fn why(series: &Series) -> Option<String> {
    if series.went_with_cluster && series.unit == Unit::Workload {
        return Some("it goes with its cluster, and nothing in the apply makes it again".into());
    }
    Some(format!("Kubernetes says: {}", series.why.as_ref()?))
}

/// For what ends with fewer ready than it wants.
fn judge_shortfall(series: &Series, changes: &[Change], calls: &Calls, report: &mut Report) {
    let title = series.title();
    let (ready, wanted) = series.after();
    let before = series.points[0].count.unwrap_or_default();
    if wanted - ready <= before.wanted - before.ready {
        // It was so already. With nothing ready, there is no telling what the change would do to it.
        let why = why(series).unwrap_or_default();
        let sentence = format!(
            "{title} has {ready} of {wanted} {}s before the change too. {why}",
            series.member()
        );
        let sentences = if ready == 0 {
            &mut report.obstacles
        } else {
            &mut report.unchecked
        };
        sentences.push(sentence);
        return;
    }
    let headline = format!("{title} ends with {ready} of {wanted} {}s", series.member());
    let mut finding = Finding::new(Kind::Unready, title.trim_start_matches("the "), headline);
    finding.details.extend(why(series));
    let is_cause = |call: &Call| series.is_reached_by(call) || call.resource == series.resource;
    report
        .findings
        .push(with_cause(finding, i64::MAX, changes, calls, is_cause));
}

fn blocked(drain: &BlockedDrain, changes: &[Change], calls: &Calls) -> Finding {
    let BlockedDrain { pool, blocker, .. } = drain;
    let headline = format!(
        "{blocker} holds up the drain of a node for {}, and is then overridden",
        about(drain.limit.as_secs())
    );
    let mut finding = Finding::new(Kind::Blocked, blocker, headline);
    finding
        .details
        .push(format!("the drain is in the pool {}", pool.leaf()));
    let is_cause = |call: &Call| call.resource == *pool || call.resource == pool.parent().parent();
    with_cause(finding, i64::MAX, changes, calls, is_cause)
}
