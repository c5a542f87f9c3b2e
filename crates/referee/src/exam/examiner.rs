//! Collects one trial's findings, and decides which duty a dropout falls under.

use super::frames::quote;
use super::{CANDIDATE, Duty, ExitRule, Failure, Findings, add_note};
use crate::turn_clock::{Dropout, EXIT_PATIENCE_MS, TurnClock};

/// A bot with several threads may answer once or twice more before a message brings it down.
const ANSWERS_TO_CLEAR_A_CAUSE: u8 = 3;

/// Something that a bot was put through, and what it means if the bot fails then.
#[derive(Clone, Copy, Debug)]
pub struct LikelyCause {
    pub duty: Duty,
    /// Completes "It dropped its connection, …".
    pub when: &'static str,
    pub cause: &'static str,
}

/// The findings of a trial that is still running.
#[derive(Debug, Default)]
pub struct Examiner {
    findings: Findings,
    over: bool,
    likely: Option<(LikelyCause, u8)>,
    /// The last frame since the last answer, and why it is none.
    unanswering: Option<(String, &'static str)>,
}

impl Examiner {
    pub fn is_over(&self) -> bool {
        self.over
    }

    pub fn exit_patience_ms(&self) -> f64 {
        self.findings.exit.as_ref().map_or(EXIT_PATIENCE_MS, |rule| rule.patience_ms)
    }

    pub fn note_cause(&mut self, likely: LikelyCause) {
        self.likely = Some((likely, ANSWERS_TO_CLEAR_A_CAUSE));
    }

    pub fn forget_cause(&mut self) {
        self.likely = None;
    }

    pub fn heard_answer(&mut self) {
        self.likely = self.likely.and_then(|(likely, left)| Some((likely, left.checked_sub(1)?)));
        self.unanswering = None;
    }

    /// A frame that might have been meant as the answer.
    pub fn heard_other(&mut self, frame: Option<&str>, cause: &'static str) {
        self.unanswering = Some((quote(frame), cause));
    }

    pub fn heard_name(&mut self, name: Option<String>) {
        if name.as_deref() != Some(CANDIDATE) {
            self.note("It does not use the name that --name gives it.".into());
        }
    }

    pub fn note(&mut self, note: String) {
        add_note(&mut self.findings.notes, note);
    }

    pub fn fail(&mut self, failure: Failure) {
        self.findings.failures.push(failure);
    }

    /// For a failure after which the trial cannot show anything more.
    pub fn halt(&mut self, failure: Failure, clock: &TurnClock) {
        if !self.over {
            self.fail(failure);
            self.findings.cut_short = true;
            self.end(None, clock);
        }
    }

    pub fn end(&mut self, exit: Option<ExitRule>, clock: &TurnClock) {
        (self.findings.exit, self.findings.mean_answer_ms) = (exit, clock.mean_answer_ms(0));
        self.over = true;
    }

    /// Blames the latest likely cause, or else the `usual` one. `first_message` is an example of a valid one.
    pub fn blame(&self, dropout: &Dropout, moment: &str, usual: LikelyCause, first_message: &str) -> Failure {
        let no_show = |cause: &str| Failure::new(Duty::Handshake, format!("It {dropout}."), cause);
        let LikelyCause { duty, when, cause } = self.likely.map_or(usual, |(likely, _)| likely);
        let evidence = format!("It {}, {when}.", dropout.told(moment));
        match (dropout, &self.unanswering) {
            (Dropout::Absent { .. }, _) => {
                no_show("It ignores --server and tries another address, or hangs as it starts.")
            }
            (Dropout::Exited, _) => no_show(
                "It fails as it starts, as its output may show, or it does not take --server URL and --name NAME.",
            ),
            (Dropout::Strayed(_), _) => {
                no_show("It changes the URL. Connect to what --server gives, as it is.")
            }
            (Dropout::Mute, _) => no_show(&format!(
                "It waits for the server to speak first, or its send is never carried out. Send {first_message} at once."
            )),
            (Dropout::Refused(_), _) => {
                no_show(&format!("The first frame must be text like {first_message}."))
            }
            (Dropout::Expelled(_), _) => Failure::new(
                Duty::Answers,
                format!("It {}.", dropout.told(moment)),
                "It sends in a loop of its own, or sends far too much. Send one answer for each message.",
            ),
            (Dropout::Silent { .. }, Some((frame, cause))) => {
                Failure::new(Duty::Answers, format!("{evidence} It sent {frame}"), *cause)
            }
            _ => Failure::new(duty, evidence, cause),
        }
    }

    pub fn into_findings(self, replay: Vec<u8>) -> Findings {
        Findings { replay, ..self.findings }
    }
}
