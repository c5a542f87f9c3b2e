//! One bot's standing at the desk, and its clock.

use super::{Lapse, Limits};

/// On top of the mean, a bot has this many whole timeouts in hand, for its slow start.
const TIMEOUTS_IN_HAND: f64 = 10.0;

#[derive(Debug, Default)]
pub struct Bot {
    pub connected: bool,
    pub greeted: bool,
    pub dismissed: bool,
    pub strayed_to: Option<String>,
    pub lapse: Option<Lapse>,
    pub question: Option<Question>,
    pub answers: u64,
    pub thought_ms: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Question {
    Required { since_ms: f64 },
    Optional { until_ms: f64 },
}

impl Bot {
    pub fn deadline_ms(&self, limits: &Limits) -> Option<f64> {
        match self.question {
            _ if self.lapse.is_some() || self.dismissed => None,
            _ if !self.greeted => Some(limits.connect_ms),
            Some(Question::Required { since_ms }) => Some(since_ms + limits.answer_ms),
            Some(Question::Optional { until_ms }) => Some(until_ms),
            None => None,
        }
    }

    pub fn run_out(&mut self, now_ms: f64, limits: &Limits) {
        let allowance_ms = TIMEOUTS_IN_HAND * limits.answer_ms + self.answers as f64 * limits.mean_answer_ms;
        if self.thought_ms > allowance_ms {
            self.lapse.get_or_insert(Lapse::Slow { limit_ms: limits.mean_answer_ms });
        }
        if self.deadline_ms(limits).is_none_or(|deadline_ms| now_ms < deadline_ms) {
            return;
        }
        match self.question {
            _ if !self.greeted && self.connected => self.lapse = Some(Lapse::Mute),
            _ if !self.greeted => {
                let absent = Lapse::Absent { limit_ms: limits.connect_ms };
                self.lapse = Some(self.strayed_to.take().map_or(absent, Lapse::Strayed));
            }
            Some(Question::Required { .. }) => {
                self.lapse = Some(Lapse::Silent { limit_ms: limits.answer_ms })
            }
            _ => self.question = None,
        }
    }
}
