//! Terraform's commands on a stage.

use std::future::pending;

use super::{Plan, Stage};
use crate::rehearse::terraform::{Change, Run};
use crate::rehearse::{Rehearsal, conductor, failures};
use crate::scenario::process::{Invocation, Process};
use fauxzone_server::journal::Filter;

impl Stage {
    /// Applies these addresses, or everything if there are none.
    pub(in crate::rehearse) async fn apply(
        &self,
        rehearsal: &Rehearsal,
        targets: &[String],
    ) -> Result<Run, String> {
        let mut apply = self.with_variables(&["apply", "-json", "-input=false", "-auto-approve"]);
        apply.extend(targets.iter().flat_map(|address| ["-target", address]));
        self.run(rehearsal, &apply, "", pending()).await
    }

    /// Says whether Terraform could import it.
    pub(in crate::rehearse) async fn import(
        &mut self,
        rehearsal: &Rehearsal,
        address: &str,
        id: &str,
    ) -> Result<bool, String> {
        // The provider keeps some resources in the state although their creation failed.
        self.run(rehearsal, &["state", "rm", address], "", pending())
            .await?;
        let mut import = self.with_variables(&["import", "-no-color", "-input=false"]);
        import.extend([address, id]);
        let run = self.run(rehearsal, &import, "", pending()).await?;
        Ok(run.has_succeeded() && self.imported.insert(address.into()))
    }

    /// Plans these addresses, or everything if there are none. It keeps the plan for [`Self::apply_plan`].
    pub(in crate::rehearse) async fn plan(
        &self,
        rehearsal: &Rehearsal,
        targets: &[String],
    ) -> Result<Plan, String> {
        let saved = self.plan_file();
        let out = format!("-out={saved}");
        let mut plan =
            self.with_variables(&["plan", "-json", "-input=false", "-detailed-exitcode", &out]);
        plan.extend(targets.iter().flat_map(|address| ["-target", address]));
        let run = self.run(rehearsal, &plan, "", pending()).await?;
        match run.code {
            0 => return Ok(Ok(Vec::new())),
            2 => {}
            _ => return Ok(Err(run)),
        }
        // A plan can be larger than what is kept of a command's output.
        let shown = self.scratch.join("plan.json");
        let redirection = format!(">{}", shell_words::quote(&shown.to_string_lossy()));
        let run = self
            .run(
                rehearsal,
                &["show", "-json", &saved],
                &redirection,
                pending(),
            )
            .await?;
        let plan = std::fs::read(&shown)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let plan = plan.ok_or_else(|| format!("the plan cannot be read: {}", run.failure()))?;
        Ok(Ok(Change::all(&plan)))
    }

    /// `beside` runs for as long as the apply does.
    pub(in crate::rehearse) async fn apply_plan(
        &self,
        rehearsal: &Rehearsal,
        beside: impl Future<Output = ()>,
    ) -> Result<Run, String> {
        self.run(
            rehearsal,
            &["apply", "-json", "-input=false", &self.plan_file()],
            "",
            beside,
        )
        .await
    }

    fn plan_file(&self) -> String {
        self.scratch.join("plan").display().to_string()
    }

    fn with_variables<'a>(&'a self, arguments: &[&'a str]) -> Vec<&'a str> {
        let flags = self.variable_flags.iter().map(String::as_str);
        arguments.iter().copied().chain(flags).collect()
    }

    pub(super) async fn succeed(
        &self,
        rehearsal: &Rehearsal,
        arguments: &[&str],
        failure: &str,
    ) -> Result<(), String> {
        let run = self.run(rehearsal, arguments, "", pending()).await?;
        if run.has_succeeded() {
            return Ok(());
        }
        Err(failures::explain(failure, &run, &self.server))
    }

    async fn run(
        &self,
        rehearsal: &Rehearsal,
        arguments: &[&str],
        redirection: &str,
        beside: impl Future<Output = ()>,
    ) -> Result<Run, String> {
        // One that is not found on `PATH` has no wrapper there.
        let guard = if rehearsal.program.contains('/') {
            "fauxzone-guard "
        } else {
            ""
        };
        let program = shell_words::quote(&rehearsal.program);
        let invocation = Invocation {
            script: &format!(
                "{guard}{program} {} {redirection}",
                shell_words::join(arguments)
            ),
            dir: &self.checkout.folder(),
            env: self.variables.clone(),
            echo: false,
            sought: Vec::new(),
        };
        let first_call = self.server.journal.last();
        let mut process = Process::spawn(&rehearsal.launcher, invocation)?;
        let ending = tokio::select! {
            code = process.wait() => Ok(code),
            why = conductor::wait_in_vain(&self.server) => Err(why),
            () = beside => Err("the clock cannot be moved on".into()),
            () = tokio::time::sleep(rehearsal.timeout) => {
                let limit = rehearsal.timeout.as_secs();
                return Err(format!("`{program} {}` did not end within {limit} s; give a longer --timeout", arguments[0]));
            }
        };
        let mut run = Run::read(*ending.as_ref().unwrap_or(&1), &process.finish().await);
        run.gave_up = ending.err();
        if !run.has_succeeded() {
            let journal = &self.server.journal;
            run.calls = journal.read(first_call, &Filter::default()).entries;
        }
        Ok(run)
    }
}
