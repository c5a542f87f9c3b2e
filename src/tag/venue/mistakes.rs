//! Which of an agent's mistakes people are told of. An agent repeats a mistake on every tick and for every robot.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const REPORTS_OF_A_KIND: usize = 3;
/// More than the protocol has ways to be wrong, unless an agent's own text gets into the kind.
const MAX_KINDS: usize = 64;

/// What an agent has been reported for in this round, by kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReportedMistakes(BTreeMap<String, BTreeSet<String>>);

impl ReportedMistakes {
    /// The words that report a mistake, unless it has been reported enough.
    pub fn report(&mut self, what: &str) -> Option<String> {
        // Numbers and quotations vary within a kind.
        let kind = String::from_iter(what.split('"').step_by(2)).replace(|c: char| !c.is_alphabetic(), "");
        let kind = if self.0.len() < MAX_KINDS || self.0.contains_key(&kind) { kind } else { String::new() };
        let reported = self.0.entry(kind).or_default();
        if reported.len() > REPORTS_OF_A_KIND || !reported.insert(what.into()) {
            return None;
        }
        let is_last = reported.len() > REPORTS_OF_A_KIND;
        Some(format!(
            "{what}{}",
            if is_last { " (no more of this kind are listed in this round)" } else { "" }
        ))
    }
}
