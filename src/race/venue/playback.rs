//! A venue that runs on recorded entries, with no driver and no decision of its own.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::commentary::Line;
use super::driving::MAX_SAY_BYTES;
use super::entries::{Entry, Input, Kind};
use super::opening::{self, Opening};
use super::rules_version::RulesVersion;
use super::seats::Driver;
use super::{Purpose, Venue};
use crate::draw::DrawingLayers;
use crate::json::check_range;
use crate::link::MAX_NAME_CHARS;
use crate::race::car::Controls;
use crate::race::event::Event;
use crate::race::settings::{MAX_CAPACITY, Settings, Setup};
use crate::race::{CarId, TICK_RATE_HZ, seconds};
use crate::replay::{Fault, Playback, Played, Player, Recorder, StateHash};

/// Far past any venue's age or count of cars, and far from overflow.
const MAX_TICK: f64 = 1e12;
const MAX_CAR_ID: f64 = 2e9;
const GRIP_COLUMNS: [&str; 6] =
    ["yaw_rate_rad_s", "slip_rad", "forward_m_s2", "leftward_m_s2", "front_tyre_use", "rear_tyre_use"];

/// A race that is played again from its recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RacePlayback(pub(super) Venue);

impl Venue {
    /// This tick, without sockets, tokens or records, for the entries that follow.
    pub fn playback(&self) -> RacePlayback {
        let mut venue = Self { purpose: Purpose::Playback, ..self.clone() };
        (venue.peers, venue.boards, venue.recorder, venue.outbox) = Default::default();
        for seat in &mut venue.seats {
            (seat.link, seat.rays) = Default::default();
            seat.driver = match seat.dropped_at() {
                Some(since) => Driver::Dropped { since, token: String::new() },
                None => Driver::Recorded(Kind::of(&seat.driver)),
            };
        }
        RacePlayback(venue)
    }
}

impl RacePlayback {
    pub fn venue(&self) -> &Venue {
        &self.0
    }

    /// A playback casts no rays until someone looks.
    pub(crate) fn venue_with_rays(&self) -> Cow<'_, Venue> {
        let mut venue = Cow::Borrowed(&self.0);
        if self.0.settings.setup.sensors.raycast.is_some() {
            venue.to_mut().cast_rays(0);
        }
        venue
    }

    fn play_tick(&mut self, inputs: &[Input], hash: StateHash) -> Result<(), Fault> {
        let (tick, venue) = (self.0.tick() + 1, &mut self.0);
        if inputs.len() != venue.seats.len() || inputs.iter().any(|input| input.latency > tick) {
            return Err("inputs that do not fit its cars".into());
        }
        for (index, &Input { throttle, brake, steer, latency }) in inputs.iter().enumerate() {
            let controls = Controls { throttle: throttle.into(), brake: brake.into(), steer: steer.into() };
            venue.apply_controls(index, controls, (latency > 0).then(|| tick - latency));
        }
        venue.run_world();
        if opening::hash(&venue.world) != hash {
            return Err(Fault::Differs(self.moment()));
        }
        venue.advance_race();
        Ok(())
    }

    fn join(&mut self, name: String, kind: Kind) -> Result<CarId, &'static str> {
        if self.0.seats.len() >= self.0.settings.rules.capacity || name.chars().count() > MAX_NAME_CHARS {
            return Err("too many cars, or too long a name");
        }
        Ok(self.0.add_seat(Some(name), Driver::Recorded(kind)))
    }

    fn apply(&mut self, entry: Entry) -> Result<Played, Fault> {
        use Entry::{Drew, Dropped, Left, Rescued, Resumed, Said};
        let venue = &mut self.0;
        match entry {
            Entry::Tick(inputs, hash) => return self.play_tick(&inputs, hash).map(|()| Played::Tick),
            Entry::Joined(name, kind) => {
                let car_id = self.join(name.clone(), kind)?;
                self.0.broadcast(Event::CarJoined { car_id, name: name.into() });
            }
            Left(car) | Dropped(car) | Resumed(car) | Said(car, _) | Drew(car, _) | Rescued(car)
                if venue.seat(car).is_none() =>
            {
                return Err("an entry for a car that is not there".into());
            }
            Said(_, text) if text.len() > MAX_SAY_BYTES => return Err("too long a say".into()),
            Drew(_, drawing) if drawing.check().is_err() => return Err("a drawing past the limits".into()),
            Left(car) => venue.remove_seat(car),
            Dropped(car) => {
                venue.drop_driver(car);
                venue.report_connection(car, "disconnected");
            }
            Resumed(car) => {
                venue.restore_driver(car, Driver::Recorded(Kind::Outside));
                venue.report_connection(car, "reconnected");
            }
            Said(car, text) => _ = venue.say(car, &text),
            Drew(car, drawing) => venue.add_drawing(car, drawing),
            Rescued(car) => venue.put_back_on_road(car),
            Entry::Reopened => venue.reopen(),
            Entry::LinedUp => {
                venue.begin_countdown();
                return Ok(Played::Start);
            }
        }
        Ok(Played::Other)
    }
}

impl Playback for RacePlayback {
    const GAME: &str = "race";
    const RULES_VERSION: u32 = RulesVersion::CURRENT.0;
    const TICK_RATE_HZ: u64 = TICK_RATE_HZ;
    #[rustfmt::skip]
    const COLUMNS: &[&str] = &[
        "tick", "time_s", "session", "lap", "s_m", "d_m", "x_m", "y_m", "heading_rad", "speed_m_s",
        "throttle", "brake", "steer", "latency_ticks", "flags",
    ];

    type Entry = Entry;
    type Line = Line;

    fn open(opening: &str) -> Result<Self, String> {
        let Opening {
            rules_version,
            tick,
            laps,
            mode,
            rules,
            sensors,
            seed,
            car,
            start,
            cars,
            next_car_id,
            track,
        } = serde_json::from_str(opening).map_err(|error| error.to_string())?;
        let ((sensors, ray_options), start) = (sensors.split(), start.map(Into::into).unwrap_or_default());
        let (field, ranges) = Default::default();
        let setup =
            Setup { track, laps, mode, house_cars: 0, sensors, car, field, ray_options, start, ranges };
        let mut playback =
            Self(Venue::empty(Settings { setup, rules, seed, ..Settings::default() }, Purpose::Playback)?);
        check_range("rulesVersion", rules_version.0.into(), 1.0, Self::RULES_VERSION.into())?;
        playback.0.rules_version = rules_version;
        check_range("tick", tick as f64, 0.0, MAX_TICK)?;
        for car in cars {
            check_range("carId", car.car_id.into(), playback.0.world.next_id().into(), MAX_CAR_ID)?;
            check_range("livery", car.livery as f64, 0.0, MAX_CAPACITY as f64)?;
            check_range("droppedAt", car.dropped_at.unwrap_or(0) as f64, 0.0, tick as f64)?;
            playback.0.world.skip_to(tick, car.car_id);
            playback.join(car.name, car.kind)?;
            playback.0.world.set_absent(car.car_id, car.absent);
            let seat = playback.0.seat_mut(car.car_id);
            seat.livery = car.livery;
            car.dropped_at
                .into_iter()
                .for_each(|since| seat.driver = Driver::Dropped { since, token: String::new() });
        }
        let venue = &mut playback.0;
        check_range("nextCarId", next_car_id.into(), venue.world.next_id().into(), MAX_CAR_ID)?;
        venue.world.skip_to(tick, next_car_id);
        venue.begin_countdown();
        (venue.shown_phase, venue.transmissions) = (venue.phase(), Vec::new());
        venue.read_sensors(0);
        Ok(playback)
    }

    fn columns(&self) -> Vec<&'static str> {
        let with_grip = self.0.world.model().grip_car().map_or(&[][..], |_| &GRIP_COLUMNS);
        [Self::COLUMNS, with_grip].concat()
    }

    fn play(&mut self, entry: Entry, lines: &mut Vec<Line>) -> Result<Played, Fault> {
        let played = self.apply(entry)?;
        self.0.take_lines(lines);
        Ok(played)
    }

    fn tick(&self) -> u64 {
        self.0.tick()
    }

    fn moment(&self) -> String {
        format!("tick {}", self.tick())
    }

    fn players(&self) -> Vec<(Player, String)> {
        self.0.seats.iter().map(|seat| (seat.car, seat.name.to_string())).collect()
    }

    fn layers(&self, car: Player) -> Option<&DrawingLayers> {
        Some(self.0.seat(car)?.layers())
    }

    fn telemetry(&self, car: Player) -> Option<Vec<String>> {
        self.0.telemetry(car)
    }

    fn recorder(&mut self) -> &mut Recorder {
        &mut self.0.recorder
    }
}

impl Venue {
    /// A car's row under [`RacePlayback::columns`].
    pub fn telemetry(&self, car: CarId) -> Option<Vec<String>> {
        let (you, tick) = (self.seat(car)?.you(), self.tick());
        let word = |value: &dyn std::fmt::Debug| format!("{value:?}").to_lowercase();
        let Controls { throttle, brake, steer } = you.applied;
        let motion = [you.s, you.d, you.pos.x, you.pos.y, you.heading, you.speed, throttle, brake, steer];
        let mut row =
            vec![tick.to_string(), seconds(tick).to_string(), word(&self.shown_phase), you.lap.to_string()];
        row.extend(motion.map(|number| number.to_string()));
        row.extend([
            you.latency.to_string(),
            Vec::from_iter(you.flags.iter().map(|flag| word(flag))).join(" "),
        ]);
        if let Some((turning, tyres)) = self.seat(car)?.turning.zip(self.world.tyres(self.world.car(car)?)) {
            let handling = [[turning.yaw_rate, turning.slip], tyres.acceleration.into(), tyres.usage];
            row.extend(handling.as_flattened().iter().map(f64::to_string));
        }
        Some(row)
    }

    /// Without sockets, only the commentary on its messages matters.
    pub(super) fn take_lines(&mut self, lines: &mut Vec<Line>) {
        while let Some(outgoing) = self.poll() {
            lines.extend(Line::about(&outgoing, self));
        }
    }
}
