//! Finds what separates a table's cells, and splits it into rows.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::number;

/// Of two that fit equally well, the earlier wins.
pub const SEPARATORS: [(char, &str); 5] =
    [(';', "semicolons"), ('\t', "tabs"), ('|', "bars"), (',', "commas"), (' ', "spaces")];
const SAMPLE_LINES: usize = 100;

/// One line's cells, with the line's number for messages.
pub struct Row {
    /// Counted from 1.
    pub line: usize,
    /// Without the empty ones at the end.
    pub cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| number::is_number(cell)).count()
    }
}

/// The separator under which the most cells are numbers.
pub fn find(text: &str) -> Option<(char, &'static str)> {
    let lines: Vec<&str> =
        text.lines().filter(|it| !it.trim().is_empty() && number::comment(it).is_none()).collect();
    let sample = Vec::from_iter(lines.iter().copied().step_by(lines.len() / SAMPLE_LINES + 1)).join("\n");
    let fit = |separator: char| {
        let rows: Vec<Row> = split(&sample, separator).into_iter().filter(|row| row.numbers() >= 2).collect();
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let share: usize = rows.iter().map(|row| 100 * row.numbers() / filled(row)).sum();
        // "1,5 2,5" and "1,5, 2,5" are two numbers, though they would do as four.
        let inner_comma = |row: &Row| row.cells.iter().any(|cell| cell.trim_end_matches(',').contains(','));
        (share, rows.iter().any(inner_comma))
    };
    let fits = SEPARATORS.into_iter().rev().map(|separator| (fit(separator.0), separator));
    fits.max_by_key(|(fit, _)| *fit).filter(|((share, _), _)| *share > 0).map(|(_, separator)| separator)
}

/// Lines end in `\n`. Comments and blank lines give no row.
pub fn split(text: &str, separator: char) -> Vec<Row> {
    // A quote in a comment must not open a cell.
    let lines = text.lines().map(|line| if number::comment(line).is_some() { "" } else { line });
    if separator == ' ' {
        let cells =
            |line: &str| line.split_ascii_whitespace().take_while(|it| !it.starts_with('#')).collect();
        let rows = (1..).zip(lines).map(|(line, text)| Row { line, cells: cells(text) });
        return rows.filter(|row| !row.cells.is_empty()).collect();
    }
    let text = String::from_iter(lines.flat_map(|line| [line, "\n"]));
    let mut reader = ReaderBuilder::new()
        .delimiter(separator as u8)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), StringRecord::new());
    while reader.read_record(&mut record).expect("text in memory is read without fail") {
        let filled = (0..record.len()).rfind(|&column| !record[column].is_empty());
        record.truncate(filled.map_or(0, |last| last + 1));
        // A spreadsheet that opened the file with the wrong separator saves each row as one cell.
        let whole_row = record.len() == 1 && !record[0].contains('\n');
        let cells =
            if whole_row { record[0].split(separator).map(str::trim).collect() } else { record.clone() };
        if filled.is_some() {
            rows.push(Row { line: reader.position().line() as usize - 1, cells });
        }
    }
    rows
}
