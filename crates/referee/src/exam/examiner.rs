//! Collects one trial's findings, and decides which duty a lapse falls under.

use super::frames::quote;
use super::{CANDIDATE, Duty, ExitRule, Failure, Findings, add_note};
use crate::desk::{Desk, EXIT_PATIENCE_MS, Lapse};

/// A bot with several threads may answer once or twice more before a message brings it down.
const ANSWERS_UNDER_SUSPICION: u8 = 3;

/// Something that a bot was put through, and what it means if the bot fails then.
#[derive(Clone, Copy, Debug)]
pub struct Suspect {
    pub duty: Duty,
    /// Completes "It dropped its connection, …".
    pub when: &'static str,
    pub cause: &'static str,
}

#[derive(Debug, Default)]
pub struct Examiner {
    findings: Findings,
    over: bool,
    suspect: Option<(Suspect, u8)>,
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

    pub fn suspect(&mut self, suspect: Suspect) {
        self.suspect = Some((suspect, ANSWERS_UNDER_SUSPICION));
    }

    pub fn acquit(&mut self) {
        self.suspect = None;
    }

    pub fn heard_answer(&mut self) {
        self.suspect = self.suspect.and_then(|(suspect, left)| Some((suspect, left.checked_sub(1)?)));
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
    pub fn halt(&mut self, failure: Failure, desk: &Desk) {
        if !self.over {
            self.fail(failure);
            self.findings.cut_short = true;
            self.end(None, desk);
        }
    }

    pub fn end(&mut self, exit: Option<ExitRule>, desk: &Desk) {
        (self.findings.exit, self.findings.mean_answer_ms) = (exit, desk.mean_answer_ms(0));
        self.over = true;
    }

    /// Blames the latest suspect, or else the `usual` one. `first_message` is an example of a valid one.
    pub fn blame(&self, lapse: &Lapse, moment: &str, usual: Suspect, first_message: &str) -> Failure {
        let no_show = |cause: &str| Failure::new(Duty::Handshake, format!("It {lapse}."), cause);
        let Suspect { duty, when, cause } = self.suspect.map_or(usual, |(suspect, _)| suspect);
        let evidence = format!("It {}, {when}.", lapse.told(moment));
        match (lapse, &self.unanswering) {
            (Lapse::Absent { .. }, _) => {
                no_show("It ignores --server and tries another address, or hangs as it starts.")
            }
            (Lapse::Exited, _) => no_show(
                "It fails as it starts, as its output may show, or it does not take --server URL and --name NAME.",
            ),
            (Lapse::Strayed(_), _) => {
                no_show("It changes the URL. Connect to what --server gives, as it is.")
            }
            (Lapse::Mute, _) => no_show(&format!(
                "It waits for the server to speak first, or its send is never carried out. Send {first_message} at once."
            )),
            (Lapse::Refused(_), _) => no_show(&format!("The first frame must be text like {first_message}.")),
            (Lapse::Expelled(_), _) => Failure::new(
                Duty::Answers,
                format!("It {}.", lapse.told(moment)),
                "It sends in a loop of its own, or sends far too much. Send one answer for each message.",
            ),
            (Lapse::Silent { .. }, Some((frame, cause))) => {
                Failure::new(Duty::Answers, format!("{evidence} It sent {frame}"), *cause)
            }
            _ => Failure::new(duty, evidence, cause),
        }
    }

    pub fn into_findings(self, replay: Vec<u8>) -> Findings {
        Findings { replay, ..self.findings }
    }
}
