//! The arrays that one step of many races fills, a part at a time and on any thread.

use numpy::ndarray::{Array2, ArrayViewMut2, Axis, Slice};
use numpy::{Element, PyArray2};
use pyo3::prelude::*;

use super::options::Options;
use super::report::{Layout, Report};

/// With rows that are a power of two long, all the values of one car would compete for one set of the cache.
const PADDING: usize = 24;

/// The observations have a row for each car. The others have a row for each value of the [`Layout`].
pub struct Tables {
    observations: Array2<f32>,
    floats: Array2<f64>,
    wholes: Array2<i64>,
    flags: Array2<bool>,
}

pub type Arrays<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<f64>>,
    Bound<'py, PyArray2<i64>>,
    Bound<'py, PyArray2<bool>>,
);

/// The share of some of the cars.
pub struct Part<'a> {
    observations: ArrayViewMut2<'a, f32>,
    floats: ArrayViewMut2<'a, f64>,
    wholes: ArrayViewMut2<'a, i64>,
    flags: ArrayViewMut2<'a, bool>,
}

fn table<T: Clone + Default>(values: usize, cars: usize) -> Array2<T> {
    let mut table = Array2::from_elem((values, cars + PADDING), T::default());
    table.slice_axis_inplace(Axis(1), Slice::from(..cars));
    table
}

impl Tables {
    pub fn new(Options { observer, layout, .. }: &Options, cars: usize) -> Self {
        Self {
            observations: Array2::zeros((cars, observer.size())),
            floats: table(layout.floats.len(), cars),
            wholes: table(layout.wholes.len(), cars),
            flags: table(layout.flags.len(), cars),
        }
    }

    /// Of `cars` each, but for the last.
    pub fn parts(&mut self, cars: usize) -> impl Iterator<Item = Part<'_>> {
        let observations = self.observations.axis_chunks_iter_mut(Axis(0), cars);
        let numbers = self
            .floats
            .axis_chunks_iter_mut(Axis(1), cars)
            .zip(self.wholes.axis_chunks_iter_mut(Axis(1), cars));
        let parts = observations.zip(numbers).zip(self.flags.axis_chunks_iter_mut(Axis(1), cars));
        parts.map(|((observations, (floats, wholes)), flags)| Part { observations, floats, wholes, flags })
    }

    pub fn into_arrays(self, py: Python) -> Arrays {
        fn array<T: Element>(py: Python, table: Array2<T>) -> Bound<PyArray2<T>> {
            PyArray2::from_owned_array(py, table)
        }
        (array(py, self.observations), array(py, self.floats), array(py, self.wholes), array(py, self.flags))
    }
}

impl Part<'_> {
    #[inline]
    pub fn observation(&mut self, car: usize) -> &mut [f32] {
        self.observations.row_mut(car).into_slice().expect("a row is contiguous")
    }

    #[inline]
    pub fn write(&mut self, car: usize, layout: &Layout, report: &Report) {
        for (row, (index, _)) in layout.floats.iter().enumerate() {
            self.floats[(row, car)] = report.floats[*index];
        }
        for (row, (index, _)) in layout.wholes.iter().enumerate() {
            self.wholes[(row, car)] = report.wholes[*index];
        }
        for (row, (index, _)) in layout.flags.iter().enumerate() {
            self.flags[(row, car)] = report.flags[*index];
        }
    }
}
