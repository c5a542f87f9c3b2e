//! What a laser tag lesson asks of one team, and how far the team has got with it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::config::Objective;
use super::round::{FULL_HEALTH, Round};
use super::shop::Item;
use super::venue::{Room, Wait};
use super::{TEAM_SIZE, TICK_RATE_HZ, Team, team_of};
use crate::json::check_range;
use crate::lesson::{Aim, Grade, TimeLimit};
use crate::math::Vec2;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Goal {
    within_seconds: TimeLimit,
    kills: Option<usize>,
    reach: Option<Reach>,
    smoke: bool,
    unhurt: bool,
    zone_score: Option<u32>,
    win: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Reach {
    at: Vec2,
    radius: f64,
    robots: usize,
}

/// Follows one team through a lesson.
#[derive(Debug)]
pub struct GoalTracker {
    goal: Goal,
    team: Team,
    has_smoked: bool,
}

impl Goal {
    pub const KEYS: &[&str] =
        &["withinSeconds", "kills", "reach", "at", "radius", "robots", "smoke", "unhurt", "zoneScore", "win"];

    pub fn check(&self, objective: Objective) -> Result<(), String> {
        self.within_seconds.check()?;
        if self.zone_score.is_some() && objective != Objective::Zones {
            return Err(r#"goal.zoneScore needs "objective": "zones""#.into());
        }
        check_range("goal.zoneScore", self.zone_score.unwrap_or(1).into(), 1.0, 1e8)?;
        check_range("goal.kills", self.kills.unwrap_or(1) as f64, 1.0, TEAM_SIZE as f64)?;
        match self.reach {
            Some(Reach { radius, robots, .. }) => {
                check_range("goal.reach.radius", radius, 0.1, 48.0)?;
                check_range("goal.reach.robots", robots as f64, 1.0, TEAM_SIZE as f64)
            }
            None if self.kills.is_none() && self.zone_score.is_none() && !self.smoke && !self.win => {
                Err("goal needs kills, reach, smoke, zoneScore or win".into())
            }
            None => Ok(()),
        }
    }

    /// The place to reach, as shapes of a `draw` message.
    pub fn marks(&self) -> Vec<Value> {
        let Some(Reach { at, radius, .. }) = self.reach else { return Vec::new() };
        vec![json!({"kind": "circle", "at": at, "radius": radius, "color": "#3ddc97"})]
    }
}

impl GoalTracker {
    pub(super) fn new(goal: Goal, team: Team) -> Self {
        Self { goal, team, has_smoked: false }
    }

    /// After each tick.
    pub fn grade(&mut self, room: &Room) -> Grade {
        let round = room.contest().round();
        let aims = [
            self.smoke(round),
            self.kills(round),
            self.reach(round),
            self.zone_score(room),
            self.win(room),
            self.unhurt(round),
        ];
        let elapsed_s = room.ticks() as f64 / f64::from(TICK_RATE_HZ);
        self.goal.within_seconds.grade(
            aims.into_iter().flatten().collect(),
            elapsed_s,
            room.wait() == Wait::Ended,
        )
    }

    fn smoke(&mut self, round: &Round) -> Option<Aim> {
        self.has_smoked |= round.props_of(Item::Smoke).any(|(owner, _)| team_of(owner) == self.team);
        self.goal.smoke.then(|| Aim::task("Put out smoke".into(), String::new(), self.has_smoked))
    }

    fn kills(&self, round: &Round) -> Option<Aim> {
        let (wanted, out) =
            (self.goal.kills?, round.team(1 - self.team).iter().filter(|foe| !foe.alive()).count());
        let text = if wanted == 1 { "Take out a foe".into() } else { format!("Take out {wanted} foes") };
        Some(Aim::task(text, format!("{out} of {wanted}"), out >= wanted))
    }

    fn reach(&self, round: &Round) -> Option<Aim> {
        let Reach { at, radius, robots } = self.goal.reach?;
        let living = round.team(self.team).iter().filter(|robot| robot.alive());
        let there = living.filter(|robot| robot.pos().distance(at) <= radius).count();
        let who = if robots == 1 { "a robot".into() } else { format!("{robots} robots") };
        Some(Aim::task(
            format!("Bring {who} into the green ring"),
            format!("{there} of {robots}"),
            there >= robots,
        ))
    }

    fn zone_score(&self, room: &Room) -> Option<Aim> {
        let (wanted, score) = (self.goal.zone_score?, room.contest().zones()?.score[self.team]);
        Some(Aim::task(format!("Score {wanted} in zones"), format!("{score} of {wanted}"), score >= wanted))
    }

    fn win(&self, room: &Room) -> Option<Aim> {
        let (contest, team) = (room.contest(), self.team);
        let has_won = contest.tally().round_wins[team] > 0;
        let progress = contest.zones().map(|zones| match zones.score {
            _ if has_won && !zones.decided => "by elimination".into(),
            score => format!("{} to {}", score[team], score[1 - team]),
        });
        self.goal.win.then(|| Aim::task("Win the round".into(), progress.unwrap_or_default(), has_won))
    }

    fn unhurt(&self, round: &Round) -> Option<Aim> {
        let hurt = round.team(self.team).iter().find(|robot| robot.health < FULL_HEALTH);
        let progress = hurt.map(|robot| format!("robot {} was hit", robot.id)).unwrap_or_default();
        self.goal.unhurt.then(|| Aim::rule("Take no hit".into(), progress, hurt.is_some()))
    }
}
