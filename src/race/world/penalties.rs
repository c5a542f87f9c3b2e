//! Penalties, the speed cap at which they are served, and the black flag.

use serde::{Deserialize, Serialize};

use crate::race::car::CAR;
use crate::race::event::Offence;
use crate::race::settings::Rules;
use crate::race::{TICK_RATE_HZ, Tick};

/// In m/s.
pub const PENALTY_SPEED_CAP: f64 = 15.0;
const CONTACT_PENALTY: Tick = 5 * TICK_RATE_HZ;
const OFF_TRACK_PENALTY: Tick = 3 * TICK_RATE_HZ;

/// The penalty time that one car has been given, and what it still owes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Penalties {
    /// Ticks still to serve.
    pub owed: Tick,
    /// Ticks issued in this race.
    pub issued: Tick,
    contacts: u32,
    slowed_at: Option<Tick>,
}

impl Penalties {
    pub fn serving(&self) -> bool {
        self.owed > 0
    }

    /// Returns the ticks that the offence costs.
    pub(super) fn issue(&mut self, offence: Offence) -> Tick {
        let ticks = match offence {
            Offence::Contact => CONTACT_PENALTY,
            Offence::OffTrack => OFF_TRACK_PENALTY,
        };
        self.owed += ticks;
        self.issued += ticks;
        self.contacts += u32::from(offence == Offence::Contact);
        ticks
    }

    pub(super) fn earn_black_flag(&self, rules: &Rules) -> bool {
        self.contacts >= rules.black_flag_contacts
    }

    pub(super) fn top_speed(&self) -> f64 {
        if self.serving() { PENALTY_SPEED_CAP } else { CAR.v_max }
    }

    /// Returns the top speed of the step that pays.
    pub(super) fn pay_one_tick(&mut self) -> f64 {
        let top_speed = self.top_speed();
        self.owed = self.owed.saturating_sub(1);
        top_speed
    }

    pub(super) fn impose_cap(&mut self, speed: &mut f64, tick: Tick) {
        if *speed > self.top_speed() {
            *speed = self.top_speed();
            self.slowed_at = Some(tick);
        }
    }

    /// The cap stops a car faster than any brake, so for a moment nobody can be blamed for hitting it.
    pub(super) fn just_slowed(&self, tick: Tick, rules: &Rules) -> bool {
        self.slowed_at.is_some_and(|slowed| tick - slowed <= rules.cap_grace_ticks)
    }

    pub(super) fn forgive(&mut self) {
        self.owed = 0;
    }
}
