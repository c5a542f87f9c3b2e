//! Tables with a point in each row: delimited text, and arrays.

mod body;
mod guess;
mod header;
mod layout;
mod names;
mod number;
mod separator;
mod sheet;
mod vocabulary;

use self::layout::Layout;
use self::sheet::Sheet;
use crate::message::Message;
use crate::trace::{Trace, Unit};
use crate::{Notes, Options};

const MAX_COLUMNS: usize = 1000;

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Trace, Message> {
    let sheet = Sheet::read(text, options, notes)?;
    let own = if options.columns.is_none() { header::find(&sheet, notes)? } else { None };
    let layout = own.map_or_else(|| layout_without_header(&sheet.columns, options, notes), Ok)?;
    layout.used_columns().try_for_each(|column| sheet.check_column(column))?;
    let trace = layout.trace(&sheet.columns, notes)?;
    // A receiver may log half a fix. In any other table, it is a slip that would lose a corner.
    if trace.unit != Unit::Degrees {
        let (x, y) = layout.coordinate_columns();
        sheet.check_pairs(x, y)?;
    }
    Ok(trace)
}

/// NaN is a missing value.
pub fn read_numbers(columns: &[Vec<f64>], options: &Options, notes: &mut Notes) -> Result<Trace, Message> {
    layout_without_header(columns, options, notes)?.trace(columns, notes)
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
    options: &Options,
    notes: &mut Notes,
) -> Result<Layout, Message> {
    match &options.columns {
        Some(names) => header::given(names, columns.len()),
        None => guess::layout(columns, options, notes),
    }
}
