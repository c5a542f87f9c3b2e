//! Tells a table's points from what stands above, among and below them.

use super::check_width;
use super::names::count_names;
use super::number::{is_missing, is_number};
use super::separator::Row;
use crate::message::Message;
use crate::trace::median;

pub const MAX_HEADER_LINES: usize = 100;
const MIN_ROWS_FROM_A_PROGRAM: usize = 20;
const SUMMARY_LABELS: [&str; 7] = ["total", "totals", "subtotal", "grand total", "sum", "average", "mean"];

pub struct Body {
    /// From the first point to the last.
    pub rows: Vec<Row>,
    /// The lines of the other rows, but for a header or title.
    pub skipped: Vec<usize>,
    /// The first line that is past the header and its row of units.
    pub header_end: usize,
}

pub fn find(rows: Vec<Row>) -> Result<Body, Message> {
    let filled: Vec<&Row> = rows.iter().filter(|row| row.numbers() >= 2).collect();
    let sample: Vec<&Row> = filled.iter().copied().step_by(filled.len() / 100 + 1).collect();
    let width = median(sample.iter().map(|row| row.cells.len() as f64)).unwrap_or_default() as usize;
    check_width(width)?;
    let mostly_numbers =
        |&column: &usize| 2 * sample.iter().filter(|it| is_number(it.cell(column))).count() > sample.len();
    let numeric: Vec<usize> = (0..width).filter(mostly_numbers).collect();
    let numbers = |row: &Row| numeric.iter().filter(|&&column| is_number(row.cell(column))).count();
    let is_point = |row: &Row| {
        // A title has words where a damaged point has what is left of its numbers.
        let is_figure = |cell: &str| is_missing(cell) || cell.len() == 1 || cell.contains(char::is_numeric);
        let is_sound = |cell: &str| is_missing(cell) || is_number(cell);
        let cells = || numeric.iter().map(|&column| row.cell(column));
        let has_point = numbers(row) >= 2 && cells().all(is_sound)
            || numbers(row) >= 1 && row.cells.len() == width && cells().all(is_figure);
        has_point && !is_summary(row)
    };

    let header = header(&rows, width, is_point);
    let mut first = (header.unwrap_or(0)..rows.len())
        .find(|&index| is_point(&rows[index]))
        .ok_or("no row of the table has two numbers")?;
    let last = rows.iter().rposition(is_point).unwrap_or(first);
    // pandas numbers the columns that have no names.
    let labels = rows[first].cells.iter().skip_while(|cell| cell.is_empty());
    let counts_columns = labels.enumerate().all(|(n, cell)| cell == n.to_string());
    if counts_columns
        && first + MIN_ROWS_FROM_A_PROGRAM < last
        && rows[last].cells.as_slice().contains(['.', ','])
    {
        first += 1;
    }
    let below_units = header.and_then(|index| rows.get(index + 2)).map_or(usize::MAX, |row| row.line);
    let (mut body, mut skipped) = (Vec::new(), Vec::new());
    for (index, row) in
        rows.into_iter().enumerate().filter(|(index, row)| *index >= first || numbers(row) > 0)
    {
        if (first..=last).contains(&index) && numbers(&row) > 0 && !is_summary(&row) {
            body.push(row)
        } else {
            skipped.push(row.line)
        }
    }
    Ok(Body { header_end: below_units.min(body[0].line), rows: body, skipped })
}

/// Spreadsheets put the label in the first cell that they fill.
fn is_summary(row: &Row) -> bool {
    let label = row.cells.iter().find(|cell| !cell.is_empty()).unwrap_or_default().trim_end_matches(':');
    SUMMARY_LABELS.iter().any(|word| word.eq_ignore_ascii_case(label))
}

/// The index of the row that names the columns. A few rows of numbers may stand above it, such as a logger's lap times.
fn header(rows: &[Row], width: usize, is_point: impl Fn(&Row) -> bool) -> Option<usize> {
    let names_columns = |row: &Row| {
        row.numbers() == 0
            && count_names(&Vec::from_iter(&row.cells).join(";")).is_some_and(|names| names >= width)
    };
    let points = || (0..rows.len()).filter(|&index| is_point(&rows[index]));
    let few = (points().take(2 * MIN_ROWS_FROM_A_PROGRAM).count() / 2).saturating_sub(1);
    let top = &rows[..points().nth(few)?.min(MAX_HEADER_LINES)];
    let last = top.iter().rfind(|row| names_columns(row))?;
    // Tables that were pasted together repeat their header.
    top.iter().position(|row| row.cells == last.cells)
}
