//! The names of earlier releases, which keep working. Each module that had one exports it from here.
#![allow(deprecated)]

use crate::draw::DrawingLayers;
use crate::link::BotPort;
use crate::race::feed::VenueSetup;
use crate::race::ghost::LapTrace;
use crate::race::venue::RacePlayback;
use crate::race::{CarId, Tick};
use crate::replay::Timeline;
use crate::tag::Team;
use crate::tag::venue::Room;

#[deprecated = "use `BotPort`"]
pub type Doors = BotPort;

#[deprecated = "use `DrawingLayers`"]
pub type Easel = DrawingLayers;

#[deprecated = "use `VenueSetup`"]
pub type Stage = VenueSetup;

#[deprecated = "use `Timeline`"]
pub type Tape<P> = Timeline<P>;

#[deprecated = "use `PlacedItem`"]
pub type Prop = crate::tag::round::PlacedItem;

// Not a type alias, from which the variants could not be imported.
#[deprecated = "use `WinReason`"]
pub use crate::tag::round::WinReason as Ground;

impl Room {
    #[deprecated = "use `wait_number`"]
    pub fn beat(&self) -> u64 {
        self.wait_number()
    }

    #[deprecated = "use `layers`"]
    pub fn easel(&self, team: Team) -> Option<&DrawingLayers> {
        self.layers(team)
    }
}

impl LapTrace {
    #[deprecated = "use `from_timeline`"]
    pub fn from_tape(timeline: &Timeline<RacePlayback>, car: CarId, end: Tick, ticks: Tick) -> Option<Self> {
        Self::from_timeline(timeline, car, end, ticks)
    }
}

#[deprecated = "use `lesson`"]
pub mod scene {
    use serde::Deserialize;

    pub use crate::lesson::{Aim, AimState, Grade};
    use crate::lesson::{Grader, LessonHost, LessonSetup};
    use crate::link::{ConnId, Hosting};

    #[deprecated = "use `lesson::Grader`"]
    pub type Examiner<H> = Grader<H>;

    /// A type of its own, since an alias cannot keep the names of fields.
    #[deprecated = "use `lesson::LessonSetup`"]
    #[derive(Clone, Debug, Deserialize)]
    #[non_exhaustive]
    pub struct Scene {
        pub setup: String,
        pub cast: Vec<String>,
        pub pupil: usize,
        pub speed: f64,
        pub paused: bool,
    }

    impl Scene {
        pub fn new(setup: &str, cast: &[&str]) -> Self {
            let LessonSetup { json, bots, pupil, speed, paused } = LessonSetup::new(setup, cast);
            Self { setup: json, cast: bots, pupil, speed, paused }
        }

        pub fn conn(bot: usize) -> ConnId {
            LessonSetup::conn(bot)
        }
    }

    #[deprecated = "use `lesson::LessonHost`"]
    pub trait Staging: Hosting {
        fn stage(scene: &Scene, now_ms: f64) -> Result<(Self, Option<Examiner<Self>>), String>;

        fn pause(&mut self, page: ConnId);
    }

    impl<H: LessonHost> Staging for H {
        fn stage(scene: &Scene, now_ms: f64) -> Result<(Self, Option<Examiner<Self>>), String> {
            let Scene { setup, cast, pupil, speed, paused } = scene.clone();
            H::start_lesson(&LessonSetup { json: setup, bots: cast, pupil, speed, paused }, now_ms)
        }

        fn pause(&mut self, page: ConnId) {
            LessonHost::pause(self, page);
        }
    }
}
