//! A racing task: some laps alone, against the clock.

use std::sync::Arc;

use botyard_core::race::event::{Event, Obstacle};
use botyard_core::race::line::RacingLine;
use botyard_core::race::seconds;
use botyard_core::race::settings::Settings;
use maud::Markup;
use serde_json::{Value, json};

use super::conditions::Conditions;
use super::heat::Heat;
use super::losses::{self, Progress};
use super::seats::car_of;
use crate::handins::Code;
use crate::html::count;
use crate::marking::{Attempt, BOT_NAME, Task, Verdict, share_between, student_with};
use crate::pattern;
use crate::schedule::Participant;
use crate::seating::Player;
use crate::tournament::{Files, Mistake, Placing, Section, TournamentGame, read_decimal};
use crate::turn_clock::RefereedGame;

const MAX_SECONDS: f64 = 3600.0;

pub struct TimedLaps {
    settings: Settings,
    venue_terms: Value,
    line: RacingLine,
    /// In seconds from the green flag.
    full_at: f64,
    zero_at: f64,
}

impl TimedLaps {
    pub fn read(section: &mut Section, files: &dyn Files) -> Result<Self, Mistake> {
        let Conditions { mut settings, venue_terms } = Conditions::read(section, files, 1)?;
        let track = section.text("track", |name| files.track(name).map(Arc::new))?;
        settings.setup.track = track.unwrap_or(settings.setup.track);
        let line = RacingLine::find(&settings.setup.track, &settings.setup.car);
        let ideal = line.lap_time() * f64::from(settings.setup.laps);
        let full_at = section.json("full_at", |given| read_time("full_at", given, ideal))?;
        let zero_at = section.json("zero_at", |given| read_time("zero_at", given, ideal))?;
        section.finish("")?;
        let (Some(full_at), Some(zero_at)) = (full_at, zero_at) else {
            let what = r#"this task needs a lesson, or full_at and zero_at: seconds, or multiples of the ideal such as "1.2x""#;
            return Err(section.mistake_at("track", what));
        };
        if zero_at <= full_at {
            return Err(section
                .mistake_at("zero_at", format!("zero_at must be later than full_at, which is {full_at} s")));
        }
        Ok(Self { settings, venue_terms, line, full_at, zero_at })
    }
}

fn read_time(key: &str, given: &Value, ideal: f64) -> Result<f64, String> {
    let typed = |text: &str| {
        let found =
            pattern!(r"(?i)^\s*([\d.,]+)\s*(?:(s)|[x×*]|(?:[x×*]\s*)?ideal(?: lap)?)\s*$").captures(text)?;
        Some(read_decimal(&found[1].into())? * if found.get(2).is_some() { 1.0 } else { ideal })
    };
    let time = read_decimal(given).or_else(|| typed(given.as_str()?));
    match time.map(|time| (time * 100.0).round() / 100.0) {
        Some(time) if time > MAX_SECONDS => {
            Err(format!("{key} is {time:.0} s, and can be {MAX_SECONDS} s at most"))
        }
        // This catches a multiple that lacks its x.
        Some(time) if time >= ideal / 4.0 => Ok(time),
        _ => Err(format!(
            r#"{key} must be seconds, where the ideal is {ideal:.1}, or a multiple of that such as "1.2x""#
        )),
    }
}

impl Task for TimedLaps {
    fn name(&self) -> String {
        let setup = &self.settings.setup;
        let car =
            if setup.car.is_kinematic() { String::new() } else { format!(", {}", setup.car.describe()) };
        format!("{} of {}{car}", count(setup.laps as usize, "lap"), setup.track.name())
    }

    fn scoring(&self) -> String {
        let ideal = self.line.lap_time();
        format!(
            "Full points up to {} s, falling to none at {} s. The ideal flying lap is {ideal:.2} s.",
            self.full_at, self.zero_at
        )
    }

    fn terms(&self) -> Value {
        let setup = &self.settings.setup;
        json!([setup.board(), setup.track.file().grid_slots, setup.laps, self.venue_terms, self.zero_at])
    }

    fn participants<'a>(&'a self, code: &'a Code) -> Vec<Participant<'a>> {
        vec![student_with(code)]
    }

    fn begin(&self) -> Box<dyn TournamentGame> {
        let (laps, zero_at, mut progress) = (self.settings.setup.laps, self.zero_at, Progress::default());
        let judge = move |heat: &Heat| {
            let (venue, track) = (heat.venue(), heat.venue().world().track());
            let (race, car) = (venue.race()?, venue.world().car(car_of(0))?);
            let time = seconds(venue.tick() - race.green_at());
            let hits_wall = |event: &Event| matches!(event, Event::Collision { with: Obstacle::Wall, .. });
            progress.note(track, car.distance(track), time, venue.world().events().iter().any(hits_wall));
            let has_finished = car.laps.completed() >= laps as i32;
            (has_finished || time >= zero_at || heat.is_over()).then(|| {
                let (reached, whole) = (progress.distance, track.length() * f64::from(laps));
                let summary = match has_finished {
                    true => format!("Finished in {time:.2} s"),
                    false => {
                        format!("Did not finish: after {time:.0} s it had come {reached:.0} of {whole:.0} m")
                    }
                };
                Verdict {
                    summary,
                    figures: json!({"time": has_finished.then_some(time), "progress": progress}),
                }
            })
        };
        let heat = Heat::new(self.settings.clone(), &[Player { name: BOT_NAME, house: None }]);
        Box::new(Attempt::new(heat, 0, Vec::new(), judge))
    }

    fn share(&self, placing: &Placing) -> f64 {
        placing.figure("time").map_or(0.0, |time| share_between(time, self.full_at, self.zero_at))
    }

    fn feedback(&self, placing: &Placing) -> Markup {
        let progress = placing.figures.get("progress").and_then(|it| serde_json::from_value(it.clone()).ok());
        losses::describe(
            &self.settings.setup.track,
            &self.line,
            &progress.unwrap_or_default(),
            placing.figure("time").is_some(),
        )
    }
}
