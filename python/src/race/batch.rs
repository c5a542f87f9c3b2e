//! Many races, stepped on all cores without the GIL.

use std::sync::Arc;

use botyard_core::race::car::Controls;
use botyard_core::race::start::Start;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::episode::{Episode, Scene};
use super::options::{Options, read_start};
use super::tables::{Arrays, Part, Tables};
use super::{ACTION, Track, controls_of};
use crate::arguments::{action_rows, no_episode, option, whole};
use crate::workers::Workers;

const MAX_RACES: u32 = 16_384;
/// Fewer take less time than waking a thread does.
const MIN_RACES_PER_THREAD: usize = 32;
/// Threads take the races in about this many parts each, so that they finish together.
const PARTS_PER_THREAD: usize = 16;

/// The native half of the vector environment. Its arrays have each race's cars in turn, opponents that are policies first.
#[pyclass(module = "botyard._native")]
#[derive(Clone)]
pub struct Races {
    options: Arc<Options>,
    slots: Vec<Slot>,
    workers: Workers,
}

/// One race after another.
#[derive(Clone)]
struct Slot {
    episode: Option<Episode>,
    /// If it is recorded, with the replay of the episode before, once there is one.
    last_replay: Option<Vec<u8>>,
}

impl Slot {
    fn restart(&mut self, options: &Options, seed: Option<u64>, start: Option<Start>) {
        if let (Some(replay), Some(episode)) = (&mut self.last_replay, &mut self.episode) {
            *replay = episode.game.replay();
        }
        Episode::start(&mut self.episode, options, seed, start, self.last_replay.is_some());
    }

    fn is_over(&self) -> bool {
        self.episode.as_ref().is_none_or(Episode::is_over)
    }
}

impl Races {
    /// Gives `change` each race with its index, and reports on those for which it returns true.
    fn update<'py>(
        &mut self,
        py: Python<'py>,
        change: impl Fn(&Options, usize, &mut Slot) -> bool + Sync,
    ) -> PyResult<Arrays<'py>> {
        let Self { options, slots, workers } = self;
        let (cars, races) = (options.names.len(), slots.len().div_ceil(PARTS_PER_THREAD * workers.threads()));
        let mut tables = Tables::new(options, slots.len() * cars);
        let work = |((number, slots), mut part): ((usize, &mut [Slot]), Part), room: &mut Vec<f64>| {
            for (index, slot) in slots.iter_mut().enumerate() {
                let is_reported = change(options, number * races + index, slot);
                let Some(episode) = slot.episode.as_ref().filter(|_| is_reported) else { continue };
                for (driver, car) in (index * cars..).take(cars).enumerate() {
                    episode.observe(options, driver, room, part.observation(car));
                    part.write(car, &options.layout, &episode.report(options, driver));
                }
            }
        };
        let parts = Vec::from_iter(slots.chunks_mut(races).enumerate().zip(tables.parts(races * cars)));
        py.detach(|| workers.share(parts, work))?;
        Ok(tables.into_arrays(py))
    }

    fn read_actions(&self, actions: &Bound<PyAny>) -> PyResult<Vec<Controls>> {
        let count = self.slots.len() * self.options.names.len();
        action_rows(actions, count, ACTION, controls_of)
    }

    fn episode(&self, race: usize) -> PyResult<&Episode> {
        self.slots.get(race).and_then(|slot| slot.episode.as_ref()).ok_or_else(no_episode)
    }
}

#[pymethods]
impl Races {
    /// `sizes` has `num_envs`, `threads`, and the indices of the races that are `recorded`. `names` has one for each
    /// agent of a race.
    #[new]
    fn new(options: &Bound<PyAny>, names: Vec<String>, sizes: &Bound<PyAny>) -> PyResult<Self> {
        let (agents, cars_wait) = (names.len(), names.len() > 1);
        let options: Arc<Options> = Options::read(options, names, cars_wait)?.into();
        let count = whole(sizes, "num_envs", 1..=MAX_RACES)? as usize;
        if !count.is_multiple_of(agents) {
            let why = "each car of each race counts as one environment";
            return Err(PyValueError::new_err(format!(
                "num_envs must be a multiple of cars, {agents}, not {count}: {why}"
            )));
        }
        let workers = Workers::read(sizes, count / MIN_RACES_PER_THREAD)?;
        let mut slots = vec![Slot { episode: None, last_replay: None }; count / agents];
        for race in option::<Vec<usize>>(sizes, "recorded", "a list of indices")? {
            slots.get_mut(race).into_iter().for_each(|slot| slot.last_replay = Some(Vec::new()));
        }
        Ok(Self { options, slots, workers })
    }

    /// Of the rows of the three arrays that follow the observations.
    #[getter]
    fn names<'py>(&self, py: Python<'py>) -> [Vec<Bound<'py, PyString>>; 3] {
        let layout = &self.options.layout;
        [&layout.floats, &layout.wholes, &layout.flags]
            .map(|used| used.iter().map(|(_, name)| name.bind(py).clone()).collect())
    }

    /// `seeds` and `mask` have one entry for each race.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        mask: Vec<bool>,
        start: Option<&Bound<PyAny>>,
    ) -> PyResult<Arrays<'py>> {
        let start = start.map(read_start).transpose()?;
        self.update(py, |options, index, slot| {
            if mask[index] || slot.episode.is_none() {
                slot.restart(options, seeds[index], start);
            }
            true
        })
    }

    /// It reports only on the races that it restarts.
    fn restart_ended<'py>(&mut self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        self.update(py, |options, _, slot| {
            slot.is_over().then(|| slot.restart(options, None, None)).is_some()
        })
    }

    /// A race that has ended restarts if `restarts` says so, and is otherwise an error.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>, restarts: bool) -> PyResult<Arrays<'py>> {
        self.episode(0)?;
        if !restarts && self.slots.iter().any(Slot::is_over) {
            let reset = r#"reset(options={"reset_mask": terminated | truncated})"#;
            return Err(PyRuntimeError::new_err(format!(
                "a race has ended, and autoreset is disabled: call {reset}"
            )));
        }
        let (controls, cars) = (self.read_actions(actions)?, self.options.names.len());
        self.update(actions.py(), |options, index, slot| {
            match &mut slot.episode {
                Some(running) if !running.is_over() => {
                    running.step(options, &controls[index * cars..][..cars])
                }
                _ => slot.restart(options, None, None),
            }
            true
        })
    }

    fn track(&self, race: usize) -> PyResult<Track> {
        Ok(self.episode(race)?.track.clone())
    }

    fn scene(&self, race: usize, agent: usize) -> PyResult<Scene> {
        Ok(self.episode(race)?.scene(&self.options, self.options.policy_opponents + agent))
    }

    /// Of a recorded race: its episode so far, or the `previous` one, which is empty if there was none.
    fn replay(&mut self, race: usize, previous: bool) -> PyResult<Vec<u8>> {
        match self.slots.get_mut(race) {
            Some(Slot { last_replay: Some(replay), .. }) if previous => Ok(replay.clone()),
            Some(Slot { episode: Some(episode), .. }) => Ok(episode.game.replay()),
            _ => Err(no_episode()),
        }
    }

    fn end_threads(&mut self) {
        self.workers.end();
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
