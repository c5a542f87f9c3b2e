//! Many races of one driver each, stepped on all cores without the GIL.

use std::sync::Arc;

use botyard_core::race::car::Controls;
use botyard_core::replay::Saving;
use numpy::{AllowTypeChange, Element, PyArray1, PyArray2, PyArrayLike2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;

use super::episode::{Driver, Episode, Info, Key};
use super::options::Options;
use super::workers::Workers;
use super::{ACTION, controls_of};
use crate::arguments::{finite, no_episode, whole};

const MAX_RACES: u32 = 16_384;
const MAX_THREADS: u32 = 1024;
/// Fewer take less time than waking a thread does.
const MIN_RACES_PER_THREAD: usize = 32;

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// The observations, the rewards, terminated, truncated and the infos.
type Outcomes<'py> =
    (Bound<'py, PyArray2<f32>>, Column<'py, f64>, Column<'py, bool>, Column<'py, bool>, Bound<'py, PyDict>);

/// The native half of the vector environment.
#[pyclass(module = "botyard._native")]
#[derive(Clone)]
pub struct Races {
    options: Arc<Options>,
    episodes: Vec<Option<Episode>>,
    workers: Workers,
}

impl Races {
    /// Gives `change` each race with its index, and reports on them all.
    fn update<'py>(
        &mut self,
        py: Python<'py>,
        change: impl Fn(&Options, usize, &mut Option<Episode>) + Sync,
    ) -> PyResult<Outcomes<'py>> {
        let Self { options, episodes, workers } = self;
        let pool = workers.pool()?;
        let (count, size) = (episodes.len(), options.observer.size());
        let mut observations = vec![0.0; count * size];
        let work = |(index, (episode, observation)): (usize, (&mut Option<Episode>, &mut [f32]))| {
            change(options, index, episode);
            let episode = episode.as_ref().expect("every change leaves an episode");
            episode.observe(options, 0, observation);
            (episode.drivers[0], episode.info(0))
        };
        let reports: Vec<Report> = py.detach(|| match pool {
            Some(pool) => pool.install(|| {
                episodes.par_iter_mut().zip(observations.par_chunks_mut(size)).enumerate().map(work).collect()
            }),
            None => episodes.iter_mut().zip(observations.chunks_mut(size)).enumerate().map(work).collect(),
        });
        Ok((
            PyArray1::from_vec(py, observations).reshape([count, size])?,
            column(py, &reports, |(driver, _)| driver.reward),
            column(py, &reports, |(driver, _)| driver.terminated),
            column(py, &reports, |(driver, _)| driver.truncated),
            infos(py, &reports)?,
        ))
    }

    fn read_actions(&self, actions: &Bound<PyAny>) -> PyResult<Vec<Controls>> {
        let count = self.episodes.len();
        let wrong = |found: String| {
            PyValueError::new_err(format!("actions must be numbers of shape ({count}, 3), not {found}"))
        };
        let shape = || actions.getattr("shape").map_or(actions.get_type().to_string(), |it| it.to_string());
        let array = actions.extract::<PyArrayLike2<f64, AllowTypeChange>>().map_err(|_| wrong(shape()))?;
        // A column of a packed record array does not lie on whole numbers' boundaries.
        let array = match array.getattr("flags")?.getattr("aligned")?.is_truthy()? {
            true => array,
            false => array.call_method0("copy")?.extract()?,
        };
        let array = array.as_array();
        if array.dim() != (count, 3) {
            return Err(wrong(format!("{:?}", array.dim())));
        }
        let row = |row| finite([0, 1, 2].map(|n| array[[row, n]]), ACTION, || format!("actions[{row}]"));
        (0..count).map(|index| row(index).map(controls_of)).collect()
    }
}

type Report = (Driver, Info);

fn column<'py, T: Element>(
    py: Python<'py>,
    reports: &[Report],
    value: impl Fn(&Report) -> T,
) -> Column<'py, T> {
    PyArray1::from_iter(py, reports.iter().map(value))
}

/// In Gymnasium's form: an array for each key, and a mask of the races that have it.
fn infos<'py>(py: Python<'py>, reports: &[Report]) -> PyResult<Bound<'py, PyDict>> {
    let infos = PyDict::new(py);
    macro_rules! add {
        ($($key:ident as $type:ty),*) => {$(
            infos.set_item(stringify!($key), column(py, reports, |(_, info)| info.$key as $type))?;
            infos.set_item(concat!("_", stringify!($key)), column(py, reports, |_| true))?;
        )*};
    }
    add!(time as f64, x as f64, y as f64, distance as f64);
    add!(lap as i64, position as i64, crashes as i64, finished as bool);
    Ok(infos)
}

fn restart(options: &Options, episode: &mut Option<Episode>, seed: Option<u64>) {
    let key = episode.as_ref().map_or(Key::default(), |episode| episode.key).next(seed);
    *episode = Some(Episode::start(options, key, Saving::Nothing));
}

#[pymethods]
impl Races {
    /// `sizes` has `num_envs` and `threads`.
    #[new]
    fn new(options: &Bound<PyAny>, name: String, sizes: &Bound<PyAny>) -> PyResult<Self> {
        let count = whole(sizes, "num_envs", 1..=MAX_RACES)? as usize;
        let threads = match sizes.getattr("threads")?.is_none() {
            true => std::thread::available_parallelism()?.get().min(count / MIN_RACES_PER_THREAD),
            false => whole(sizes, "threads", 1..=MAX_THREADS)? as usize,
        };
        let options = Options::read(options, vec![name])?.into();
        Ok(Self { options, episodes: vec![None; count], workers: Workers::new(threads) })
    }

    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<Option<u64>>,
        mask: Vec<bool>,
    ) -> PyResult<Outcomes<'py>> {
        let count = self.episodes.len();
        for (name, given) in [("seed", seeds.len()), ("reset_mask", mask.len())] {
            if given != count {
                return Err(PyValueError::new_err(format!("{name} must have {count} entries, not {given}")));
            }
        }
        self.update(py, |options, index, episode| {
            if mask[index] || episode.is_none() {
                restart(options, episode, seeds[index]);
            }
        })
    }

    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Outcomes<'py>> {
        self.episodes[0].as_ref().ok_or_else(no_episode)?;
        let controls = self.read_actions(actions)?;
        self.update(actions.py(), |options, index, episode| match episode {
            Some(running) if !running.is_over() => running.step(options, &controls[index..=index]),
            _ => restart(options, episode, None),
        })
    }

    fn end_threads(&mut self) {
        self.workers.end();
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
