//! One car's whole state in the world.

use serde::{Deserialize, Serialize};

use super::{LapTimer, LineCrossing, Penalties, overlap};
use crate::race::car::{Body, Controls};
use crate::race::event::{Event, Offence};
use crate::race::settings::Rules;
use crate::race::track::{Place, Slot, Solid, Track};
use crate::race::{CarId, Tick, seconds};

/// Which rules apply to a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// Solid and timed, with no penalties.
    Practice,
    /// Solid and timed, with penalties.
    Racing,
    /// Practising as a ghost among a race whose start it missed.
    Late,
    /// A ghost whose laps are not timed.
    CoolDown,
    /// Black-flagged: as in the cool-down.
    Disqualified,
}

/// A car's body, its place on the track, its laps and its penalties.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Car {
    pub id: CarId,
    pub body: Body,
    pub place: Place,
    pub status: Status,
    /// The inputs of the last step.
    pub applied: Controls,
    pub laps: LapTimer,
    /// Set in the tick in which the car reached the line from a new lap or from the grid.
    pub crossing: Option<LineCrossing>,
    pub penalties: Penalties,
    /// Contact episodes while racing, at fault or not.
    pub collisions: u32,
    pub ghosted: bool,
    pub stalled: bool,
    pub(super) register: Controls,
    pub(super) before_step: (Body, Place),
    pub(super) touched_wall_at: Option<Tick>,
    pub(super) slow_ticks: Tick,
    pub(super) absent: bool,
}

impl Car {
    pub(super) fn new(id: CarId, Slot { body, place }: Slot, status: Status, tick: Tick) -> Self {
        Self {
            id,
            body,
            place,
            status,
            applied: Controls::default(),
            laps: if place.s == 0.0 { LapTimer::on_the_line(tick) } else { LapTimer::default() },
            crossing: None,
            penalties: Penalties::default(),
            collisions: 0,
            // Until it is known to be clear of the others.
            ghosted: true,
            stalled: false,
            register: Controls::default(),
            before_step: (body, place),
            touched_wall_at: None,
            slow_ticks: 0,
            absent: false,
        }
    }

    /// Metres along the road since the start of lap 1; negative on the grid.
    pub fn distance(&self, track: &Track) -> f64 {
        f64::from(self.laps.position()) * track.length() + self.place.s
    }

    /// What the rays of another car can meet, unless it is a ghost.
    pub fn solid(&self) -> Option<Solid> {
        (!self.ghosted).then(|| Solid { outline: (&self.body).into(), place: self.place })
    }

    /// The inputs of the next step.
    pub fn register(&self) -> Controls {
        self.register
    }

    pub fn is_absent(&self) -> bool {
        self.absent
    }

    pub(super) fn set_status(&mut self, status: Status) {
        self.status = status;
        if status != Status::Racing {
            self.penalties.forgive();
        }
    }

    pub(super) fn overlaps(&self, other: &Slot, track: &Track) -> bool {
        overlap::overlap(&self.body, &other.body)
            && track.same_level((self.body.pos, self.place), (other.body.pos, other.place))
    }

    /// Whether wall contact in this tick would belong to an earlier excursion.
    pub(super) fn in_excursion(&self, tick: Tick, rules: &Rules) -> bool {
        self.touched_wall_at.is_some_and(|touched| tick - touched <= rules.excursion_clear_ticks)
    }

    /// Marks the lap in progress with what this tick did to it.
    pub(super) fn judge_lap(&mut self, tick: Tick, rules: &Rules) {
        match self.status {
            Status::Racing if self.in_excursion(tick, rules) => self.laps.void(),
            Status::CoolDown | Status::Disqualified => self.laps.void(),
            _ if self.touched_wall_at == Some(tick) => self.laps.blemish(),
            _ => {}
        }
    }

    /// Only a racing car can be penalised.
    pub(super) fn penalise(&mut self, reason: Offence, rules: &Rules, events: &mut Vec<Event>) {
        if self.status != Status::Racing {
            return;
        }
        let seconds = seconds(self.penalties.issue(reason));
        events.push(Event::Penalty { car_id: self.id, seconds, reason });
        if self.penalties.earn_black_flag(rules) {
            self.status = Status::Disqualified;
            events.push(Event::BlackFlag { car_id: self.id });
        }
    }
}
