//! The debugger's list of shots. It finds them on the timeline when they are wanted, so a match costs nothing more.

use std::collections::VecDeque;

use botyard_core::replay::{Playback, Timeline};
use botyard_core::tag::round::ShotOutcome;
use botyard_core::tag::venue::TagPlayback;
use botyard_core::tag::{RobotId, TICK_RATE_HZ, Tick, team_of};
use serde::Serialize;
use tsify::Tsify;

use super::Viewpoint;
use botyard_web::debugger::{FeedLine, Moment};
use botyard_web::livery::Livery;

/// How far back from the moment on show the list reaches.
const SPAN_TICKS: u64 = 60 * TICK_RATE_HZ as u64;
const MAX_LISTED: usize = 80;

/// The Shots tab.
#[derive(Serialize, Tsify)]
pub struct ShotsPanel {
    summary: String,
    /// The newest first.
    lines: Vec<FeedLine>,
}

struct Fired {
    /// Counted through all rounds, and within its own.
    tick: u64,
    round_tick: Tick,
    robot: RobotId,
    outcome: ShotOutcome,
}

/// The shots of one timeline within a span of ticks.
#[derive(Default)]
pub struct ShotLog {
    shots: VecDeque<Fired>,
    /// The ticks after the first, up to the second.
    covered: (u64, u64),
}

impl ShotLog {
    /// Makes it hold the shots up to this tick.
    pub fn follow(&mut self, timeline: &Timeline<TagPlayback>, tick: u64) {
        let first = tick.saturating_sub(SPAN_TICKS).max(timeline.first_tick());
        if !(self.covered.0..=self.covered.1).contains(&first) {
            // With room for a person to step back through the ticks.
            let start = first.saturating_sub(SPAN_TICKS / 4).max(timeline.first_tick());
            *self = Self { covered: (start, start), ..Self::default() };
        }
        let from = self.covered.1;
        if tick > from {
            let end = timeline.walk(from, tick, |playback| {
                let (room, round_tick) = (playback.room(), playback.room().contest().round().tick);
                let shots = room.shots().filter(|_| room.ticks() > from);
                self.shots.extend(shots.map(|(robot, outcome)| Fired {
                    tick: room.ticks(),
                    round_tick,
                    robot,
                    outcome,
                }));
            });
            self.covered.1 = end.state.tick();
        }
        self.covered.0 = self.covered.0.max(first.saturating_sub(SPAN_TICKS));
        self.shots.retain(|shot| shot.tick > self.covered.0);
    }

    /// Of the team or the robot whose view is on show, or else of all.
    pub fn panel(&self, tick: u64, viewpoint: Viewpoint, is_branch: bool) -> ShotsPanel {
        let is_shown = |shot: &&Fired| {
            let is_theirs = match viewpoint {
                Viewpoint::Everything => true,
                Viewpoint::Team(team) => team_of(shot.robot) == team,
                Viewpoint::Robot(robot) => shot.robot == robot,
            };
            is_theirs && shot.tick <= tick && shot.tick + SPAN_TICKS > tick
        };
        let shown = || self.shots.iter().rev().filter(is_shown);
        let record = |team: usize| {
            let own = || shown().filter(move |shot| team_of(shot.robot) == team);
            let hits = own().filter(|shot| shot.outcome.is_hit()).count();
            own()
                .next()
                .map(|_| format!("{} hit with {hits} of {}.", ["Blue", "Orange"][team], own().count()))
        };
        let records = Vec::from_iter((0..2).filter_map(record)).join(" ");
        let line = |shot: &Fired| FeedLine {
            topic: if shot.outcome.is_hit() { "hit" } else { "miss" }.into(),
            livery: Some(Livery::of_robot(shot.robot)),
            text: format!("Tick {}. {}.", shot.round_tick, shot.outcome),
            cue: Moment { tick: shot.tick, player: Some(shot.robot as u32), incident: false },
        };
        let span = if is_branch { "the minute before this branch" } else { "the last minute" };
        ShotsPanel {
            summary: if records.is_empty() {
                format!("No shots in {span}.")
            } else {
                format!("In {span}: {records}")
            },
            lines: shown().take(MAX_LISTED).map(line).collect(),
        }
    }
}
