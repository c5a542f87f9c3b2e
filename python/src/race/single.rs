//! One race after another, for one or several drivers, each recorded.

use std::sync::Arc;

use botyard_core::race::car::Controls;
use botyard_core::replay::Saving;
use numpy::PyArray1;
use pyo3::prelude::*;

use super::episode::{Episode, Info, Key};
use super::options::Options;
use super::{ACTION, Track, controls, controls_of};
use crate::arguments::{action, no_episode};

/// An observation, the reward, terminated, truncated and the info.
type Outcome<'py> = (Bound<'py, PyArray1<f32>>, f64, bool, bool, Info);

/// The native half of the Gymnasium and PettingZoo racing environments.
#[pyclass(module = "botyard._native")]
#[derive(Clone)]
pub struct Race {
    options: Arc<Options>,
    episode: Option<Episode>,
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

    fn outcome<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Outcome<'py>> {
        let (episode, mut observation) = (self.episode()?, vec![0.0; self.options.observer.size()]);
        episode.observe(&self.options, index, &mut observation);
        let (driver, observation) = (episode.drivers[index], PyArray1::from_slice(py, &observation));
        Ok((observation, driver.reward, driver.terminated, driver.truncated, episode.info(index)))
    }

    fn outcomes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Outcome<'py>>> {
        (0..self.options.names.len()).map(|index| self.outcome(py, index)).collect()
    }
}

#[pymethods]
impl Race {
    #[new]
    fn new(options: &Bound<PyAny>, names: Vec<String>) -> PyResult<Self> {
        Ok(Self { options: Options::read(options, names)?.into(), episode: None })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Vec<Outcome<'py>>> {
        let key = self.episode.as_ref().map_or(Key::default(), |episode| episode.key).next(seed);
        self.episode = Some(Episode::start(&self.options, key, Saving::Everything));
        self.outcomes(py)
    }

    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<Outcome<'py>> {
        self.advance(&[controls_of(controls(action)?)])?;
        self.outcome(action.py(), 0)
    }

    fn step_all<'py>(&mut self, py: Python<'py>, actions: Vec<Bound<PyAny>>) -> PyResult<Vec<Outcome<'py>>> {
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

    fn poses(&self) -> PyResult<Vec<(f64, f64, f64)>> {
        let cars = self.episode()?.venue.world().cars().iter();
        Ok(cars.map(|car| (car.body.pos.x, car.body.pos.y, car.body.heading())).collect())
    }

    /// Of the first driver.
    fn ray_ends(&self) -> PyResult<Vec<(f64, f64)>> {
        let (episode, opponents) = (self.episode()?, self.options.settings.setup.house_cars);
        Ok(self.options.observer.ray_ends(&episode.track, &episode.venue.world().cars()[opponents]))
    }

    fn replay(&mut self) -> PyResult<Vec<u8>> {
        Ok(self.episode.as_mut().ok_or_else(no_episode)?.venue.recorder().rest_of_file())
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
