//! The zones objective: who holds each zone, what that scores, and when it decides a round.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::map::MAX_ZONES;
use super::round::{Round, Verdict, WinReason};
use super::{Arena, Team};

/// How the zones of one round stand. Both teams are told all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Zones {
    holders: [Option<Team>; MAX_ZONES],
    count: usize,
    /// By slot: one for each zone that the team has held after each tick.
    pub score: [u32; 2],
    /// Whether the score has decided the round.
    pub decided: bool,
}

impl Zones {
    pub(super) fn new(arena: &Arena) -> Self {
        Self { count: arena.map.zones().len(), ..Self::default() }
    }

    /// In the order of the map's zones. One that is empty has no holder, and nor has one with both teams in it.
    pub fn holders(&self) -> &[Option<Team>] {
        &self.holders[..self.count]
    }

    pub fn held_by(&self, team: Team) -> usize {
        self.holders().iter().filter(|holder| **holder == Some(team)).count()
    }

    /// After a tick's shots, so that a robot holds nothing on the tick that it dies.
    pub(super) fn count_tick(&mut self, arena: &Arena, round: &Round) {
        for (holder, zone) in self.holders.iter_mut().zip(arena.map.zones()) {
            let is_in =
                |team| round.team(team).iter().any(|robot| robot.alive() && zone.contains(robot.cell()));
            *holder = (is_in(0) != is_in(1)).then(|| usize::from(is_in(1)));
            holder.iter().for_each(|&team| self.score[team] += 1);
        }
    }

    /// A team that alone has robots left wins. Otherwise the score comes before the specification's verdict, which is
    /// `usual`. A tie at the target plays on.
    pub(super) fn judge(&mut self, arena: &Arena, usual: Option<Verdict>) -> Option<Verdict> {
        let has_eliminated = matches!(usual, Some(Verdict { winner: Some(_), ground: WinReason::WipeOut }));
        let is_due = usual.is_some() || self.score.iter().any(|&score| score >= arena.config.zone_target());
        let leader = match self.score[0].cmp(&self.score[1]) {
            Ordering::Equal => return usual,
            order => usize::from(order.is_lt()),
        };
        self.decided = is_due && !has_eliminated;
        self.decided.then_some(Verdict { winner: Some(leader), ground: WinReason::Survivors }).or(usual)
    }
}
