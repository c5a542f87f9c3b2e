//! A track with what its episodes share, and the choice of one for each episode.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use botyard_core::race::house::Plan;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::{self, Scanner, circuits};
use botyard_import::{Flag, Message, Options};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::files;

/// Far more than a training run uses, and short enough to type.
const RANDOM_CIRCUITS: u64 = 1 << 32;

fn keyword(flag: Flag) -> String {
    flag.name().replace('-', "_")
}

/// An importer's message, with its options as keyword arguments.
fn with_keywords(message: Message) -> String {
    message.worded(|flag| if flag.is_switch() { keyword(flag) + "=True" } else { keyword(flag) })
}

fn import_options(arguments: &Bound<PyDict>) -> PyResult<Options> {
    let flags = || Flag::ALL.iter().copied();
    let mut options = Options::default();
    for (name, value) in arguments {
        let name = name.to_string();
        let flag = flags().find(|&flag| keyword(flag) == name).ok_or_else(|| {
            let known = Vec::from_iter(flags().map(keyword)).join(", ");
            PyTypeError::new_err(format!("there is no option '{name}': the options are {known}"))
        })?;
        let is_set = if flag.is_switch() {
            let wrong = |_| PyTypeError::new_err(format!("{name} must be True or False, not {value:?}"));
            value.extract().map_err(wrong)?
        } else {
            !value.is_none()
        };
        if is_set {
            options
                .set_flag(flag, &value.to_string())
                .map_err(|cause| PyValueError::new_err(with_keywords(cause)))?;
        }
    }
    Ok(options)
}

/// A circuit: built in, random by seed, or from any file that Botyard imports.
#[pyclass(frozen, module = "botyard")]
#[derive(Clone)]
pub struct Track(Arc<Shared>);

struct Shared {
    scanner: Scanner,
    /// For the car that last wanted one.
    plan: Mutex<Option<Arc<Plan>>>,
}

impl Track {
    fn of(track: impl Into<Arc<track::Track>>) -> Self {
        Self(Arc::new(Shared { scanner: Scanner::new(track.into()), plan: Mutex::default() }))
    }

    pub fn geometry(&self) -> &Arc<track::Track> {
        self.0.scanner.track()
    }

    pub fn scanner(&self) -> &Scanner {
        &self.0.scanner
    }

    pub fn house_plan(&self, car: CarModel) -> Arc<Plan> {
        let mut plan = self.0.plan.lock().unwrap_or_else(PoisonError::into_inner);
        plan.take_if(|plan| *plan.car() != car);
        plan.get_or_insert_with(|| Arc::new(Plan::for_car(self.geometry().clone(), car))).clone()
    }

    fn open(source: &Path, options: &Options) -> PyResult<Self> {
        let name = source.to_str().unwrap_or_default();
        let refuse =
            |cause| PyValueError::new_err(format!("track {}: {}", source.display(), with_keywords(cause)));
        let bytes = if let Some(circuit) = circuits::named(name) {
            circuit.track().to_json(None).into()
        } else if let Some(seed) = Seed::named(name).filter(|_| !source.exists()) {
            seed.map_err(|cause| refuse(cause.into()))?.track().to_json(None).into()
        } else {
            let names = circuits::ALL.iter().map(|circuit| circuit.name);
            files::read("track", source, names.chain(["random", "random:SEED"]))?
        };
        let file_name = source.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::of(botyard_import::read(&bytes, &file_name, options).map_err(refuse)?.track))
    }
}

#[pymethods]
impl Track {
    #[new]
    #[pyo3(signature = (source, **flags))]
    fn new(source: PathBuf, flags: Option<&Bound<PyDict>>) -> PyResult<Self> {
        Self::open(&source, &flags.map(import_options).transpose()?.unwrap_or_default())
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        let refuse = |cause| PyValueError::new_err(format!("track: {cause}"));
        track::Track::from_json(text).map(Self::of).map_err(refuse)
    }

    fn to_json(&self) -> String {
        self.geometry().to_json(None)
    }

    #[getter]
    fn name(&self) -> &str {
        self.geometry().name()
    }

    #[getter]
    fn length(&self) -> f64 {
        self.geometry().length()
    }

    #[getter]
    fn half_width(&self) -> f64 {
        self.geometry().half_width()
    }

    #[getter]
    fn centerline(&self) -> Vec<(f64, f64)> {
        self.geometry().file().centerline.iter().map(|point| (point.x, point.y)).collect()
    }

    #[pyo3(signature = (s, d = 0.0))]
    fn point(&self, s: f64, d: f64) -> (f64, f64) {
        self.geometry().pose(s, d).0.into()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(),)))
    }

    fn __repr__(&self) -> String {
        format!("<Track {:?}, {:.0} m>", self.name(), self.length())
    }
}

/// One entry of the `track` option.
pub enum Choice {
    Fixed(Track),
    Fresh(Difficulty),
}

impl Choice {
    pub fn read_all(option: &Bound<PyAny>) -> PyResult<Vec<Self>> {
        let is_one = option.is_instance_of::<Track>() || option.extract::<PathBuf>().is_ok();
        match option.extract::<Vec<Bound<PyAny>>>() {
            Ok(entries) if entries.is_empty() => {
                Err(PyValueError::new_err("track must not be an empty list"))
            }
            Ok(entries) if !is_one => entries.iter().map(Self::read).collect(),
            _ => Ok(vec![Self::read(option)?]),
        }
    }

    fn read(entry: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(track) = entry.cast::<Track>() {
            return Ok(Self::Fixed(track.get().clone()));
        }
        let source: PathBuf = entry.extract().map_err(|_| {
            PyTypeError::new_err(format!(
                "track must be a name, a path, a Track or a list of them, not {entry:?}"
            ))
        })?;
        let name = source.to_string_lossy().to_lowercase();
        match name.strip_prefix("random:").map(str::parse) {
            _ if name == "random" => Ok(Self::Fresh(Difficulty::default())),
            Some(Ok(difficulty)) => Ok(Self::Fresh(difficulty)),
            _ => Track::open(&source, &Default::default()).map(Self::Fixed),
        }
    }

    /// `choose` gives a number below its argument.
    pub fn track(&self, choose: impl FnOnce(u64) -> u64) -> Track {
        match *self {
            Self::Fixed(ref track) => track.clone(),
            Self::Fresh(difficulty) => {
                Track::of(Seed { number: choose(RANDOM_CIRCUITS), difficulty }.track())
            }
        }
    }
}
