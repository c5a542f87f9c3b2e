//! The car's step and the racing line, on arrays.

use botyard_core::math::Vec2;
use botyard_core::race::car::{Body, CAR};
use botyard_core::race::golden;
use botyard_core::race::line::{LinePoint, RacingLine};
use botyard_core::race::model::CarModel;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::{Track, controls_of};

/// The `car` option: a model's name, or a mapping as in a venue file.
pub fn read_car(car: &Bound<PyAny>) -> PyResult<CarModel> {
    let as_json = car.py().import("botyard.options")?.getattr("car_as_json")?;
    CarModel::from_json(&as_json.call1((car,))?.extract::<String>()?).map_err(PyValueError::new_err)
}

/// Both are flat, with six numbers for each state and three for each action.
#[pyfunction]
pub fn step_cars<'py>(
    car: &Bound<'py, PyAny>,
    states: PyReadonlyArray1<f64>,
    actions: PyReadonlyArray1<f64>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (model, states, actions) = (read_car(car)?, states.as_slice()?, actions.as_slice()?);
    let step = |(&[x, y, heading, speed, slip, yaw_rate], &action): (&[f64; 6], &[f64; 3])| {
        let mut body = Body::moving(Vec2::new(x, y), heading, speed, slip, yaw_rate);
        model.step(&mut body, controls_of(action).clamped(), CAR.v_max);
        [body.pos.x, body.pos.y, body.heading(), body.speed, body.slip(), body.yaw_rate()]
    };
    let stepped = states.as_chunks().0.iter().zip(actions.as_chunks().0).flat_map(step);
    Ok(PyArray1::from_iter(car.py(), stepped))
}

/// Flat, with the fields of `botyard.RacingLine` for each point.
#[pyfunction]
pub fn racing_line<'py>(track: &Track, car: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let model = read_car(car)?;
    let line = car.py().detach(|| RacingLine::find(track.geometry(), &model));
    let row = |&LinePoint { distance, pos, heading, curvature, speed, acceleration, time, s, d, .. }| {
        [distance, pos.x, pos.y, heading, curvature, speed, acceleration, time, s, d]
    };
    Ok(PyArray1::from_iter(car.py(), line.points().iter().flat_map(row)))
}

/// It must equal the native build's and the page's.
#[pyfunction]
pub fn golden_hash_with_grip() -> String {
    golden::run_with_grip().hash
}
