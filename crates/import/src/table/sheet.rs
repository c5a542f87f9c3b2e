//! Delimited text as columns of numbers, with whatever stands above them.

use super::body::{self, Body, MAX_HEADER_LINES};
use super::check_width;
use super::names::count_names;
use super::number::{self, is_missing, is_number};
use super::separator::{self, Row};
use crate::formats::FORMATS;
use crate::message::{Flag, Message, message};
use crate::report::{count, quote};
use crate::trace::median;
use crate::{Decimal, Notes, Options};

const MAX_HEADER_BYTES: usize = 32 << 10;
const MAX_LINES_IN_A_CELL: usize = 8;

/// A table's numbers, by column.
pub struct Sheet {
    /// The header and the lines around it, or else the last lines above the first point, with their numbers.
    pub preamble: Vec<(usize, String)>,
    pub separator: char,
    /// NaN where a cell holds no number.
    pub columns: Vec<Vec<f64>>,
    rows: Vec<Row>,
}

impl Sheet {
    pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Self, Message> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (separator, separators) =
            separator::find(&text).ok_or(format!("it has no rows of numbers. {FORMATS}"))?;
        let all = separator::split(&text, separator);
        if let Some(row) = all.iter().find(|row| row.cells.as_slice().lines().count() > MAX_LINES_IN_A_CELL) {
            let line = row.line.saturating_sub(row.cells.as_slice().matches('\n').count()).max(1);
            return Err(format!("near line {line}, a quotation mark is never closed").into());
        }
        let Body { rows, skipped, header_end } = body::find(all)?;
        let above = Vec::from_iter(
            (1..header_end)
                .zip(text.lines())
                .filter(|(_, line)| !line.trim().is_empty() && line.len() <= MAX_HEADER_BYTES),
        );
        let preamble = above[above.len().saturating_sub(MAX_HEADER_LINES)..].iter();
        let preamble = preamble.map(|&(number, line)| (number, line.into())).collect();

        let mut sheet = Self { preamble, separator, columns: Vec::new(), rows };
        sheet.join_decimal_commas(options)?;
        sheet.check_row_lengths()?;
        let decimal = options.decimal.map_or_else(|| sheet.decimal(), Ok)?;
        // Loggers give the hemisphere a column of its own.
        let lettered = |column: usize| {
            [["N", "S"], ["E", "W"]]
                .iter()
                .any(|it| sheet.rows.iter().all(|row| it.contains(&row.cell(column + 1))))
        };
        let has_hemisphere: Vec<bool> = (0..sheet.width()).map(lettered).collect();
        let value = |row: &Row, column: usize| {
            let value = number::read(row.cell(column), decimal).unwrap_or(f64::NAN);
            if has_hemisphere[column] && matches!(row.cell(column + 1), "S" | "W") {
                -value.abs()
            } else {
                value
            }
        };
        sheet.columns = (0..sheet.width())
            .map(|column| sheet.rows.iter().map(|row| value(row, column)).collect())
            .collect();

        let commas = if decimal == Decimal::Comma { ", with decimal commas" } else { "" };
        notes.read(format!(
            "A table of {}, separated by {separators}{commas}.",
            count(sheet.rows.len(), "row")
        ));
        if let Some(first) = skipped.first() {
            notes.changed(format!(
                "Skipped {} without a point, from line {first}.",
                count(skipped.len(), "row")
            ));
        }
        Ok(sheet)
    }

    /// How many cells most rows have.
    pub fn width(&self) -> usize {
        median(self.rows.iter().map(|row| row.cells.len() as f64)).unwrap_or_default() as usize
    }

    /// The cells of each column that begins with a word. The other columns are empty.
    pub fn words(&self) -> Vec<Vec<&str>> {
        let cells = |column: usize| {
            self.rows
                .iter()
                .filter(move |_| self.columns[column][0].is_nan())
                .map(move |row| row.cell(column))
        };
        (0..self.columns.len()).map(|column| cells(column).collect()).collect()
    }

    /// A column that is used may have gaps, but no words.
    pub fn check_column(&self, column: usize) -> Result<(), Message> {
        let unread = |(row, value): &(&Row, &f64)| value.is_nan() && !is_missing(row.cell(column));
        let Some((row, _)) = self.rows.iter().zip(&self.columns[column]).find(unread) else { return Ok(()) };
        let cell = row.cell(column);
        let cause =
            if is_number(cell) { "has another decimal mark than the rest" } else { "is not a number" };
        Err(format!("line {}, column {}: {} {cause}", row.line, column + 1, quote(cell)).into())
    }

    /// A row has both coordinates or neither.
    pub fn check_pairs(&self, x: usize, y: usize) -> Result<(), Message> {
        let half = (0..self.rows.len()).find(|&n| self.columns[x][n].is_nan() != self.columns[y][n].is_nan());
        half.map_or(Ok(()), |n| {
            Err(format!("line {} has only one of its two coordinates", self.rows[n].line).into())
        })
    }

    /// With commas for both jobs, "1,5,2,5" is two numbers or four. Only the header or a flag can tell.
    fn join_decimal_commas(&mut self, options: &Options) -> Result<(), Message> {
        let (width, cells) = (self.width(), || self.rows.iter().flat_map(|row| &row.cells));
        if self.separator != ','
            || width < 4
            || cells().any(|cell| is_number(cell) && cell.contains(['.', ',']))
        {
            return Ok(());
        }
        let own_names = || self.preamble.iter().rev().find_map(|(_, line)| count_names(line));
        let names = options.columns.as_deref().map_or_else(own_names, count_names);
        let comma = match (options.decimal, names) {
            (_, Some(names)) if names >= width => false,
            (Some(decimal), _) => decimal == Decimal::Comma,
            (None, Some(names)) if 2 * names == width => true,
            (None, _) => {
                let Row { line, cells } = &self.rows[self.rows.len() / 2];
                return Err(message![
                    format!(
                        "line {line}: the commas in {} may separate whole numbers, or be decimal commas too. ",
                        quote(&Vec::from_iter(cells).join(","))
                    ),
                    ask_for_decimal()
                ]);
            }
        };
        for row in self.rows.iter_mut().filter(|_| comma) {
            if row.cells.len() != width || width % 2 == 1 {
                return Err(format!(
                    "line {}: commas both separate the cells and mark decimals, and some numbers have no decimals. \
                    Save the table with semicolons",
                    row.line
                ).into());
            }
            row.cells = Vec::from_iter(&row.cells).chunks(2).map(|halves| halves.join(",")).collect();
        }
        Ok(())
    }

    /// A stray separator would move the numbers after it to the wrong columns.
    fn check_row_lengths(&self) -> Result<(), Message> {
        let width = self.width();
        check_width(width)?;
        let named = self.preamble.iter().filter_map(|(_, line)| count_names(line)).fold(width, usize::max);
        let too_long = |row: &Row| row.cells.iter().skip(named).any(is_number);
        let too_short = |row: &Row| self.separator == ' ' && row.cells.len() < width;
        self.rows.iter().find(|row| too_long(row) || too_short(row)).map_or(Ok(()), |Row { line, cells }| {
            Err(format!(
                "line {line} has {} cells where most rows have {width}: look at its separators",
                cells.len()
            )
            .into())
        })
    }

    fn decimal(&self) -> Result<Decimal, Message> {
        let width = self.width();
        let (mut points, mut commas, mut either, mut whole) = (0, 0, None, vec![false; width]);
        for (row, column) in self.rows.iter().flat_map(|row| (0..width).map(move |column| (row, column))) {
            let cell = row.cell(column);
            match (number::read(cell, Decimal::Point), number::read(cell, Decimal::Comma)) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                (Some(a), Some(b)) if a != b => either = either.or(Some((row, column))),
                (Some(value), Some(_)) if value != 0.0 => whole[column] = true,
                _ => {}
            }
        }
        let Some((row, column)) = either.filter(|_| points + commas == 0) else {
            return Ok(if commas > points { Decimal::Comma } else { Decimal::Point });
        };
        let cell = row.cell(column);
        match cell.contains(',') {
            false if self.separator == ',' || !whole[column] => Ok(Decimal::Point),
            true if !whole[column] => Ok(Decimal::Comma),
            _ => Err(message![
                format!("line {}: {} may be a fraction or thousands. ", row.line, quote(cell)),
                ask_for_decimal()
            ]),
        }
    }
}

fn ask_for_decimal() -> Message {
    message!["Give ", Flag::Decimal, " point or ", Flag::Decimal, " comma"]
}
