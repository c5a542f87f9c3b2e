//! A table that comes as one named list for each column.

use std::iter::repeat;

use super::layout::Layout;
use super::marks::Marks;
use super::{check_width, number, trace, vocabulary};
use crate::message::Message;
use crate::report::{count, quote};
use crate::trace::Trace;
use crate::{Decimal, Notes};

type List<'a> = (&'a str, Vec<String>);

/// `None` unless the names include coordinates.
pub fn read_named(lists: &[List], notes: &mut Notes) -> Option<Result<Trace, Message>> {
    let layout = Layout::new(lists.iter().map(|(name, _)| vocabulary::column(name)).collect()).ok()??;
    Some(check(lists, &layout).and_then(|()| read(lists, &layout, notes)))
}

fn check(lists: &[List], layout: &Layout) -> Result<(), Message> {
    check_width(lists.len())?;
    let (x, y) = layout.coordinate_columns();
    let [(x_name, xs), (y_name, ys)] = [&lists[x], &lists[y]];
    if xs.len() != ys.len() {
        let [x_name, y_name] = [x_name, y_name].map(|name| quote(name));
        return Err(
            format!("{x_name} has {}, and {y_name} has {}", count(xs.len(), "value"), ys.len()).into()
        );
    }
    for (name, cells) in layout.used_columns().map(|column| &lists[column]) {
        if let Some(cell) = cells.iter().find(|it| !number::is_missing(it) && !number::is_number(it)) {
            return Err(format!("{} in {} is not a number", quote(cell), quote(name)).into());
        }
    }
    Ok(())
}

fn read(lists: &[List], layout: &Layout, notes: &mut Notes) -> Result<Trace, Message> {
    let used = Vec::from_iter(layout.used_columns());
    let rows = used.iter().map(|&column| lists[column].1.len()).max().unwrap_or(0);
    // Two edges may differ in length. Any other list of another length is no column.
    let numbers = |(column, (_, cells)): (usize, &List)| {
        let values = cells.iter().map(|cell| number::read(cell, Decimal::Point).unwrap_or(f64::NAN));
        let length = if cells.len() == rows || used.contains(&column) { rows } else { 0 };
        values.chain(repeat(f64::NAN)).take(length).collect()
    };
    let columns: Vec<Vec<f64>> = lists.iter().enumerate().map(numbers).collect();
    let names = Vec::from_iter(lists.iter().map(|(name, _)| name.to_string()));
    let quoted = Vec::from_iter(used.iter().map(|&column| quote(&names[column])));
    notes.read(format!("The lists {}, of {}.", quoted.join(", "), count(rows, "value")));
    let words = Vec::from_iter(lists.iter().map(|(_, cells)| cells.iter().map(String::as_str).collect()));
    trace(layout, &names, &columns, Marks::find(&names, &words), notes)
}
