//! Racing, as the debugger knows it.

use botyard_core::console::ConsoleCommand;
use botyard_core::draw::DrawingLayers;
use botyard_core::link::{self, ConnId};
use botyard_core::race::car::{Body, Controls};
use botyard_core::race::event::Phase;
use botyard_core::race::feed::{Command, Frame, Line, Topic};
use botyard_core::race::grip::Tyres;
use botyard_core::race::venue::{Branch, Race, RacePlayback, Venue};
use botyard_core::replay::Player;

use crate::debugger::{Debuggable, FeedLine, Mark, Moment};
use crate::livery::Livery;

/// What the plots show of one car at one tick.
pub struct Reading {
    pub speed: f64,
    pub applied: Controls,
    pub d: f64,
}

/// A [`Reading`], with what skid marks and the plots of grip need.
#[non_exhaustive]
pub struct CarReading {
    plotted: Reading,
    pub body: Body,
    pub tyres: Option<Tyres>,
}

impl std::ops::Deref for CarReading {
    type Target = Reading;

    fn deref(&self) -> &Reading {
        &self.plotted
    }
}

impl Debuggable for RacePlayback {
    type State = Venue;
    type Frame = Frame;
    type Branch = Branch;
    type Reading = CarReading;

    fn state(&self) -> &Venue {
        self.venue()
    }

    fn frame(&self) -> Frame {
        RacePlayback::frame(self)
    }

    fn branch(&self, car: Player, page: Option<ConnId>) -> Result<Branch, String> {
        Branch::new(self, car, page)
    }

    fn step_branch(branch: &mut Branch, recorded: Option<&Self>, lines: &mut Vec<Line>) {
        branch.step(recorded, lines);
    }

    fn branch_state(branch: &Branch) -> &Venue {
        &branch.venue
    }

    fn branch_frame(branch: &Branch) -> Frame {
        Frame::of(&branch.venue)
    }

    fn tick_in(venue: &Venue) -> u64 {
        venue.tick()
    }

    fn readings(venue: &Venue) -> impl Iterator<Item = (Player, CarReading, &DrawingLayers)> {
        venue.seats().iter().zip(venue.world().cars()).map(|(seat, car)| {
            let you = seat.you();
            let plotted = Reading { speed: you.speed, applied: you.applied, d: you.d };
            (seat.car, CarReading { plotted, body: car.body, tyres: venue.world().tyres(car) }, seat.layers())
        })
    }

    fn recording_of(venue: &Venue) -> Option<(u32, u64)> {
        let on_the_grid = venue.phase_ends_at().filter(|_| venue.phase() == Phase::Countdown);
        Some((0, venue.race().map(Race::green_at).or(on_the_grid)?))
    }

    fn telemetry_in(venue: &Venue, car: Player) -> Option<Vec<String>> {
        venue.telemetry(car)
    }

    fn describe(line: &Line) -> FeedLine {
        let incident = matches!(line.topic, Topic::Contact | Topic::Penalty);
        FeedLine {
            topic: FeedLine::topic(line.topic),
            livery: line.livery.map(Livery::of),
            text: line.text.clone(),
            cue: Moment { tick: line.tick, player: line.car, incident },
        }
    }

    fn mark(line: &Line) -> Option<Mark> {
        match line.topic {
            Topic::Lap => Some(Mark::Lap),
            Topic::Session | Topic::Results => Some(Mark::Boundary),
            Topic::Contact => Some(Mark::Contact),
            Topic::Penalty => Some(Mark::Penalty),
            _ => None,
        }
    }

    fn encode(command: ConsoleCommand) -> Vec<u8> {
        link::encode(&Command::Console(command))
    }
}
