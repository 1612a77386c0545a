//! Turns a written rule into one that is ready to match, and refuses any that could never do what it says.

use super::fields::Fields;
use super::format::{EventSpec, FaultSpec, Methods, Outcome, Phase, Reply, Trigger, When};
use super::obstacles;
use super::problem::{self, Problem, unknown};
use fauxzone_model::spec;
use fauxzone_model::world::{Catalogue, Edit, Event, Glob, LONGEST_DURATION, matches_fields};
use fauxzone_services::SIGN_IN_METHODS;
use fauxzone_services::availability::{Scarce, Shortage};
use foldhash::HashSet;
use jiff::SignedDuration;
use serde_json::{Map, Value};

/// Which calls are meant.
pub(super) struct Selector {
    /// The ids that the patterns stand for.
    pub methods: Option<HashSet<&'static str>>,
    pub resource: Option<Glob>,
    body: Map<String, Value>,
}

pub(super) enum Window {
    Time(SignedDuration),
    Call(Selector),
}

/// What a `view` or `mutate` does to a resource.
pub(super) struct Change {
    pub edit: Edit,
    pub relocate: Option<String>,
    /// Hides it from lists, or deletes it.
    pub vanish: bool,
    pub event: Option<Event>,
}

pub(super) enum Action {
    Reply(Reply),
    View(Change),
    Mutate {
        change: Change,
        target: Option<Glob>,
        first: bool,
    },
    Outcome(Outcome),
    Shortage(Shortage),
    /// `None` is for as long as the fault is in force.
    Hold(Option<SignedDuration>),
    Page(u32),
    Delay(SignedDuration),
}

pub(super) struct Rule {
    pub calls: Selector,
    pub owner: Option<Glob>,
    pub project: Option<Glob>,
    pub state: Option<Map<String, Value>>,
    pub skip: u64,
    pub times: Option<u64>,
    pub probability: Option<f64>,
    pub after: Option<Window>,
    pub until: Option<Window>,
    pub lasts: Option<SignedDuration>,
    pub phase: Phase,
    pub action: Action,
    summary: String,
}

fn matching_methods(pattern: &str) -> Result<Vec<&'static str>, String> {
    let all = || {
        let described = spec::apis()
            .iter()
            .flat_map(|api| api.methods())
            .map(|method| method.id);
        described
            .chain(SIGN_IN_METHODS.iter().map(|(id, _)| *id))
            .chain(super::KUBERNETES_METHODS)
    };
    let found: Vec<_> = all().filter(|id| Glob::matches_text(pattern, id)).collect();
    if found.is_empty() {
        Err(unknown("method", pattern, all()))
    } else {
        Ok(found)
    }
}

/// Refuses an id or glob that matches no method.
pub fn check_method(pattern: &str) -> Result<(), String> {
    matching_methods(pattern).map(drop)
}

fn at(path: &'static [&'static str]) -> impl Fn(String) -> Problem {
    move |message| Problem::new(message).under(path)
}

fn glob(pattern: &Option<String>) -> Result<Option<Glob>, String> {
    pattern.as_deref().map(Glob::new).transpose()
}

/// A glob on relative names, which must be able to match one.
fn name_glob(pattern: &Option<String>) -> Result<Option<Glob>, String> {
    const ROOTS: [&str; 9] = [
        "projects",
        "b",
        "folders",
        "locations",
        "operations",
        "organizations",
        "tagKeys",
        "tagValues",
        "tagBindings",
    ];
    let could_match = |pattern: &&String| {
        ROOTS
            .iter()
            .any(|root| Glob::matches_text(pattern.split('/').next().unwrap_or_default(), root))
    };
    match pattern.as_ref().filter(|pattern| !could_match(pattern)) {
        Some(pattern) => Err(format!(
            "names start with `projects/`, so `{pattern}` matches none; did you mean `**/{pattern}`?"
        )),
        None => glob(pattern),
    }
}

fn duration(text: &str) -> Result<SignedDuration, String> {
    match text.parse::<SignedDuration>() {
        Ok(span) if span > LONGEST_DURATION => Err(format!("`{text}` is longer than ten years")),
        Ok(span) if !span.is_negative() => Ok(span),
        _ => Err(format!(
            "`{text}` is not a duration such as `500ms`, `30s` or `1h30m`"
        )),
    }
}

impl Selector {
    fn new(
        method: &Option<Methods>,
        resource: &Option<String>,
        body: &Map<String, Value>,
    ) -> Result<Self, Problem> {
        let methods = match method {
            None => None,
            Some(Methods::One(pattern)) => Some(
                matching_methods(pattern)
                    .map_err(at(&["method"]))?
                    .into_iter()
                    .collect(),
            ),
            Some(Methods::Many(patterns)) if patterns.is_empty() => {
                return Err(at(&["method"])("the list is empty".into()));
            }
            Some(Methods::Many(patterns)) => {
                let mut ids = HashSet::default();
                for (position, pattern) in patterns.iter().enumerate() {
                    let here =
                        |message| Problem::new(message).under(&["method", &position.to_string()]);
                    ids.extend(matching_methods(pattern).map_err(here)?);
                }
                Some(ids)
            }
        };
        let selector = Self {
            methods,
            resource: name_glob(resource).map_err(at(&["resource"]))?,
            body: body.clone(),
        };
        if !body.is_empty() {
            Fields::of_requests(&selector)
                .check_keys(body)
                .map_err(|problem| problem.under(&["body"]))?;
        }
        Ok(selector)
    }

    pub fn matches_call(&self, method: &str, body: &Value) -> bool {
        self.methods
            .as_ref()
            .is_none_or(|methods| methods.contains(method))
            && matches_fields(body, &self.body)
    }

    pub fn matches_name(&self, name: &str) -> bool {
        self.resource.as_ref().is_none_or(|glob| glob.matches(name))
    }
}

fn window(value: &Option<Value>) -> Result<Option<Window>, Problem> {
    let read = |value: &Value| match value {
        Value::String(text) => duration(text).map(Window::Time).map_err(Problem::new),
        _ => problem::read(value)
            .and_then(
                |Trigger {
                     method,
                     resource,
                     body,
                 }| Selector::new(&method, &resource, &body),
            )
            .map(Window::Call),
    };
    value.as_ref().map(read).transpose()
}

impl Rule {
    pub fn new(spec: &FaultSpec) -> Result<Self, Problem> {
        if spec.with.is_some() {
            return Err(at(&["with"])(
                "`with` gives a preset its arguments, but there is no `preset`".into(),
            ));
        }
        let when = spec.when.clone().unwrap_or_default();
        let calls = Selector::new(&when.method, &when.resource, &when.body)
            .map_err(|problem| problem.under(&["when"]))?;
        let (key, action) = action(spec, &calls)?;
        check_timing(&when, key)?;
        if key == "shortage" {
            obstacles::check_conditions(&when)?;
        }
        if let Some(state) = &when.state {
            Fields::of_resources(&calls, None)
                .check_keys(state)
                .map_err(|problem| problem.under(&["when", "state"]))?;
        }
        let method = when.method.as_ref().map(|methods| match methods {
            Methods::One(pattern) => pattern.clone(),
            Methods::Many(patterns) => patterns.join(","),
        });
        let rule = Self {
            summary: [Some(key.to_string()), method, when.resource.clone()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" "),
            owner: name_glob(&when.owner).map_err(at(&["when", "owner"]))?,
            project: glob(&when.project).map_err(at(&["when", "project"]))?,
            after: window(&when.after).map_err(|problem| problem.under(&["when", "after"]))?,
            until: window(&when.until).map_err(|problem| problem.under(&["when", "until"]))?,
            lasts: when
                .lasts
                .as_deref()
                .map(duration)
                .transpose()
                .map_err(at(&["when", "for"]))?,
            phase: when.phase.unwrap_or_default(),
            state: when.state,
            skip: when.skip,
            times: when.times,
            probability: when.probability,
            calls,
            action,
        };
        rule.check_for_kubernetes(key).map(|()| rule)
    }

    pub fn summary(&self) -> String {
        self.summary.clone()
    }

    pub fn needs_no_call(&self) -> bool {
        matches!(self.action, Action::Mutate { .. }) && self.calls.methods.is_none()
    }

    /// The checks that depend on the catalogue, which a scenario may have changed.
    pub fn check_against(&self, catalogue: &Catalogue) -> Result<(), Problem> {
        if let Action::Shortage(shortage) = &self.action {
            let places: Vec<_> = catalogue
                .zones()
                .into_iter()
                .chain(catalogue.regions.keys().cloned())
                .collect();
            if !places.iter().any(|place| shortage.location.matches(place)) {
                return Err(Problem::new(unknown(
                    "location",
                    shortage.location.as_str(),
                    places.iter().map(String::as_str),
                )));
            }
            let machine = shortage.name.as_str();
            if shortage.of == Scarce::Capacity
                && !machine.contains('*')
                && catalogue.machine("", machine).is_none()
            {
                return Err(Problem::new(unknown(
                    "machine type",
                    machine,
                    catalogue.machine_names("").iter().map(String::as_str),
                )));
            }
        }
        let (Action::View(change) | Action::Mutate { change, .. }) = &self.action else {
            return Ok(());
        };
        match change
            .relocate
            .as_ref()
            .filter(|region| !catalogue.regions.contains_key(*region))
        {
            Some(region) => Err(Problem::new(unknown(
                "region",
                region,
                catalogue.regions.keys().map(String::as_str),
            ))),
            None => Ok(()),
        }
    }
}

fn check_timing(when: &When, action: &str) -> Result<(), Problem> {
    if when.probability.is_some_and(|p| !(0.0..=1.0).contains(&p)) {
        return Err(at(&["when", "probability"])("must be from 0 to 1".into()));
    }
    if when.times == Some(0) {
        return Err(at(&["when", "times"])(
            "must be at least 1; leave it out to fire for ever".into(),
        ));
    }
    let why = match (when.phase, action) {
        (None, _) | (Some(Phase::Before | Phase::After), "reply" | "delay") => return Ok(()),
        (_, "mutate") if when.method.is_some() => return Ok(()),
        (_, "mutate") => "a `mutate` with no `method` happens at once, so it has no phase".into(),
        (_, "reply" | "delay") => format!("`{action}` happens `before` or `after` the call"),
        _ => format!("`{action}` has no phase"),
    };
    Err(at(&["when", "phase"])(why))
}

/// The actions that a fault has, by key.
pub(super) fn action_keys(spec: &FaultSpec) -> Vec<&'static str> {
    let present = [
        ("reply", spec.reply.is_some()),
        ("view", spec.view.is_some()),
        ("mutate", spec.mutate.is_some()),
        ("outcome", spec.outcome.is_some()),
        ("shortage", spec.shortage.is_some()),
        ("hold", spec.hold.is_some()),
        ("page", spec.page.is_some()),
        ("delay", spec.delay.is_some()),
    ];
    present
        .into_iter()
        .filter(|(_, present)| *present)
        .map(|(key, _)| key)
        .collect()
}

fn action(spec: &FaultSpec, calls: &Selector) -> Result<(&'static str, Action), Problem> {
    let key = match action_keys(spec)[..] {
        [key] => key,
        [first, second, ..] => {
            return Err(Problem::new(format!(
                "a rule has one action, and this one has `{first}` already"
            ))
            .under(&[second]));
        }
        [] => {
            return Err(Problem::new(
                "a fault needs a `preset`, or one of reply, view, mutate, outcome, shortage, hold, page and delay",
            ));
        }
    };
    let build = || match spec {
        FaultSpec {
            reply: Some(reply), ..
        } => check_reply(reply).map(|()| Action::Reply(reply.clone())),
        FaultSpec { view: Some(v), .. } => {
            let edit = Edit {
                remove: v.remove.clone(),
                merge: v.merge.clone(),
                set: v.set.clone(),
                append: v.append.clone(),
            };
            check_change(
                Change {
                    edit,
                    relocate: v.relocate.clone(),
                    vanish: v.hide,
                    event: None,
                },
                calls,
                None,
            )
            .map(Action::View)
        }
        FaultSpec {
            mutate: Some(m), ..
        } => {
            let edit = Edit {
                remove: m.remove.clone(),
                merge: m.merge.clone(),
                set: m.set.clone(),
                append: m.append.clone(),
            };
            let target = name_glob(&m.target).map_err(at(&["target"]))?;
            if calls.methods.is_none() && calls.resource.is_none() && target.is_none() {
                return Err(Problem::new(
                    "say what to change, with `when.resource` or `when.method`",
                ));
            }
            let event = m.event.map(|event| match event {
                EventSpec::Preempted => Event::Preempted,
                EventSpec::Unhealthy => Event::Unhealthy,
            });
            let change = Change {
                edit,
                relocate: m.relocate.clone(),
                vanish: m.delete,
                event,
            };
            Ok(Action::Mutate {
                change: check_change(change, calls, target.as_ref())?,
                target,
                first: m.first,
            })
        }
        FaultSpec {
            outcome: Some(outcome),
            ..
        } => check_status(outcome.status, 400).map(|()| Action::Outcome(outcome.clone())),
        FaultSpec {
            shortage: Some(shortage),
            ..
        } => obstacles::shortage(shortage).map(Action::Shortage),
        FaultSpec {
            hold: Some(hold), ..
        } if hold == "forever" => Ok(Action::Hold(None)),
        FaultSpec {
            hold: Some(hold), ..
        } => duration(hold)
            .map(|span| Action::Hold(Some(span)))
            .map_err(|why| Problem::new(why + ", or `forever`")),
        FaultSpec { page: Some(0), .. } => Err(Problem::new("a page must have at least 1 item")),
        FaultSpec {
            page: Some(size), ..
        } => Ok(Action::Page(*size)),
        FaultSpec { delay, .. } => duration(delay.as_deref().unwrap_or_default())
            .map(Action::Delay)
            .map_err(Problem::new),
    };
    build()
        .map(|action| (key, action))
        .map_err(|problem| problem.under(&[key]))
}

fn check_change(
    mut change: Change,
    calls: &Selector,
    target: Option<&Glob>,
) -> Result<Change, Problem> {
    if change.edit != Edit::default() {
        Fields::of_resources(calls, target).check_edit(&mut change.edit)?;
    } else if change.relocate.is_none() && !change.vanish && change.event.is_none() {
        return Err(Problem::new("this changes nothing"));
    }
    Ok(change)
}

fn check_status(status: Option<u16>, least: u16) -> Result<(), Problem> {
    if status.is_none_or(|status| (least..=599).contains(&status)) {
        Ok(())
    } else {
        Err(at(&["status"])(format!("must be from {least} to 599")))
    }
}

fn check_reply(reply: &Reply) -> Result<(), Problem> {
    if reply.status.is_none() && reply.transport.is_none() && reply.body.is_none() {
        return Err(Problem::new(
            "a reply needs a `status`, a `body` or a `transport`",
        ));
    }
    for (name, value) in &reply.headers {
        let framing = ["content-length", "transfer-encoding"].contains(&&*name.to_lowercase());
        if framing
            || http::HeaderName::try_from(name).is_err()
            || http::HeaderValue::try_from(value).is_err()
        {
            return Err(
                Problem::new("this is not a header that a reply can set").under(&["headers", name])
            );
        }
    }
    check_status(reply.status, if reply.body.is_some() { 200 } else { 400 })
}
