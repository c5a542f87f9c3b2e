//! A track with what its episodes share.

use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use botyard_core::race::house::Plan;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::random::Seed;
use botyard_core::race::track::{self, circuits};
use botyard_import::{File, Flag, Message, Options};
use botyard_scan::BatchScanner;
use pyo3::exceptions::{PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::as_json;
use crate::files;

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
    scanner: BatchScanner,
    /// At each whole metre of the lap and one more, once an observation wants them.
    curvatures: OnceLock<Vec<f64>>,
    /// For the car that last wanted one.
    plan: Mutex<Option<Arc<Plan>>>,
}

impl Track {
    pub fn of(track: impl Into<Arc<track::Track>>) -> Self {
        let (curvatures, plan) = Default::default();
        Self(Arc::new(Shared { scanner: BatchScanner::new(track.into()), curvatures, plan }))
    }

    pub fn geometry(&self) -> &Arc<track::Track> {
        self.0.scanner.track()
    }

    pub fn scanner(&self) -> &BatchScanner {
        &self.0.scanner
    }

    /// Of the centerline at arc length `s`, which wraps.
    pub fn curvature(&self, s: f64) -> f64 {
        let road = self.geometry();
        let each_metre = || (0..road.length() as u32 + 2).map(|metre| road.curvature(metre.into())).collect();
        let (table, s) = (self.0.curvatures.get_or_init(each_metre), road.wrap(s));
        let metre = s as usize;
        table[metre] + (table[metre + 1] - table[metre]) * (s - metre as f64)
    }

    pub fn house_plan(&self, car: CarModel) -> Arc<Plan> {
        let mut plan = self.0.plan.lock().unwrap_or_else(PoisonError::into_inner);
        plan.take_if(|plan| *plan.car() != car);
        plan.get_or_insert_with(|| Arc::new(Plan::for_car(self.geometry().clone(), car))).clone()
    }

    pub fn open(source: &Path, options: &Options) -> PyResult<Self> {
        Self::open_with(source, None, options)
    }

    fn open_with(source: &Path, second: Option<PathBuf>, options: &Options) -> PyResult<Self> {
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
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = File { name: &name_of(source), bytes: &bytes };
        let picture =
            || file.picture_names().iter().map(|name| source.with_file_name(name)).find(|it| it.is_file());
        let read_second = |path: PathBuf| files::read_start(&path).map(|bytes| (name_of(&path), bytes));
        let second = second.or_else(picture).map(read_second).transpose()?;
        let second = second.as_ref().map(|(name, bytes)| File { name, bytes });
        let files = Vec::from_iter([file].into_iter().chain(second));
        let import = botyard_import::read_together(&files, options).map_err(refuse)?;
        for warning in import.notes.warnings() {
            let text =
                CString::new(format!("track {}: {}", source.display(), with_keywords(warning.clone())))?;
            Python::attach(|py| PyErr::warn(py, &py.get_type::<PyUserWarning>(), &text, 1))?;
        }
        Ok(Self::of(import.track))
    }
}

#[pymethods]
impl Track {
    #[new]
    #[pyo3(signature = (source, second=None, **flags))]
    fn new(source: PathBuf, second: Option<PathBuf>, flags: Option<&Bound<PyDict>>) -> PyResult<Self> {
        Self::open_with(&source, second, &flags.map(import_options).transpose()?.unwrap_or_default())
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

    #[getter]
    fn obstacles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.geometry().obstacles_as_json().to_string(),))
    }

    #[pyo3(signature = (obstacles, seed = None))]
    fn with_obstacles(&self, obstacles: &Bound<PyAny>, seed: Option<u64>) -> PyResult<Self> {
        let given = as_json("obstacles", obstacles)?;
        let given = seed.map_or(given.clone(), |seed| serde_json::json!({ "count": given, "seed": seed }));
        track::Track::clone(self.geometry())
            .with_obstacles_of(&given)
            .map(Self::of)
            .map_err(PyValueError::new_err)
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
