//! Where Kubernetes meets the faults. Its own programs serve its calls, so there is no service between the two phases.

use super::{Backend, Trace};
use fauxzone_faults::{Decisions, Interruption, Trouble};
use fauxzone_model::world::Project;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

impl Backend {
    /// Runs the rules before a call, or after one that has `succeeded` or not.
    pub fn intercept(
        &self,
        project: &Arc<Project>,
        call: &Trace,
        succeeded: Option<bool>,
        decisions: &mut Decisions,
    ) -> Option<Interruption> {
        let met = self.inspect(project, |tx| {
            let mut interception =
                self.faults
                    .intercept(call.method?, &call.resource, &Value::Null, decisions);
            let met = match succeeded {
                None => interception.before(tx),
                Some(succeeded) => interception.after(tx, succeeded),
            };
            let interruption = met.unwrap_or_else(|error| {
                Some(Interruption {
                    status: Some(error.status),
                    error,
                    body: None,
                    headers: Vec::new(),
                    transport: None,
                })
            });
            if interruption.is_some() || succeeded.is_some() {
                interception.conclude(tx);
            }
            interruption
        });
        met.ok()?
    }

    /// Why each of these nodes or pods is not ready, if a rule says that it is not. `decisions` lasts between calls.
    pub fn troubles(
        &self,
        project: &Arc<Project>,
        method: &str,
        names: impl Iterator<Item = String>,
        decisions: &mut HashMap<String, Decisions>,
    ) -> HashMap<String, Trouble> {
        let mut earlier = std::mem::take(decisions);
        if !self.faults.any_for_kubelets() {
            return HashMap::new();
        }
        let names: Vec<_> = names.collect();
        decisions.extend(names.iter().filter_map(|name| earlier.remove_entry(name)));
        let found = self.inspect(project, |tx| {
            let trouble = |name: &String| {
                let decided = decisions.entry(name.clone()).or_default();
                Some((
                    name.clone(),
                    self.faults
                        .intercept(method, name, &Value::Null, decided)
                        .only_by_name()
                        .lasting(tx)?,
                ))
            };
            names.iter().filter_map(trouble).collect()
        });
        found.unwrap_or_default()
    }
}
