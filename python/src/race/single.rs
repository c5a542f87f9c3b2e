//! One race after another, for one or several drivers, each recorded.

use std::sync::Arc;

use botyard_core::race::car::Controls;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::episode::{Episode, Scene};
use super::options::{Options, read_start};
use super::{ACTION, Track, controls, controls_of};
use crate::arguments::{action, no_episode};

/// An observation, the reward, terminated, truncated and the info.
type Outcome<'py> = (Bound<'py, PyArray1<f32>>, f64, bool, bool, Bound<'py, PyDict>);

/// The native half of the Gymnasium and PettingZoo racing environments. Opponents that are policies come first among
/// its drivers.
#[pyclass(module = "botyard._native")]
#[derive(Clone)]
pub struct Race {
    options: Arc<Options>,
    episode: Option<Episode>,
    /// For the rays.
    room: Vec<f64>,
}

impl Race {
    fn episode(&self) -> PyResult<&Episode> {
        self.episode.as_ref().ok_or_else(no_episode)
    }

    fn advance(&mut self, actions: &[Controls]) -> PyResult<()> {
        let episode = self.episode.as_mut().filter(|episode| !episode.is_over()).ok_or_else(no_episode)?;
        episode.step(&self.options, actions);
        Ok(())
    }

    fn outcome<'py>(&mut self, py: Python<'py>, index: usize) -> PyResult<Outcome<'py>> {
        let (episode, options) = (self.episode.as_ref().ok_or_else(no_episode)?, &self.options);
        let mut observation = vec![0.0; options.observer.size()];
        episode.observe(options, index, &mut self.room, &mut observation);
        let (report, observation) = (episode.report(options, index), PyArray1::from_slice(py, &observation));
        Ok((
            observation,
            report.floats[0],
            report.flags[0],
            report.flags[1],
            options.layout.info(py, &report)?,
        ))
    }

    fn outcomes<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Outcome<'py>>> {
        (0..self.options.names.len()).map(|index| self.outcome(py, index)).collect()
    }
}

#[pymethods]
impl Race {
    #[new]
    fn new(options: &Bound<PyAny>, names: Vec<String>) -> PyResult<Self> {
        Ok(Self { options: Options::read(options, names, false)?.into(), episode: None, room: Vec::new() })
    }

    #[pyo3(signature = (seed, start = None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
        start: Option<&Bound<PyAny>>,
    ) -> PyResult<Vec<Outcome<'py>>> {
        Episode::start(&mut self.episode, &self.options, seed, start.map(read_start).transpose()?, true);
        self.outcomes(py)
    }

    /// For a race with one driver.
    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<Outcome<'py>> {
        self.advance(&[controls_of(controls(action)?)])?;
        self.outcome(action.py(), 0)
    }

    fn step_all<'py>(&mut self, py: Python<'py>, actions: Vec<Bound<PyAny>>) -> PyResult<Vec<Outcome<'py>>> {
        self.episode()?;
        let read = |(given, name)| action(given, ACTION, || format!("the action of {name}")).map(controls_of);
        let actions: Vec<Controls> =
            actions.iter().zip(&self.options.names).map(read).collect::<PyResult<_>>()?;
        self.advance(&actions)?;
        self.outcomes(py)
    }

    #[getter]
    fn track(&self) -> PyResult<Track> {
        Ok(self.episode()?.track.clone())
    }

    #[getter]
    fn seed(&self) -> PyResult<u64> {
        Ok(self.episode()?.seed)
    }

    /// Round the first agent.
    fn scene(&self) -> PyResult<Scene> {
        Ok(self.episode()?.scene(&self.options, self.options.policy_opponents))
    }

    fn replay(&mut self) -> PyResult<Vec<u8>> {
        Ok(self.episode.as_mut().ok_or_else(no_episode)?.game.replay())
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
