//! A laser tag host in a scripted run.

use serde_json::{Value, json};

use super::Host;
use crate::script::{Outcome, Scripted};
use crate::tag::house::Level;
use crate::tag::venue::Ending;
use crate::tag::wire;

impl Scripted for Host {
    const GAME: &str = "tag";
    const OUTCOMES: &str = "matches";

    fn start_script(&mut self) {
        self.journal.game_mut().outcomes = Some(Vec::new());
    }

    fn seed(&self) -> u64 {
        self.venue().settings().seed
    }

    fn describe_settings(&self) -> Value {
        let settings = self.venue().settings();
        let mut fields =
            json!({ "map": settings.maps[0].id(), "house": settings.house, "config": settings.config });
        if settings.house_level != Level::House {
            fields["houseTeam"] = settings.house_level.name().into();
        }
        fields
    }

    fn take_outcomes(&mut self) -> Vec<Outcome> {
        self.journal.game_mut().outcomes.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// An aborted match has the score at which it stood.
pub(super) fn outcome(Ending { room, map, names, tally, abort }: Ending) -> Outcome {
    Outcome {
        entry: json!({ "map": map, "result": wire::match_result(&names, &tally), "aborted": abort }),
        source: room,
    }
}
