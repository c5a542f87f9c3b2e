//! What the wire inspector says about a `control`. The protocol passes over all of it in silence.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::console::{Note, Verdict};
use crate::json::standardise;
use crate::link::ConnId;
use crate::race::Tick;
use crate::race::car::Controls;
use crate::race::event::Phase;
use crate::race::venue::Venue;

const FIELDS: [&str; 5] = ["type", "tick", "throttle", "brake", "steer"];
const MAX_QUOTED_CHARS: usize = 40;

/// Call it before the venue takes the control.
pub fn control_notes(
    frame: &str,
    controls: Controls,
    echo: Option<Tick>,
    conn: ConnId,
    venue: &Venue,
) -> Vec<Note> {
    let ranges = [
        ("throttle", controls.throttle, 0.0),
        ("brake", controls.brake, 0.0),
        ("steer", controls.steer, -1.0),
    ];
    let clamped = ranges.into_iter().filter_map(|(field, value, low)| Note::on_range(field, value, low));
    let ignored = |why| Note::new(Verdict::Ignored, why);
    let mut notes = Vec::from_iter(clamped.chain(slips(frame).into_iter().map(ignored)));
    let (tick, Some(seat)) = (venue.tick(), venue.seats().iter().find(|seat| seat.conn() == Some(conn)))
    else {
        return Vec::new();
    };
    notes.extend(match echo {
        None => {
            Some(ignored("no whole number in tick, so latency is not measured and lockstep waits on".into()))
        }
        Some(echo) if echo > tick => {
            Some(ignored(format!("the echo of tick {echo}: the game is at tick {tick}")))
        }
        Some(echo) if echo < tick => {
            let why =
                format!("it answers tick {echo} but came after tick {tick}: latency {}", tick + 1 - echo);
            Some(Note::new(Verdict::Late, why))
        }
        _ if venue.awaited().all(|awaited| awaited != conn) => {
            Some(ignored("an earlier control for the same tick, which this one replaces".into()))
        }
        _ => None,
    });
    if seat.lab().delay_ms + seat.lab().jitter_ms > 0 {
        notes.push(Note::new(Verdict::Late, "the latency lab holds it back"));
    }
    if venue.phase() == Phase::Countdown && controls.throttle > 0.0 {
        notes.push(ignored("throttle in the countdown, which holds every car until the green flag".into()));
    }
    notes
}

/// Fields that no author means: unknown ones, and numbers that are none.
fn slips(frame: &str) -> Vec<String> {
    let json = standardise(frame, "null").unwrap_or_default();
    let fields: BTreeMap<&str, &RawValue> = serde_json::from_str(&json).unwrap_or_default();
    let slip = |(key, value): (&str, &RawValue)| {
        if !FIELDS.contains(&key) {
            let key: String = key.chars().take(MAX_QUOTED_CHARS).collect();
            return Some(format!("the field {key:?}: a control has {}", FIELDS[1..].join(", ")));
        }
        (key != "tick" && value.get() == "null").then(|| format!("{key} is NaN or null, so it counts as 0"))
    };
    fields.into_iter().filter_map(slip).collect()
}
