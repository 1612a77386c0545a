//! Ties replies to requests. Terraform's log does not, and has them out of order.
//!
//! A reply goes to the open request that it fits best. One that fits several equally waits until the others have had
//! theirs, or until one of them is sent again.

use serde_json::Value;

use crate::import::exchange::{Answer, Event, Reply, Request, is_poll, is_read, is_same};
use fauxzone_model::world::{Json, Name};

/// Terraform makes ten calls at once unless it is told otherwise. Past this many, the oldest is given up.
const MOST_OPEN: usize = 128;

#[derive(Default)]
pub(super) struct Pairing {
    open: Vec<Open>,
    /// Replies that could be for any of several requests, with the numbers of those.
    waiting: Vec<(Reply, Vec<u64>)>,
    sent: u64,
}

struct Open {
    number: u64,
    request: Request,
    /// Whether the log has told of a reset since it was sent.
    may_be_reset: bool,
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Fit {
    No,
    /// Nothing is known of what the method returns.
    Unknown,
    Possible,
    Named,
}

impl Pairing {
    pub fn request(&mut self, request: Request, events: &mut Vec<Event>) {
        let is_again = |open: &Open| {
            let resource =
                |request: &Request| request.call.as_ref().map(|call| call.resource.clone());
            let is_over = open.may_be_reset
                || self
                    .waiting
                    .iter()
                    .any(|(_, numbers)| numbers.contains(&open.number));
            is_over
                && open.request.verb == request.verb
                && open.request.target == request.target
                && resource(&open.request) == resource(&request)
        };
        if let Some(at) = self.open.iter().position(is_again) {
            self.conclude(at, events);
        } else if self.open.len() >= MOST_OPEN {
            self.conclude(0, events);
        }
        self.sent += 1;
        self.open.push(Open {
            number: self.sent,
            request,
            may_be_reset: false,
        });
    }

    pub fn reply(&mut self, reply: Reply, events: &mut Vec<Event>) {
        let fits: Vec<Fit> = self
            .open
            .iter()
            .map(|open| fit(&open.request, &reply))
            .collect();
        let Some(best) = fits.iter().copied().max().filter(|best| *best > Fit::No) else {
            return events.push(Event::Exchange(None, Answer::Reply(reply)));
        };
        let fitting = self.open.iter().zip(fits).filter(|(_, fit)| *fit == best);
        // Requests that a reply names are interchangeable.
        let numbers = fitting
            .map(|(open, _)| open.number)
            .take(if best == Fit::Named { 1 } else { MOST_OPEN });
        self.waiting.push((reply, numbers.collect()));
        self.eliminate(events);
        if self.waiting.len() > MOST_OPEN {
            self.conclude(0, events);
        }
    }

    /// Notes a message about a broken connection, which may hold the request's URL.
    pub fn reset(&mut self, message: &str) {
        let is_meant = |open: &Open| {
            message.contains(open.request.target.split('?').next().unwrap_or_default())
        };
        let is_specific = self.open.iter().any(is_meant);
        for open in &mut self.open {
            open.may_be_reset |= !is_specific || is_meant(open);
        }
    }

    pub fn finish(&mut self, events: &mut Vec<Event>) {
        while !self.open.is_empty() {
            self.conclude(0, events);
        }
    }

    /// Ends a request with the first reply that it may have had, or else with none.
    fn conclude(&mut self, at: usize, events: &mut Vec<Event>) {
        let Open {
            number,
            request,
            may_be_reset,
        } = self.open.remove(at);
        let waiting = self
            .waiting
            .iter()
            .position(|(_, numbers)| numbers.contains(&number));
        events.push(match waiting {
            Some(at) => {
                let (reply, _) = self.waiting.remove(at);
                Event::Exchange(Some(request), Answer::Reply(reply))
            }
            None if may_be_reset => Event::Exchange(Some(request), Answer::Reset),
            None => Event::Loss("requests have no reply"),
        });
        for (_, numbers) in &mut self.waiting {
            numbers.retain(|other| *other != number);
        }
        self.eliminate(events);
    }

    /// Pairs each reply that has at most one request left.
    fn eliminate(&mut self, events: &mut Vec<Event>) {
        while let Some(at) = self
            .waiting
            .iter()
            .position(|(_, numbers)| numbers.len() <= 1)
        {
            let (reply, numbers) = self.waiting.remove(at);
            let request = self
                .open
                .extract_if(.., |open| numbers.contains(&open.number))
                .next();
            for (_, others) in &mut self.waiting {
                others.retain(|other| !numbers.contains(other));
            }
            events.push(Event::Exchange(
                request.map(|open| open.request),
                Answer::Reply(reply),
            ));
        }
    }
}

/// How well a reply would answer a request, by the names in it and by its shape.
fn fit(request: &Request, reply: &Reply) -> Fit {
    let link = reply.body.text("selfLink");
    let Some(call) = &request.call else {
        let is_ours = link.contains("/compute/") || link.starts_with("https://container.");
        return if is_ours {
            Fit::No
        } else if reply.is_error() {
            Fit::Possible
        } else {
            Fit::Unknown
        };
    };
    let name = &*call.resource;
    let named = |is_named| if is_named { Fit::Named } else { Fit::No };
    if reply.is_error() {
        let is_for_another =
            reply.status == 404 && is_read(call) && reply.message().starts_with("The resource '");
        let is_for_another = is_for_another && !matches!(call.action(), "list" | "getFromFamily");
        return if reply.is_about(name) {
            Fit::Named
        } else if is_for_another {
            Fit::No
        } else {
            Fit::Possible
        };
    }
    let schema = call.api.schema(call.method.response);
    let gives_operation = schema.is_some_and(|schema| schema.field("operationType").is_some());
    if gives_operation && let Some(operation) = reply.operation() {
        let target = operation.text("targetLink");
        return match (is_poll(call), operation.given("name")) {
            (true, Some(own)) => named(own == name.leaf() || operation.text("id") == name.leaf()),
            (false, _) if is_same(target, name) => Fit::Named,
            _ => Fit::Possible,
        };
    }
    if is_same(link, name) && !gives_operation {
        return Fit::Named;
    }
    let is_by_name =
        call.action() == "get" && !name.leaf().bytes().all(|byte| byte.is_ascii_digit());
    let is_other = is_by_name
        && reply
            .body
            .given("name")
            .is_some_and(|own| own.leaf() != name.leaf());
    let kind = reply.body.text("kind");
    let keys = reply.body.as_object().map_or(0, serde_json::Map::len);
    let is_known =
        |(key, _): &(&String, &Value)| schema.is_some_and(|schema| schema.field(key).is_some());
    let is_shaped = 2 * reply.body.entries("").filter(is_known).count() >= keys
        && schema
            .is_none_or(|schema| kind.is_empty() || schema.kind.is_empty() || schema.kind == kind);
    if is_shaped && !is_other {
        Fit::Possible
    } else {
        Fit::No
    }
}
