//! Many rounds of laser tag, stepped on all cores without the GIL. Each is a bare match, without a venue or a recording.

use std::sync::Arc;

use botyard_core::tag::contest::{Contest, Phase};
use botyard_core::tag::house::HouseTeam;
use botyard_core::tag::round::Commands;
use botyard_core::tag::sensors::SharedViews;
use botyard_core::tag::{TEAM_SIZE, robots_of};
use numpy::PyArray1;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::observations::{Observations, lead, reward};
use super::robot::{ACTION, command};
use super::setup::{Setup, house_seed};
use crate::arguments::{action_rows, no_episode, whole};
use crate::workers::Workers;

const MAX_ROBOTS: u32 = 40_960;
/// Fewer take less time than waking a thread does.
const MIN_ROUNDS_PER_THREAD: usize = 4;

/// The observations, and for each round the first team's reward, whether it is over, and its winner or -1.
type Arrays<'py> =
    (Bound<'py, PyDict>, Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<bool>>, Bound<'py, PyArray1<i8>>);

/// The native half of the laser tag vector environment.
#[pyclass(module = "botyard._native")]
#[derive(Clone)]
pub struct Rounds {
    setup: Arc<Setup>,
    slots: Vec<Slot>,
    has_started: bool,
    workers: Workers,
}

/// One round after another.
#[derive(Clone)]
struct Slot {
    contest: Contest,
    views: SharedViews,
    house: Option<HouseTeam>,
    seed: u64,
    episodes: u64,
    /// Of the last step.
    reward: f64,
}

impl Slot {
    /// As a venue starts the round of a `Round`.
    fn restart(&mut self, setup: &Setup, seed: Option<u64>) {
        let (seed, episodes) = seed.map_or((self.seed, self.episodes + 1), |seed| (seed, 0));
        let mut contest = Contest::new(setup.arena.clone());
        contest.share_views(self.views.clone());
        let mut house = (setup.teams == 1)
            .then(|| HouseTeam::of_level(setup.settings.house_level, house_seed(seed, episodes)));
        let bought = house
            .iter_mut()
            .flat_map(|house| house.buy(1, setup.arena.config.starting_money))
            .map(|it| (1, it));
        for (team, order) in
            (0..setup.teams).flat_map(|team| setup.orders(team).map(move |it| (team, it))).chain(bought)
        {
            contest.buy(team, order).expect("each team has the money for its orders");
        }
        contest.start_round();
        (self.contest, self.house, self.seed, self.episodes, self.reward) =
            (contest, house, seed, episodes, 0.0);
    }

    fn step(&mut self, setup: &Setup, actions: &[[f64; ACTION.len()]]) {
        let (mut commands, lead_before) = (Commands::default(), lead(&self.contest));
        for ((given, robot), &numbers) in commands.iter_mut().zip(&self.contest.round().robots).zip(actions) {
            *given = command(robot.item, numbers);
        }
        if let Some(house) = &mut self.house {
            let sensors = self.contest.sensors(1);
            let given = house.play_with_zones(&setup.arena, &sensors, self.contest.zones());
            commands[robots_of(1)].copy_from_slice(&given.map(|it| it.clamped().coarse()));
        }
        self.contest.step(&commands);
        self.reward = reward(&self.contest, lead_before);
    }

    fn is_over(&self) -> bool {
        self.contest.phase() == Phase::Over
    }
}

impl Rounds {
    /// Gives `change` each round with its index, and then reports on all.
    fn update<'py>(
        &mut self,
        py: Python<'py>,
        change: impl Fn(&Setup, usize, &mut Slot) + Sync,
    ) -> PyResult<Arrays<'py>> {
        let Self { setup, slots, workers, .. } = self;
        let (mut observations, count) = (Observations::new(setup, slots.len()), slots.len());
        let tasks = Vec::from_iter(slots.iter_mut().enumerate().zip(observations.parts(count)));
        py.detach(|| {
            workers.share(tasks, |((index, slot), mut part), (): &mut ()| {
                change(setup, index, slot);
                part.write(setup, &mut slot.contest);
            })
        })?;
        let winner =
            |slot: &Slot| slot.contest.tally().verdict.and_then(|it| it.winner).map_or(-1, |team| team as i8);
        Ok((
            observations.into_arrays(py)?,
            PyArray1::from_iter(py, slots.iter().map(|slot| slot.reward)),
            PyArray1::from_iter(py, slots.iter().map(Slot::is_over)),
            PyArray1::from_iter(py, slots.iter().map(winner)),
        ))
    }
}

#[pymethods]
impl Rounds {
    /// `sizes` has `num_envs` and `threads`.
    #[new]
    fn new(options: &Bound<PyAny>, sizes: &Bound<PyAny>) -> PyResult<Self> {
        let setup = Arc::new(Setup::read(options)?);
        let (count, robots) = (whole(sizes, "num_envs", 1..=MAX_ROBOTS)? as usize, setup.teams * TEAM_SIZE);
        if !count.is_multiple_of(robots) {
            let why = "each robot that you play counts as one environment";
            return Err(PyValueError::new_err(format!(
                "num_envs must be a multiple of {robots}, not {count}: {why}"
            )));
        }
        let slot = Slot {
            contest: Contest::new(setup.arena.clone()),
            views: SharedViews::default(),
            house: None,
            seed: 0,
            episodes: 0,
            reward: 0.0,
        };
        let workers = Workers::read(sizes, count / robots / MIN_ROUNDS_PER_THREAD)?;
        Ok(Self { setup, slots: vec![slot; count / robots], has_started: false, workers })
    }

    #[getter]
    fn zone_count(&self) -> Option<usize> {
        self.setup.zones()
    }

    /// `seeds` and `mask` have one entry for each round.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        mask: Vec<bool>,
    ) -> PyResult<Arrays<'py>> {
        let has_started = std::mem::replace(&mut self.has_started, true);
        self.update(py, |setup, index, slot| {
            if mask[index] || !has_started {
                slot.restart(setup, seeds[index]);
            }
        })
    }

    /// A round that has ended restarts if `restarts` says so, and is otherwise an error.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>, restarts: bool) -> PyResult<Arrays<'py>> {
        if !self.has_started {
            return Err(no_episode());
        }
        if !restarts && self.slots.iter().any(Slot::is_over) {
            let reset = r#"reset(options={"reset_mask": terminated})"#;
            return Err(PyRuntimeError::new_err(format!(
                "a round has ended, and autoreset is disabled: call {reset}"
            )));
        }
        let robots = self.setup.teams * TEAM_SIZE;
        let rows = action_rows(actions, self.slots.len() * robots, ACTION, |row| row)?;
        self.update(actions.py(), |setup, index, slot| match slot.is_over() {
            true => slot.restart(setup, None),
            false => slot.step(setup, &rows[index * robots..][..robots]),
        })
    }

    fn end_threads(&mut self) {
        self.workers.end();
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
