//! Tables with a point in each row: delimited text, and arrays.

mod body;
mod guess;
mod header;
mod layout;
mod marks;
mod names;
pub mod number;
mod road;
mod separator;
mod sheet;
mod tenths;
mod vocabulary;

use self::layout::Layout;
pub use self::marks::Mark;
use self::marks::Marks;
use self::sheet::Sheet;
pub use self::vocabulary::letters;
use crate::message::Message;
use crate::report::{count, quote};
use crate::trace::{Trace, Unit};
use crate::{Decimal, Notes, Options};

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

/// Reads lists that each have a name. `None` unless the names include coordinates.
pub fn read_named(lists: &[(&str, Vec<String>)], notes: &mut Notes) -> Option<Result<Trace, Message>> {
    let layout = Layout::new(lists.iter().map(|(name, _)| vocabulary::column(name)).collect()).ok()??;
    let mut read = || {
        check_width(lists.len())?;
        let (x, y) = layout.coordinate_columns();
        let [(x_name, xs), (y_name, ys)] = [&lists[x], &lists[y]];
        if xs.len() != ys.len() {
            return Err(format!(
                "{} has {}, and {} has {}",
                quote(x_name),
                count(xs.len(), "value"),
                quote(y_name),
                ys.len()
            )
            .into());
        }
        let rows = layout.used_columns().map(|column| lists[column].1.len()).max().unwrap_or(0);
        let numbers = |cells: &[String]| {
            let values = cells.iter().map(|cell| number::read(cell, Decimal::Point).unwrap_or(f64::NAN));
            values.chain(std::iter::repeat(f64::NAN)).take(rows).collect()
        };
        let is_wanted =
            |column: usize| lists[column].1.len() == rows || layout.used_columns().any(|it| it == column);
        let columns: Vec<Vec<f64>> =
            (0..lists.len()).map(|n| if is_wanted(n) { numbers(&lists[n].1) } else { Vec::new() }).collect();
        for (name, cells) in layout.used_columns().map(|column| &lists[column]) {
            if let Some(cell) = cells.iter().find(|it| !number::is_missing(it) && !number::is_number(it)) {
                return Err(format!("{} in {} is not a number", quote(cell), quote(name)).into());
            }
        }
        let names = Vec::from_iter(lists.iter().map(|(name, _)| name.to_string()));
        let used = Vec::from_iter(layout.used_columns().map(|column| quote(&names[column])));
        notes.read(format!("The lists {}, of {}.", used.join(", "), count(rows, "value")));
        let words = Vec::from_iter(lists.iter().map(|(_, cells)| cells.iter().map(String::as_str).collect()));
        trace(&layout, &names, &columns, Marks::find(&names, &words), notes)
    };
    Some(read())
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
