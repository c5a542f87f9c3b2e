//! A racing host in a scripted run.

use serde_json::{Value, json};

use super::Host;
use crate::race::event::RaceResult;
use crate::race::seconds;
use crate::race::venue::Venue;
use crate::script::{Outcome, Scripted};

impl Scripted for Host {
    const GAME: &str = "race";
    const OUTCOMES: &str = "races";

    /// The clock stands until enough cars are there, so the results do not depend on when their drivers connected.
    fn start_script(&mut self) {
        let game = self.journal.game_mut();
        game.outcomes = Some(Vec::new());
        game.venue.open_at_seeded_tick();
        self.waits_for_quorum = true;
    }

    fn seed(&self) -> u64 {
        self.venue().settings().seed
    }

    fn describe_settings(&self) -> Value {
        let (settings, setup) = (self.venue().settings(), &self.venue().settings().setup);
        let house = Vec::from_iter(setup.field.names().into_iter().cycle().take(setup.house_cars));
        let mut described = json!({
            "track": setup.track.name(), "trackFingerprint": setup.track.fingerprint(), "laps": setup.laps,
            "mode": setup.mode, "car": setup.car.to_json(), "houseCars": house, "sensors": setup.sensor_fields(),
            "rules": settings.rules, "minDrivers": settings.min_drivers, "startDelay": seconds(settings.start_delay),
            "cooldown": seconds(settings.cooldown), "lockstep": self.pace().lockstep,
        });
        setup.add_start_and_ranges(&mut described);
        described
    }

    fn take_outcomes(&mut self) -> Vec<Outcome> {
        self.journal.game_mut().outcomes.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

pub(super) fn outcome(results: &[RaceResult], venue: &Venue) -> Outcome {
    let mut entry = json!({ "results": results });
    if !venue.settings().setup.ranges.is_empty() {
        entry["conditions"] = json!(venue.conditions());
    }
    if let Some(start) = venue.world().start() {
        entry["start"] = json!(start);
    }
    Outcome { entry, source: 0 }
}
