//! What the turn clock knows of one bot, and when its time runs out.

use super::{Dropout, Limits};

/// On top of the mean, a bot has this many whole timeouts in hand, for its slow spells.
const TIMEOUTS_IN_HAND: f64 = 10.0;

/// One seat's connection, and the answer that it owes.
#[derive(Debug, Default)]
pub struct Bot {
    pub connected: bool,
    pub greeted: bool,
    pub dismissed: bool,
    /// Whether it has reacted to a question yet. Until then it may be planning, for as long as it had to connect.
    pub is_warm: bool,
    pub strayed_to: Option<String>,
    pub dropout: Option<Dropout>,
    pub question: Option<AwaitedAnswer>,
    pub answers: u64,
    pub thought_ms: f64,
}

/// Whether the game waits for a bot's answer.
#[derive(Clone, Copy, Debug)]
pub enum AwaitedAnswer {
    Required { since_ms: f64 },
    Optional { until_ms: f64 },
}

impl Bot {
    pub fn deadline_ms(&self, limits: &Limits) -> Option<f64> {
        match self.question {
            _ if self.dropout.is_some() || self.dismissed => None,
            _ if !self.greeted => Some(limits.connect_ms),
            Some(AwaitedAnswer::Required { since_ms }) => Some(since_ms + self.answer_limit_ms(limits)),
            Some(AwaitedAnswer::Optional { until_ms }) => Some(until_ms),
            None => None,
        }
    }

    pub fn run_out(&mut self, now_ms: f64, limits: &Limits) {
        let allowance_ms = TIMEOUTS_IN_HAND * limits.answer_ms + self.answers as f64 * limits.mean_answer_ms;
        if self.thought_ms > allowance_ms {
            self.dropout.get_or_insert(Dropout::Slow { limit_ms: limits.mean_answer_ms });
        }
        if self.deadline_ms(limits).is_none_or(|deadline_ms| now_ms < deadline_ms) {
            return;
        }
        match self.question {
            _ if !self.greeted && self.connected => self.dropout = Some(Dropout::Mute),
            _ if !self.greeted => {
                let absent = Dropout::Absent { limit_ms: limits.connect_ms };
                self.dropout = Some(self.strayed_to.take().map_or(absent, Dropout::Strayed));
            }
            Some(AwaitedAnswer::Required { .. }) => {
                self.dropout = Some(Dropout::Silent { limit_ms: self.answer_limit_ms(limits) })
            }
            _ => self.question = None,
        }
    }

    /// Its clock starts with its first reaction.
    pub fn warm_up(&mut self, now_ms: f64) {
        if let (Some(AwaitedAnswer::Required { since_ms }), false) = (&mut self.question, self.is_warm) {
            (*since_ms, self.is_warm) = (now_ms, true);
        }
    }

    pub fn is_kept_waiting(&self) -> bool {
        self.greeted && self.question.is_none() && self.dropout.is_none() && !self.dismissed
    }

    fn answer_limit_ms(&self, limits: &Limits) -> f64 {
        if self.is_warm { limits.answer_ms } else { limits.answer_ms.max(limits.connect_ms) }
    }
}
