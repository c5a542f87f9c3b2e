//! What an episode runs on: a bare race where that is enough, and otherwise the venue that drivers reach over the wire.

use botyard_core::link::ConnId;
use botyard_core::race::CarId;
use botyard_core::race::car::Controls;
use botyard_core::race::conditions::Conditions;
use botyard_core::race::settings::{Settings, V2v};
use botyard_core::race::venue::{BareRace, Hello, Race, Request, Venue};
use botyard_core::race::world::World;
use botyard_core::replay::Saving;

use super::Track;
use super::observer::Rival;

/// A race from its green flag. The house cars come first, and no car leaves, so a car's id is its index.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a pointer to the bare race would cost each step a cache miss")]
pub enum Game {
    Bare(BareRace),
    Venue(Box<Venue>),
}

/// What a game is started from, besides its settings.
pub struct Entry<'a> {
    pub track: &'a Track,
    /// Of the cars that Python drives.
    pub names: &'a [String],
    /// The house drivers' form depends on the tick, so a practice of random length varies their race.
    pub practice_ticks: u64,
    pub is_recorded: bool,
}

fn conn(driver: usize) -> ConnId {
    ConnId(driver as u64)
}

impl Game {
    pub fn start(mut settings: Settings, Entry { track, names, practice_ticks, is_recorded }: Entry) -> Self {
        let setup = &mut settings.setup;
        if setup.house_cars == 0 && setup.sensors.v2v == V2v::default() && !is_recorded {
            return Self::Bare(BareRace::new(&settings, names.len()));
        }
        // Practice has the race's own mu, so that the house drivers need only one plan.
        setup.car = Conditions::draw(&setup.ranges, settings.seed, 0).car(setup.car);
        let plan = (setup.house_cars > 0).then(|| track.house_plan(setup.car));
        let mut venue = Venue::new(settings).expect("the options have been checked");
        if let Some(plan) = plan {
            venue.offer_plan(&plan);
            (0..practice_ticks).for_each(|_| venue.step());
        }
        for (index, name) in names.iter().enumerate() {
            venue.handle_open(conn(index), String::new());
            venue.handle_request(
                conn(index),
                Request::Hello(Hello { name: Some(name.clone()), ..Hello::default() }),
            );
        }
        venue.recorder().saving = if is_recorded { Saving::Everything } else { Saving::Nothing };
        venue.start_race().expect("there is a car");
        venue.run_to_green_flag();
        Self::Venue(venue.into())
    }

    /// For an entry with the same names, recorded or not as before.
    pub fn restart(&mut self, settings: Settings, entry: Entry) {
        match self {
            Self::Bare(race) => race.restart(&settings),
            Self::Venue(_) => *self = Self::start(settings, entry),
        }
    }

    /// `controls` gives those of each of Python's `drivers`.
    #[inline]
    pub fn step(&mut self, drivers: usize, controls: impl Fn(usize) -> Controls) {
        match self {
            Self::Bare(race) => race.step(controls),
            Self::Venue(venue) => {
                let tick = Some(venue.tick());
                for driver in 0..drivers {
                    venue.handle_request(conn(driver), Request::Control { controls: controls(driver), tick });
                }
                venue.step();
                while venue.poll().is_some() {}
            }
        }
    }

    #[inline]
    pub fn world(&self) -> &World {
        match self {
            Self::Bare(race) => race.world(),
            Self::Venue(venue) => venue.world(),
        }
    }

    #[inline]
    pub fn race(&self) -> &Race {
        match self {
            Self::Bare(race) => race.race(),
            Self::Venue(venue) => venue.race().expect("an episode ends before practice reopens"),
        }
    }

    pub fn conditions(&self) -> Conditions {
        match self {
            Self::Bare(race) => race.conditions(),
            Self::Venue(venue) => venue.conditions(),
        }
    }

    /// The other solid cars, as this one hears them.
    pub fn rivals_of(&self, own: CarId) -> impl Iterator<Item = Rival> {
        let (true_cars, seat) = match self {
            Self::Bare(race) => (race.world().cars(), None),
            Self::Venue(venue) => (&[][..], Some((venue, own as usize))),
        };
        let true_cars = true_cars.iter().filter(move |car| car.id != own && !car.ghosted);
        let beacons = seat.into_iter().flat_map(|(venue, seat)| venue.view(&venue.seats()[seat]).cars());
        let beacons = beacons.filter(move |car| car.car_id != own && !car.ghosted);
        (true_cars.map(|car| Rival { pos: car.body.pos, vel: car.body.vel() }))
            .chain(beacons.map(|car| Rival { pos: car.pos, vel: car.vel }))
    }

    /// The file so far. It is empty unless the game is recorded.
    pub fn replay(&mut self) -> Vec<u8> {
        match self {
            Self::Bare(_) => Vec::new(),
            Self::Venue(venue) => venue.recorder().rest_of_file(),
        }
    }
}
