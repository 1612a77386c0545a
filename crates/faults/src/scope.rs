//! The projects in which a rule can fire.

use super::rule::{Action, Rule};
use fauxzone_model::world::{Glob, ORGANIZATION};

/// The families of methods whose calls are in no project.
const PROJECTLESS_METHODS: [&str; 3] = ["oauth2.", "storage.buckets.", "storage.objects."];

/// Patterns that a project's id must all match. What is in no project, such as a bucket, has the empty id.
#[derive(Clone, Debug, Default)]
pub struct Scope(Vec<String>);

impl Scope {
    pub fn includes(&self, project: &str) -> bool {
        self.0
            .iter()
            .all(|pattern| Glob::matches_text(pattern, project))
    }

    /// Says why, if the rule names one project in one place and rules it out in another.
    pub fn contradiction(&self) -> Option<String> {
        for id in self.0.iter().filter(|pattern| !pattern.contains('*')) {
            if let Some(other) = self
                .0
                .iter()
                .find(|pattern| !Glob::matches_text(pattern, id))
            {
                return Some(format!(
                    "it is limited to {}, but also to {}",
                    describe(id),
                    describe(other)
                ));
            }
        }
        None
    }

    /// Such as `the project demo`.
    pub fn describe(&self) -> String {
        let narrowest = self
            .0
            .iter()
            .find(|pattern| !pattern.contains('*'))
            .or(self.0.first());
        narrowest.map_or("all projects".into(), |pattern| describe(pattern))
    }
}

fn describe(pattern: &str) -> String {
    match pattern {
        ORGANIZATION => "what is outside projects".into(),
        _ if pattern.contains('*') => format!("the projects {pattern}"),
        _ => format!("the project {pattern}"),
    }
}

/// What a glob on names asks of their project's id.
fn project_pattern(names: &Glob) -> &str {
    let mut segments = names.as_str().split('/');
    match segments.next().unwrap_or_default() {
        "projects" => segments.next().unwrap_or("*"),
        root if Glob::matches_text(root, "projects") => "*",
        _ => ORGANIZATION,
    }
}

impl Rule {
    /// The projects that its `project`, `resource`, `target` and `method` leave.
    pub(super) fn scope(&self) -> Scope {
        let mut patterns = Vec::new();
        patterns.extend(self.project.as_ref().map(Glob::as_str));
        patterns.extend(self.calls.resource.as_ref().map(project_pattern));
        if let Action::Mutate {
            target: Some(target),
            ..
        } = &self.action
        {
            patterns.push(project_pattern(target));
        }
        let is_projectless = |id: &&str| {
            PROJECTLESS_METHODS
                .iter()
                .any(|family| id.starts_with(family))
        };
        if self
            .calls
            .methods
            .as_ref()
            .is_some_and(|ids| ids.iter().all(is_projectless))
        {
            patterns.push(ORGANIZATION);
        }
        patterns.retain(|pattern| !["*", "**"].contains(pattern));
        Scope(patterns.into_iter().map(String::from).collect())
    }
}
