//! A match: its rounds, the buying between them, the money and the score.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::config::Objective;
use super::round::{Commands, Round, Verdict};
use super::sensors::{Scanner, Sensors, SharedViews};
use super::shop::{Item, KILL_REWARD, Order, ROUND_REWARD, WIN_REWARD};
use super::zones::Zones;
use super::{Arena, ROBOTS, Team, robots_of, team_of};

/// What a match is doing now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Buying,
    Playing,
    Over,
}

/// The teams' money and score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub money: [u32; 2],
    pub round_wins: [u32; 2],
    pub round_draws: u32,
    /// Of the last round that ended.
    pub verdict: Option<Verdict>,
}

impl Tally {
    pub fn score(&self) -> [u32; 2] {
        self.round_wins.map(|wins| 2 * wins + self.round_draws)
    }

    /// Also the index of the round in play.
    pub fn rounds_played(&self) -> u32 {
        self.round_wins[0] + self.round_wins[1] + self.round_draws
    }
}

/// One match's arena, its current round and its score.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contest {
    arena: Arc<Arena>,
    phase: Phase,
    tally: Tally,
    round: Round,
    zones: Option<Zones>,
    /// For the next round.
    bought: [Option<Item>; ROBOTS],
    #[serde(skip)]
    scanner: Box<Scanner>,
}

impl Contest {
    /// At the first buy phase.
    pub fn new(arena: Arc<Arena>) -> Self {
        let tally = Tally { money: [arena.config.starting_money; 2], ..Tally::default() };
        let (bought, scanner) = Default::default();
        let zones = (arena.config.objective == Objective::Zones).then(|| Zones::new(&arena));
        Self { round: Round::new(&arena, bought), zones, arena, phase: Phase::Buying, tally, bought, scanner }
    }

    /// Makes the sensors cheaper where many matches run. Every match that shares the `views` must be on the same map.
    pub fn share_views(&mut self, views: SharedViews) {
        self.scanner.shared = Some(views);
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.arena
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The round in play, or else the last one as it ended.
    pub fn round(&self) -> &Round {
        &self.round
    }

    /// Of that round, if zones are the objective.
    pub fn zones(&self) -> Option<&Zones> {
        self.zones.as_ref()
    }

    /// The items that the next round starts with.
    pub fn bought(&self) -> [Option<Item>; ROBOTS] {
        self.bought
    }

    pub fn sensors(&mut self, team: Team) -> Sensors {
        self.scanner.read(&self.arena, &self.round, team, self.tally.money[team])
    }

    /// An order that fails costs nothing.
    pub fn buy(&mut self, team: Team, Order { robot, item }: Order) -> Result<(), &'static str> {
        if self.phase != Phase::Buying {
            return Err("this is no buy phase");
        } else if !robots_of(team).contains(&robot) {
            return Err("that robot is not on this team");
        } else if self.bought[robot].is_some() {
            return Err("that robot already has an item");
        }
        self.tally.money[team] =
            self.tally.money[team].checked_sub(item.cost()).ok_or("there is too little money")?;
        self.bought[robot] = Some(item);
        Ok(())
    }

    /// Ends the buy phase, if this is one.
    pub fn start_round(&mut self) {
        if self.phase == Phase::Buying {
            (self.round, self.phase) =
                (Round::new(&self.arena, std::mem::take(&mut self.bought)), Phase::Playing);
            self.zones = self.zones.map(|_| Zones::new(&self.arena));
        }
    }

    /// One tick, if a round is in play. Returns the verdict if that ended it.
    pub fn step(&mut self, commands: &Commands) -> Option<Verdict> {
        if self.phase != Phase::Playing {
            return None;
        }
        self.round.step(&self.arena, commands);
        self.round.fallen().for_each(|victim| self.tally.money[1 - team_of(victim)] += KILL_REWARD);
        let mut verdict = self.round.verdict(&self.arena);
        if let Some(zones) = &mut self.zones {
            zones.count_tick(&self.arena, &self.round);
            verdict = zones.judge(&self.arena, verdict);
        }
        verdict.inspect(|&verdict| self.settle(verdict))
    }

    fn settle(&mut self, verdict: Verdict) {
        let tally = &mut self.tally;
        match verdict.winner {
            Some(team) => tally.round_wins[team] += 1,
            None => tally.round_draws += 1,
        }
        for (team, money) in tally.money.iter_mut().enumerate() {
            *money += if verdict.winner == Some(team) { WIN_REWARD } else { ROUND_REWARD };
        }
        tally.verdict = Some(verdict);
        self.phase = if tally.rounds_played() < self.arena.config.rounds_per_match {
            Phase::Buying
        } else {
            Phase::Over
        };
    }
}
