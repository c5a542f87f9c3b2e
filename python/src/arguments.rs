//! Reads options and actions, with errors that name the one at fault.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

use numpy::{AllowTypeChange, PyArrayLike2};
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// `kind` says what a right value is.
pub fn option<'py, T: FromPyObjectOwned<'py>>(
    options: &Bound<'py, PyAny>,
    name: &str,
    kind: &str,
) -> PyResult<T> {
    let value = options.getattr(name)?;
    value.extract().map_err(|_| PyTypeError::new_err(format!("{name} must be {kind}, not {value:?}")))
}

pub fn whole(options: &Bound<PyAny>, name: &str, range: RangeInclusive<u32>) -> PyResult<u32> {
    let (low, high) = range.into_inner();
    let number: i64 = option(options, name, &format!("a whole number from {low} to {high}"))?;
    within(name, number, low.into()..=high.into()).map(|number| number as u32)
}

pub fn number(options: &Bound<PyAny>, name: &str, range: RangeInclusive<f64>) -> PyResult<f64> {
    within(name, option(options, name, "a number")?, range)
}

pub fn optional_number(
    options: &Bound<PyAny>,
    name: &str,
    range: RangeInclusive<f64>,
) -> PyResult<Option<f64>> {
    (!options.getattr(name)?.is_none()).then(|| number(options, name, range)).transpose()
}

/// For a setting that the core reads as it does from a venue file.
pub fn as_json(name: &str, value: &Bound<PyAny>) -> PyResult<serde_json::Value> {
    let wrong = || {
        PyTypeError::new_err(format!(
            "{name} must be made of dicts, lists, words and finite numbers, not {value:?}"
        ))
    };
    let text =
        value.py().import("botyard.options")?.call_method1("as_json", (value,)).map_err(|_| wrong())?;
    serde_json::from_str(&text.extract::<String>()?).map_err(|_| wrong())
}

pub fn within<T: PartialOrd + Display + Debug>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> PyResult<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(PyValueError::new_err(format!(
        "{name} must be from {} to {}, not {value:?}",
        range.start(),
        range.end()
    )))
}

/// One finite number for each of `fields`. `whose` is called only for an error.
pub fn action<const N: usize>(
    action: &Bound<PyAny>,
    fields: [&str; N],
    whose: impl Fn() -> String,
) -> PyResult<[f64; N]> {
    let wrong_shape = |_| {
        PyValueError::new_err(format!(
            "{} must be {N} numbers ({}), not {action:?}",
            whose(),
            fields.join(", ")
        ))
    };
    finite(action.extract().map_err(wrong_shape)?, fields, &whose)
}

pub fn finite<const N: usize>(
    numbers: [f64; N],
    fields: [&str; N],
    whose: impl Fn() -> String,
) -> PyResult<[f64; N]> {
    match numbers.iter().zip(fields).find(|(number, _)| !number.is_finite()) {
        Some((number, field)) => {
            Err(PyValueError::new_err(format!("{field} in {} must be finite, not {number}", whose())))
        }
        None => Ok(numbers),
    }
}

pub fn no_episode() -> PyErr {
    PyRuntimeError::new_err("no episode is running: call reset() first")
}

/// A vector environment's actions: `count` rows of finite numbers, each of which `convert` reads.
pub fn action_rows<const N: usize, T>(
    actions: &Bound<PyAny>,
    count: usize,
    fields: [&str; N],
    convert: impl Fn([f64; N]) -> T,
) -> PyResult<Vec<T>> {
    let wrong = |found: String| {
        PyValueError::new_err(format!("actions must be numbers of shape ({count}, {N}), not {found}"))
    };
    let shape = || actions.getattr("shape").map_or(actions.get_type().to_string(), |it| it.to_string());
    let array = actions.extract::<PyArrayLike2<f64, AllowTypeChange>>().map_err(|_| wrong(shape()))?;
    // A column of a packed record array does not lie on whole numbers' boundaries.
    let array = match array.getattr("flags")?.getattr("aligned")?.is_truthy()? {
        true => array,
        false => array.call_method0("copy")?.extract()?,
    };
    let array = array.as_array();
    if array.dim() != (count, N) {
        return Err(wrong(format!("{:?}", array.dim())));
    }
    let numbers = array.as_standard_layout();
    let numbers = numbers.as_slice().expect("its layout is the standard one");
    let rows = numbers.as_chunks().0;
    // Without an early exit, this test is vectorised.
    if !numbers.iter().fold(true, |all, number| all & number.is_finite()) {
        rows.iter()
            .enumerate()
            .try_for_each(|(index, &row)| finite(row, fields, || format!("actions[{index}]")).map(drop))?;
    }
    Ok(rows.iter().copied().map(convert).collect())
}
