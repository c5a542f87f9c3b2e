//! The marks of a whole exam, and which trials are still worth running.

use serde::Serialize;

use super::{Duty, Exam, Failure, Findings, Trial, add_note};
use crate::turn_clock::{Exit, Limits};

/// What an exam has found so far, for each duty.
pub struct Marks {
    exam: &'static Exam,
    /// Each duty's first failure, and its trial.
    failures: [Option<(Failure, &'static str)>; 6],
    untested: [bool; 6],
    notes: Vec<String>,
    trials_run: usize,
    halted: bool,
}

/// Whether a bot does its duty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    /// Another duty's failure was in the way.
    Untested,
}

/// One duty's line in the report.
#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    /// From 1.
    pub duty: usize,
    pub title: &'static str,
    pub verdict: Verdict,
    /// This and the next two are of a failure.
    pub trial: Option<&'static str>,
    pub evidence: Option<String>,
    pub cause: Option<String>,
}

impl Marks {
    pub fn new(exam: &'static Exam) -> Self {
        let (failures, untested, notes, trials_run, halted) = Default::default();
        Self { exam, failures, untested, notes, trials_run, halted }
    }

    pub fn has_failed(&self, duty: Duty) -> bool {
        self.failures[duty as usize].is_some()
    }

    /// Whether a trial could still change a mark. If not, it counts as left out.
    pub fn wants(&mut self, trial: &Trial) -> bool {
        let wanted = !self.halted && trial.duties.iter().any(|&duty| !self.has_failed(duty));
        trial.duties.iter().for_each(|&duty| self.untested[duty as usize] |= !wanted);
        wanted
    }

    /// Tells whether the trial has given a duty its first failure.
    pub fn enter(&mut self, trial: &Trial, findings: Findings, exit: &Exit) -> bool {
        let Findings { mut failures, notes, cut_short, exit: rule, mean_answer_ms, .. } = findings;
        failures.extend(rule.and_then(|rule| match exit {
            Exit::Clean => None,
            Exit::Failed(_) => rule.if_failed,
            Exit::Lingered => rule.if_lingered,
        }));
        let ending = match exit {
            Exit::Failed(how) => format!("\nIt ended with {how}."),
            Exit::Clean if cut_short => "\nIt ended with exit code 0.".into(),
            _ => String::new(),
        };
        failures.retain(|failure| !self.has_failed(failure.duty));
        for mut failure in failures.iter().cloned() {
            failure.evidence += &ending;
            self.failures[failure.duty as usize].get_or_insert((failure, trial.name));
        }
        // The handshake comes before anything that could cut a trial short.
        let unproven = trial.duties.iter().filter(|&&duty| cut_short && duty != Duty::Handshake);
        unproven.for_each(|&duty| self.untested[duty as usize] = true);
        if self.trials_run == 0 {
            self.halted = cut_short;
            self.notes.extend(self.note_on_speed(mean_answer_ms).filter(|_| !cut_short));
        }
        self.trials_run += 1;
        notes.into_iter().for_each(|note| add_note(&mut self.notes, note));
        !failures.is_empty()
    }

    pub fn marks(&self) -> [Mark; 6] {
        std::array::from_fn(|index| {
            let failure = self.failures[index].as_ref();
            let verdict = match failure {
                Some(_) => Verdict::Fail,
                None if self.untested[index] => Verdict::Untested,
                None => Verdict::Pass,
            };
            Mark {
                duty: index + 1,
                title: self.exam.duties[index],
                verdict,
                trial: failure.map(|(_, trial)| *trial),
                evidence: failure.map(|(failure, _)| failure.evidence.clone()),
                cause: failure.map(|(failure, _)| failure.cause.clone()),
            }
        })
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn passed(&self) -> bool {
        self.marks().iter().all(|mark| mark.verdict == Verdict::Pass)
    }

    fn note_on_speed(&self, mean_ms: f64) -> Option<String> {
        let limit_ms = Limits::default().mean_answer_ms;
        let consequence = match self.exam.real_time_ms {
            _ if mean_ms > limit_ms => {
                format!("A tournament allows {limit_ms} ms, unless its file says more")
            }
            Some(tick_ms) if mean_ms > tick_ms => {
                format!("In real time a tick is {tick_ms} ms, so it will lag")
            }
            _ => return None,
        };
        Some(format!("It takes {mean_ms:.0} ms for an answer, on average. {consequence}."))
    }
}
