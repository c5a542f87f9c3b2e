//! The sensors: turns the world into what each driver is told.

use super::seats::Driver;
use super::{DriverKind, Outgoing, Purpose, Seat, Venue};
use crate::link::ConnId;
use crate::math::normal_pair;
use crate::race::event::Phase;
use crate::race::rays::RayNoise;
use crate::race::settings::Settings;
use crate::race::view::{Beacon, Flag, Transmission, View, You};
use crate::race::world::Car;
use crate::race::{TICK_RATE_HZ, Tick, seconds};

impl Venue {
    /// Each connected driver's view of the last tick, unless the latency lab dropped it.
    pub fn views(&self) -> impl Iterator<Item = (ConnId, View<'_>)> {
        let reached = self.seats.iter().filter(|seat| !seat.link.missed_state);
        reached.filter_map(|seat| Some((seat.conn()?, self.view(seat))))
    }

    pub fn view<'a>(&'a self, seat: &'a Seat) -> View<'a> {
        let range = self.settings.setup.sensors.v2v.range;
        View {
            tick: self.tick(),
            phase: self.shown_phase,
            you: &seat.you,
            rays: &seat.rays,
            turning: seat.turning,
            transmissions: &self.transmissions,
            range,
        }
    }

    pub(crate) fn transmissions(&self) -> &[Transmission] {
        &self.transmissions
    }

    pub(crate) fn shown_phase(&self) -> Phase {
        self.shown_phase
    }

    pub(super) fn refreshes_beacons(&self, tick: Tick) -> bool {
        let rate_hz = self.settings.setup.sensors.v2v.rate_hz;
        let refreshes_by = |tick: Tick| (tick as f64 * rate_hz / TICK_RATE_HZ as f64).floor();
        refreshes_by(tick) > refreshes_by(tick - 1)
    }

    /// The standard deviation of the rays' noise, in metres.
    pub(super) fn ray_noise(&self) -> f64 {
        self.conditions.ray_noise.unwrap_or(self.settings.setup.ray_options.noise)
    }

    pub(super) fn capture_views(&mut self) {
        self.shown_phase = self.phase();
        if self.refreshes_beacons(self.tick()) {
            self.transmissions.clear();
        }
        self.read_sensors(0);
        self.drop_states();
        for seat in &mut self.seats {
            if let Driver::Connected { awaited, .. } = &mut seat.driver {
                *awaited = !seat.link.missed_state;
            }
        }
        self.outbox.push_back(Outgoing::States);
    }

    /// A driver always hears itself, so a newcomer cannot wait for the next refresh.
    pub(super) fn send_newcomers_beacon(&mut self) {
        self.read_sensors(self.seats.len() - 1);
    }

    /// Renews the telemetry of the seats from `first` on, and sends the beacons that have not been sent yet.
    pub(super) fn read_sensors(&mut self, first: usize) {
        let tick = self.world.tick();
        for (index, (seat, car)) in self.seats.iter_mut().zip(self.world.cars()).enumerate().skip(first) {
            seat.you = telemetry(car, seat.latency(tick).unwrap_or(0), std::mem::take(&mut seat.you.flags));
            seat.turning = self.world.model().turning(&car.body);
            if index >= self.transmissions.len() {
                self.transmissions.push(transmit(seat, car, &self.settings, tick));
            }
        }
        // Rays are costly, and a playback needs them only for the tick on show.
        if self.purpose != Purpose::Playback {
            self.cast_rays(first);
        }
    }

    /// Only for drivers that are sent them. A page casts the rays of the car that it shows.
    pub(super) fn cast_rays(&mut self, first: usize) {
        let (deviation, Settings { setup, seed, .. }, world) =
            (self.ray_noise(), &self.settings, &self.world);
        for (seat, car) in self.seats.iter_mut().zip(world.cars()).skip(first) {
            seat.rays.clear();
            if let Some(raycast) = &setup.sensors.raycast
                && seat.kind() == DriverKind::Connected
            {
                let cars =
                    setup.ray_options.sees_cars.then(|| world.solid_cars_but(car.id)).into_iter().flatten();
                raycast.cast_among(
                    world.track(),
                    (car.body.pos, car.body.heading(), car.place),
                    cars,
                    &mut seat.rays,
                );
                let noise =
                    RayNoise { deviation, seed: *seed, ticks: world.ticks_since_line_up(), car: car.id };
                noise.disturb(&mut seat.rays, raycast.range);
            }
        }
    }
}

/// Reuses `flags` so that a tick does not allocate.
fn telemetry(car: &Car, latency: Tick, mut flags: Vec<Flag>) -> You {
    let raised = [
        (Flag::Serving, car.penalties.serving()),
        (Flag::Ghosted, car.ghosted),
        (Flag::Stalled, car.stalled),
        (Flag::Dsq, car.status == crate::race::world::Status::Disqualified),
    ];
    flags.clear();
    flags.extend(raised.into_iter().filter_map(|(flag, raised)| raised.then_some(flag)));
    You {
        car_id: car.id,
        pos: car.body.pos,
        heading: car.body.heading(),
        speed: car.body.speed,
        vel: car.body.vel(),
        s: car.place.s,
        d: car.place.d,
        lap: car.laps.completed(),
        last_lap: car.laps.last().map(seconds),
        best_lap: car.laps.best().map(seconds),
        applied: car.applied,
        latency,
        flags,
    }
}

fn transmit(seat: &Seat, car: &Car, settings: &Settings, tick: Tick) -> Transmission {
    let You { car_id, mut pos, heading, mut vel, s, d, lap, .. } = seat.you;
    if let Some(noise) = settings.setup.sensors.v2v.noise {
        pos += normal_pair([settings.seed, tick, car_id.into(), 0]) * noise.pos;
        vel += normal_pair([settings.seed, tick, car_id.into(), 1]) * noise.vel;
    }
    Transmission {
        beacon: Beacon {
            car_id,
            name: seat.name.clone(),
            pos,
            heading,
            vel,
            s,
            d,
            lap,
            ghosted: car.ghosted,
        },
        say: seat.saying(tick).cloned(),
        source: car.body.pos,
    }
}
