//! Tables with a point in each row: delimited text, and arrays.

mod body;
mod guess;
mod header;
mod layout;
mod lists;
mod marks;
mod names;
pub mod number;
mod road;
mod separator;
mod sheet;
mod tenths;
mod vocabulary;

use self::layout::Layout;
pub use self::lists::read_named;
pub use self::marks::Mark;
use self::marks::Marks;
use self::sheet::Sheet;
pub use self::vocabulary::letters;
use crate::message::Message;
use crate::trace::{Trace, Unit};
use crate::{Notes, Options};

const MAX_COLUMNS: usize = 1000;

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Trace, Message> {
    let sheet = Sheet::read(text, options, notes)?;
    let own = if options.columns.is_none() { header::find(&sheet, notes)? } else { None };
    let (names, layout) = own.map_or((Vec::new(), None), |it| (it.names, Some(it.layout)));
    let marks = Marks::find(&names, &sheet.words());
    let are_cones = marks.as_ref().is_some_and(Marks::are_cones);
    let layout =
        layout.map_or_else(|| layout_without_header(&sheet.columns, are_cones, options, notes), Ok)?;
    layout.used_columns().try_for_each(|column| sheet.check_column(column))?;
    let trace = trace(&layout, &names, &sheet.columns, marks, notes)?;
    // A receiver may log half a fix. In any other table, it is a slip that would lose a corner.
    if trace.unit != Unit::Degrees {
        let (x, y) = layout.coordinate_columns();
        sheet.check_pairs(x, y)?;
    }
    Ok(trace)
}

/// NaN is a missing value.
pub fn read_numbers(columns: &[Vec<f64>], options: &Options, notes: &mut Notes) -> Result<Trace, Message> {
    trace(&layout_without_header(columns, false, options, notes)?, &[], columns, None, notes)
}

/// `names` are the header's, if there is one.
fn trace(
    layout: &Layout,
    names: &[String],
    columns: &[Vec<f64>],
    marks: Option<Marks>,
    notes: &mut Notes,
) -> Result<Trace, Message> {
    let road = layout.road(columns, notes)?;
    if let Some(trace) = marks.or_else(|| Marks::of_flags(&road)).and_then(|marks| marks.trace(&road, notes))
    {
        return trace;
    }
    let likely_scale = tenths::scale(&road, names, columns);
    Ok(Trace { likely_scale, ..road.trace(notes) })
}

pub fn check_width(columns: usize) -> Result<(), Message> {
    if (2..=MAX_COLUMNS).contains(&columns) {
        Ok(())
    } else {
        Err(format!("a table has a row for each point, with 2 to {MAX_COLUMNS} columns, not {columns}")
            .into())
    }
}

fn layout_without_header(
    columns: &[Vec<f64>],
    are_cones: bool,
    options: &Options,
    notes: &mut Notes,
) -> Result<Layout, Message> {
    match &options.columns {
        Some(names) => header::given(names, columns.len()),
        None => guess::layout(columns, are_cones || options.half_width.is_some(), notes),
    }
}
