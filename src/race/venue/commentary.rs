//! Puts what happens into words, for the page's event feed and the terminal.

use serde::{Deserialize, Serialize};

use super::{Outgoing, Seat, Venue};
use crate::race::event::{Event, Obstacle, Offence, Phase, RaceResult};
use crate::race::settings::Mode;
use crate::race::{CarId, Tick, seconds};

/// One line of commentary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    pub topic: Topic,
    pub tick: Tick,
    /// The car that the line is about, and its livery.
    pub car: Option<CarId>,
    pub livery: Option<usize>,
    /// The time of the lap that it reports.
    pub lap: Option<Tick>,
    pub text: String,
}

/// What a line is about, which decides how the page marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topic {
    Presence,
    Session,
    Lap,
    Record,
    Pass,
    Contact,
    Penalty,
    Results,
}

/// `31.44`, or `1:02.50` from a minute on.
pub fn lap_time(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    match (hundredths / 6000, hundredths / 100 % 60, hundredths % 100) {
        (0, whole, part) => format!("{whole}.{part:02}"),
        (minutes, whole, part) => format!("{minutes}:{whole:02}.{part:02}"),
    }
}

impl Line {
    /// The line for one of a venue's messages, if it is worth one.
    pub(crate) fn about(outgoing: &Outgoing, venue: &Venue) -> Option<Self> {
        let name = |car: &CarId| venue.seat(*car).map(|seat| &seat.name);
        let (topic, car, text) = match outgoing {
            Outgoing::Event { event, .. } => return Self::about_event(event, venue),
            Outgoing::Overtook { car, passed, pos } => {
                (Topic::Pass, Some(*car), format!("{} passes {} for P{pos}", name(car)?, name(passed)?))
            }
            Outgoing::Connection { car, name, news } => {
                (Topic::Presence, Some(*car), format!("{name} {news}"))
            }
            Outgoing::Record(record) => {
                let time = seconds(record.ticks.into());
                venue.leaderboard().first().filter(|top| top.name == record.name && top.best_lap == time)?;
                let seat = venue.seats().iter().find(|seat| *seat.name == record.name);
                (
                    Topic::Record,
                    seat.map(|seat| seat.car),
                    format!("Track record: {}, {}", record.name, lap_time(time)),
                )
            }
            _ => return None,
        };
        Some(Self::new(topic, car, text, venue))
    }

    /// One line for each driver that lockstep is waiting for.
    pub(crate) fn about_waiting(venue: &Venue) -> Vec<Self> {
        let awaited = venue.views().filter(|(conn, _)| venue.awaited().any(|it| it == *conn));
        let line = |seat: &Seat| {
            let text = format!("Lockstep is waiting for {} to echo tick {}", seat.name, venue.tick());
            Self::new(Topic::Session, Some(seat.car), text, venue)
        };
        awaited.filter_map(|(_, view)| venue.seat(view.you.car_id)).map(line).collect()
    }

    fn about_event(event: &Event, venue: &Venue) -> Option<Self> {
        let name = |car: &CarId| venue.seat(*car).map(|seat| &seat.name);
        let (topic, car, text) = match event {
            Event::CarJoined { car_id, name } => (Topic::Presence, Some(car_id), format!("{name} joined")),
            Event::CarLeft { car_id, name } => (Topic::Presence, Some(car_id), format!("{name} left")),
            Event::Session { state, laps, mode } => {
                (Topic::Session, None, session(*state, *laps, *mode, venue.world().track().name())?)
            }
            Event::Lap { car_id, lap, time } => {
                (Topic::Lap, Some(car_id), format!("{}: lap {lap} in {}", name(car_id)?, lap_time(*time)))
            }
            Event::Collision { car_id, with: Obstacle::Wall } => (
                Topic::Contact,
                Some(car_id),
                format!("{} hit {}", name(car_id)?, venue.world().what_stopped(*car_id)),
            ),
            Event::Collision { car_id, with: Obstacle::Car(other) } if car_id < other => {
                (Topic::Contact, Some(car_id), format!("{} and {} collided", name(car_id)?, name(other)?))
            }
            Event::Penalty { car_id, seconds, reason } => {
                let cause = match (reason, venue.world().obstacle_hit_by(*car_id)) {
                    (Offence::Contact, _) => "causing contact".into(),
                    (Offence::OffTrack, Some(kind)) => format!("hitting a {}", kind.name()),
                    (Offence::OffTrack, None) => "leaving the track".into(),
                };
                (Topic::Penalty, Some(car_id), format!("{}: {seconds} s penalty for {cause}", name(car_id)?))
            }
            Event::Conditions(drawn) => (Topic::Session, None, format!("Drawn for this race: {drawn}")),
            Event::BlackFlag { car_id } => {
                (Topic::Penalty, Some(car_id), format!("Black flag for {}", name(car_id)?))
            }
            Event::Finish { results } => match results.first().filter(|first| !first.dnf) {
                Some(winner) => (Topic::Results, Some(&winner.car_id), format!("{} wins", winner.name)),
                None => (Topic::Results, None, "The race ended without a winner".into()),
            },
            _ => return None,
        };
        Some(Self::new(topic, car.copied(), text, venue))
    }

    fn new(topic: Topic, car: Option<CarId>, text: String, venue: &Venue) -> Self {
        let livery = car.and_then(|car| venue.seat(car)).map(|seat| seat.livery);
        let lap = car.filter(|_| topic == Topic::Lap).and_then(|car| venue.world().car(car)?.laps.last());
        Self { topic, tick: venue.tick(), car, livery, lap, text }
    }
}

fn session(state: Phase, laps: u32, mode: Mode, track: &str) -> Option<String> {
    let contest = if mode == Mode::Race { "race" } else { "sprint" };
    match state {
        Phase::Open => Some(format!("Practice is open on {track}")),
        Phase::Countdown => Some(format!("Cars to the grid for a {laps}-lap {contest}")),
        Phase::Racing => Some("Green flag".into()),
        Phase::Finished => None,
    }
}

impl RaceResult {
    /// `DSQ`, `DNF` or the race time.
    pub fn outcome(&self) -> String {
        match (self.dsq, self.dnf) {
            (true, _) => "DSQ".into(),
            (_, true) => "DNF".into(),
            _ => lap_time(self.time),
        }
    }

    pub(crate) fn terminal_row(&self) -> String {
        let Self { pos, name, laps, penalties, .. } = self;
        let (outcome, best) = (self.outcome(), self.best_lap.map_or("-".into(), lap_time));
        format!("{pos:>3}. {name:<20} laps {laps:<3} {outcome:>9}  best {best:>7}  penalties {penalties} s")
    }
}
