//! Laser tag for Python: one round an episode, in the same venue that agents reach over the wire.

mod robot;
mod setup;

use botyard_core::link::ConnId;
use botyard_core::replay::Saving;
use botyard_core::tag::config::Config;
use botyard_core::tag::contest::Contest;
use botyard_core::tag::round::{FULL_HEALTH, Robot};
use botyard_core::tag::sensors::{GRID_SIZE, Reading, Sensors};
use botyard_core::tag::shop::{Item, Order};
use botyard_core::tag::venue::{Message, Outgoing, Request, RoomNumber, Venue};
use botyard_core::tag::{TEAM_SIZE, Team, robots_of};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use self::robot::{ACTION, Durations, STATE_VALUES, Told, command};
pub use self::robot::{robot_command, robot_state};
use self::setup::Setup;
use crate::arguments::{action, no_episode};
use crate::choose;

const ROOM: RoomNumber = 1;
/// Shots stay in a picture for this long, or a video would miss most.
const SHOT_SHOWN_TICKS: u32 = 6;

/// Each robot's grid and state.
type Observations<'py> = (Bound<'py, PyArray3<u8>>, Bound<'py, PyArray2<f32>>);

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

    /// The first team's health less the second's, in whole teams.
    fn lead(&self) -> PyResult<f64> {
        let round = self.contest()?.round();
        let [first, second] =
            [0, 1].map(|team| round.team(team).iter().map(|it| f64::from(it.health)).sum::<f64>());
        Ok((first - second) / (f64::from(FULL_HEALTH) * TEAM_SIZE as f64))
    }

    fn take_sensors(&mut self) -> PyResult<Vec<Box<Sensors>>> {
        let (venue, mut sensors) = (self.venue.as_mut().ok_or_else(no_episode)?, Vec::new());
        while let Some(outgoing) = venue.poll() {
            match outgoing {
                Outgoing::Send(_, Message::Tick(tick)) => sensors.push(tick),
                Outgoing::Replay(part) => self.replay.extend(part.bytes),
                _ => {}
            }
        }
        // The protocol has no tick after a round's last step.
        if sensors.is_empty() {
            let mut contest = self.contest()?.clone();
            sensors.extend((0..self.setup.teams).map(|team| Box::new(contest.sensors(team))));
        }
        Ok(sensors)
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Observations<'py>> {
        let (mut grids, mut states) = (Vec::new(), Vec::new());
        for sensors in self.take_sensors()? {
            for robot in &sensors.robots {
                grids.extend(robot.grid.iter().map(|&seen| seen as u8));
                states.extend(self.state(&sensors, robot));
            }
        }
        let robots = self.setup.teams * TEAM_SIZE;
        Ok((
            PyArray1::from_vec(py, grids).reshape([robots, GRID_SIZE, GRID_SIZE])?,
            PyArray1::from_vec(py, states).reshape([robots, STATE_VALUES])?,
        ))
    }

    fn state(&self, sensors: &Sensors, robot: &Reading) -> [f32; STATE_VALUES] {
        let &Config { laser_cooldown_ticks, invisibility_duration_ticks, round_duration_ticks, .. } =
            &self.setup.settings.config;
        let told = Told {
            x: robot.pos.x,
            z: robot.pos.y,
            yaw: robot.yaw,
            turret_yaw: robot.turret_yaw,
            health: robot.health,
            cooldown_ticks: robot.cooldown,
            invisibility_ticks_remaining: robot.invisible_for,
            has_utility: robot.item,
        };
        told.state(
            Durations { laser_cooldown_ticks, invisibility_duration_ticks, round_duration_ticks },
            sensors.time_remaining,
        )
    }
}

#[pymethods]
impl Round {
    #[new]
    fn new(options: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self { setup: Setup::read(options)?, seed: 0, episodes: 0, venue: None, replay: Vec::new() })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Observations<'py>> {
        (self.seed, self.episodes) = seed.map_or((self.seed, self.episodes + 1), |seed| (seed, 0));
        let mut venue = Venue::new(self.setup.settings.clone()).expect("the options have been checked");
        venue.saving = Saving::Everything;
        for team in 0..self.setup.teams {
            venue.handle_open(conn(team), None);
            venue.handle_request(conn(team), Request::Register { name: Some(format!("Team {team}")) });
        }
        venue.seat_seeded_house(ROOM, choose(self.seed, self.episodes, 0, u32::MAX.into()));
        for team in 0..self.setup.teams {
            let orders =
                robots_of(team).zip(&self.setup.items).map(|(robot, &item)| Ok(Order { robot, item }));
            venue.handle_request(conn(team), Request::Buy(orders.collect()));
        }
        (self.venue, self.replay) = (Some(venue), Vec::new());
        self.observe(py)
    }

    /// Returns the observations, the first team's reward, and whether the round is over.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: Vec<Bound<PyAny>>,
    ) -> PyResult<(Observations<'py>, f64, bool)> {
        let (contest, lead_before) = (self.contest()?, self.lead()?);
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
        let verdict = self.contest()?.tally().verdict;
        let prize = verdict.and_then(|verdict| verdict.winner).map_or(0.0, |winner| [1.0, -1.0][winner]);
        Ok((self.observe(py)?, self.lead()? - lead_before + prize, verdict.is_some()))
    }

    #[getter]
    fn winner(&self) -> PyResult<Option<Team>> {
        Ok(self.contest()?.tally().verdict.and_then(|verdict| verdict.winner))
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
