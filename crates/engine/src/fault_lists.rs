//! Adds several faults, or none of them.

use super::Backend;
use fauxzone_faults::{FaultStatus, Prepared, Problem};
use fauxzone_model::world::Project;
use fauxzone_services::{ApiError, Tx};
use serde_json::Value;
use std::sync::Arc;

/// `targets` has the projects of each fault.
fn apply_all(
    tx: &mut Tx,
    faults: &[Prepared],
    targets: &[Vec<Arc<Project>>],
) -> Result<(), ApiError> {
    for (fault, projects) in faults.iter().zip(targets) {
        fault.apply(tx, projects)?;
    }
    Ok(())
}

impl Backend {
    /// Each is added in its turn, so that it meets those before it.
    pub fn add_faults(&self, faults: &[Value]) -> Result<Vec<FaultStatus>, Problem> {
        self.try_out(faults)?;
        let mut added: Vec<FaultStatus> = Vec::new();
        for fault in faults {
            match self.add_fault(fault) {
                Ok(status) => added.push(status),
                // Something has changed since the trial.
                Err(problem) => {
                    for status in added {
                        self.remove_fault(status.id);
                    }
                    return Err(problem);
                }
            }
        }
        Ok(added)
    }

    /// Checks them, makes the changes that they would make at once, and takes those back.
    fn try_out(&self, faults: &[Value]) -> Result<(), Problem> {
        let faults = self.faults.prepare_trial(&self.world, faults)?;
        let targets: Vec<_> = faults
            .iter()
            .map(|fault| fault.projects(&self.world))
            .collect();
        let projects = targets.concat();
        if projects.is_empty() {
            return Ok(());
        }
        let trial = |tx: &mut Tx| {
            let start = tx.savepoint();
            let applied = apply_all(tx, &faults, &targets);
            tx.roll_back_to(start);
            applied
        };
        let applied = self.transact(&projects, trial).flatten();
        applied.map_err(|error| Problem::new(format!("could not be applied: {}", error.message)))
    }
}
