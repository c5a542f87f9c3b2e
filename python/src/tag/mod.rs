//! Laser tag for Python: one round an episode, in the same venue that agents reach over the wire.

mod batch;
mod observations;
mod robot;
mod setup;

use botyard_core::link::ConnId;
use botyard_core::replay::Saving;
use botyard_core::tag::contest::Contest;
use botyard_core::tag::round::Robot;
use botyard_core::tag::shop::Item;
use botyard_core::tag::venue::{Message, Outgoing, Request, RoomNumber, Venue};
use botyard_core::tag::{TEAM_SIZE, Team};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub use self::batch::Rounds;
pub use self::observations::zone_state;
use self::observations::{Observations, lead, reward};
use self::robot::{ACTION, command};
pub use self::robot::{robot_command, robot_state};
use self::setup::{Setup, house_seed};
use crate::arguments::{action, no_episode};

const ROOM: RoomNumber = 1;
/// Shots stay in a picture for this long, or a video would miss most.
const SHOT_SHOWN_TICKS: u32 = 6;

/// The native half of the PettingZoo laser tag environment.
#[pyclass(module = "botyard._native")]
#[derive(Clone)]
pub struct Round {
    setup: Setup,
    seed: u64,
    episodes: u64,
    venue: Option<Venue>,
    /// The parts of the replay that the venue has sent.
    replay: Vec<u8>,
}

fn conn(team: Team) -> ConnId {
    ConnId(team as u64)
}

impl Round {
    fn contest(&self) -> PyResult<&Contest> {
        Ok(self.venue.as_ref().and_then(|venue| venue.room(ROOM)).ok_or_else(no_episode)?.contest())
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let mut observations = Observations::new(&self.setup, 1);
        let mut part = observations.parts(1).next().expect("there is one for each round");
        let venue = self.venue.as_mut().ok_or_else(no_episode)?;
        while let Some(outgoing) = venue.poll() {
            match outgoing {
                Outgoing::Send(_, message) => {
                    if let Message::Tick(sensors) = message.plain() {
                        part.write_team(&self.setup, sensors, message.zones());
                    }
                }
                Outgoing::Replay(part) => self.replay.extend(part.bytes),
                _ => {}
            }
        }
        // The protocol has no tick after a round's last step.
        if self.contest()?.tally().verdict.is_some() {
            part.write(&self.setup, &mut self.contest()?.clone());
        }
        observations.into_arrays(py)
    }
}

#[pymethods]
impl Round {
    #[new]
    fn new(options: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self { setup: Setup::read(options)?, seed: 0, episodes: 0, venue: None, replay: Vec::new() })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Bound<'py, PyDict>> {
        (self.seed, self.episodes) = seed.map_or((self.seed, self.episodes + 1), |seed| (seed, 0));
        let mut venue = Venue::new(self.setup.settings.clone()).expect("the options have been checked");
        venue.saving = Saving::Everything;
        for team in 0..self.setup.teams {
            venue.handle_open(conn(team), None);
            venue.handle_request(conn(team), Request::Register { name: Some(format!("Team {team}")) });
        }
        venue.seat_seeded_house(ROOM, house_seed(self.seed, self.episodes));
        for team in 0..self.setup.teams {
            venue.handle_request(conn(team), Request::Buy(self.setup.orders(team).map(Ok).collect()));
        }
        (self.venue, self.replay) = (Some(venue), Vec::new());
        self.observe(py)
    }

    /// Returns the observations, the first team's reward, and whether the round is over.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Vec<Bound<PyAny>>,
    ) -> PyResult<(Bound<'py, PyDict>, f64, bool)> {
        let (contest, lead_before) = (self.contest()?, lead(self.contest()?));
        if contest.tally().verdict.is_some() {
            return Err(no_episode());
        }
        let mut commands = vec![Vec::new(); self.setup.teams];
        for (robot, given) in contest.round().robots.iter().zip(&actions).take(self.setup.teams * TEAM_SIZE) {
            let numbers = action(given, ACTION, || format!("the action of robot_{}", robot.id))?;
            commands[robot.team()]
                .extend(robot.alive().then(|| Ok((robot.id, command(robot.item, numbers)))));
        }
        let venue = self.venue.as_mut().ok_or_else(no_episode)?;
        for (team, commands) in commands.into_iter().enumerate() {
            venue.handle_request(conn(team), Request::Commands(commands));
        }
        venue.advance(ROOM);
        Ok((
            self.observe(py)?,
            reward(self.contest()?, lead_before),
            self.contest()?.tally().verdict.is_some(),
        ))
    }

    #[getter]
    fn winner(&self) -> PyResult<Option<Team>> {
        Ok(self.contest()?.tally().verdict.and_then(|verdict| verdict.winner))
    }

    #[getter]
    fn zone_count(&self) -> Option<usize> {
        self.setup.zones()
    }

    /// Each cell of a zone that is played for, with the zone's holder.
    fn zone_cells(&self) -> PyResult<Vec<(i32, i32, Option<Team>)>> {
        let holders = self.contest()?.zones().into_iter().flat_map(|zones| zones.holders());
        let zones = self.setup.arena.map.zones().iter().zip(holders);
        Ok(zones
            .flat_map(|(zone, &holder)| zone.cells.iter().map(move |cell| (cell.x, cell.y, holder)))
            .collect())
    }

    fn walls(&self) -> Vec<Vec<u8>> {
        self.setup.settings.maps[0].rows().map(|row| row.iter().map(|&cell| cell as u8).collect()).collect()
    }

    fn robots(&self) -> PyResult<Vec<(Team, f64, f64, f64)>> {
        let living = self.contest()?.round().robots.iter().filter(|robot| robot.alive());
        Ok(living.map(|robot| (robot.team(), robot.pos().x, robot.pos().y, robot.turret_yaw())).collect())
    }

    fn shots(&self) -> PyResult<Vec<(Team, [f64; 4])>> {
        let round = self.contest()?.round();
        let shown = |robot: &Robot| {
            let shot = robot.last_shot.filter(|shot| round.tick - shot.tick < SHOT_SHOWN_TICKS)?;
            Some((robot.team(), [shot.from.x, shot.from.y, shot.to.x, shot.to.y]))
        };
        Ok(round.robots.iter().filter_map(shown).collect())
    }

    /// The smoke and the decoys, each with its radius.
    fn props(&self) -> PyResult<Vec<(f64, f64, f64)>> {
        let config = &self.setup.settings.config;
        let radius = |item| if item == Item::Smoke { config.smoke_radius } else { config.robot_radius };
        let props = self.contest()?.round().props.iter().flatten();
        Ok(props.map(|prop| (prop.at.x, prop.at.y, radius(prop.item))).collect())
    }

    fn replay(&mut self) -> PyResult<Vec<u8>> {
        let recorder = self.venue.as_mut().and_then(|venue| venue.recorder(ROOM)).ok_or_else(no_episode)?;
        Ok([&self.replay[..], &recorder.rest_of_file()].concat())
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
