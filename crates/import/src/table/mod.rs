//! Tables with a point in each row: delimited text, and arrays.

mod guess;
mod header;
mod layout;
mod number;
mod separator;
mod sheet;
mod vocabulary;

use self::layout::Layout;
use self::sheet::Sheet;
use crate::trace::Trace;
use crate::{Options, Report};

const MAX_COLUMNS: usize = 1000;

pub fn read(text: &str, options: &Options, report: &mut Report) -> Result<Trace, String> {
    let sheet = Sheet::read(text, options, report)?;
    let own = if options.columns.is_none() { header::find(&sheet, report)? } else { None };
    let layout = own.map_or_else(|| layout_without_header(&sheet.columns, options, report), Ok)?;
    layout.used_columns().try_for_each(|column| sheet.check_column(column))?;
    let (x, y) = layout.coordinate_columns();
    sheet.check_pairs(x, y)?;
    layout.trace(&sheet.columns, report)
}

/// NaN is a missing value.
pub fn read_numbers(columns: &[Vec<f64>], options: &Options, report: &mut Report) -> Result<Trace, String> {
    layout_without_header(columns, options, report)?.trace(columns, report)
}

pub fn check_width(columns: usize) -> Result<(), String> {
    if (2..=MAX_COLUMNS).contains(&columns) {
        Ok(())
    } else {
        Err(format!("a table has a row for each point, with 2 to {MAX_COLUMNS} columns, not {columns}"))
    }
}

fn layout_without_header(
    columns: &[Vec<f64>],
    options: &Options,
    report: &mut Report,
) -> Result<Layout, String> {
    match &options.columns {
        Some(names) => header::given(names, columns.len()),
        None => guess::layout(columns, options, report),
    }
}
