//! Finds a table's header, or takes one from a flag.

use super::layout::{Column, Layout};
use super::number;
use super::separator::SEPARATORS;
use super::sheet::Sheet;
use super::vocabulary::{column, letters, loose_column, measure};
use crate::Report;
use crate::report::quote;

const MAX_LISTED: usize = 8;

/// The layout that the table's own header gives. It may be a comment, with another separator than the rows.
pub fn find(sheet: &Sheet, report: &mut Report) -> Result<Option<Layout>, String> {
    let mut layout = find_by(column, sheet, report)?;
    if layout.is_none() {
        layout = find_by(loose_column, sheet, report)?;
    }
    if let Some((line, text)) = sheet.preamble.last().filter(|_| layout.is_none()) {
        report.assumed.push(format!("Line {line}, {}, is no header that Botyard knows.", quote(text)));
    }
    Ok(layout)
}

fn find_by(
    column: fn(&str) -> Option<Column>,
    sheet: &Sheet,
    report: &mut Report,
) -> Result<Option<Layout>, String> {
    let width = sheet.columns.len();
    for (index, (line, text)) in sheet.preamble.iter().enumerate().rev() {
        // "#" may also name a column of row numbers.
        let texts = || number::comment(text).into_iter().chain([text.as_str()]);
        let splits = |separator: char| texts().map(move |text| names(text, separator));
        let exact = SEPARATORS.iter().flat_map(|(it, _)| splits(*it)).filter(|names| names.len() == width);
        let longer = splits(sheet.separator).filter(|names| names.len() > width && sheet.separator != ' ');
        for names in exact.chain(longer) {
            let mut columns: Vec<_> = names.iter().take(width).map(|name| column(name)).collect();
            if let Some((_, units)) = sheet.preamble.get(index + 1) {
                for (column, unit) in columns.iter_mut().zip(self::names(units, sheet.separator)) {
                    column
                        .iter_mut()
                        .for_each(|it| it.measure = measure(&letters(unit)).unwrap_or(it.measure));
                }
            }
            let Some(layout) = Layout::new(columns).map_err(|cause| format!("line {line}: {cause}"))? else {
                continue;
            };
            let used: Vec<String> = layout.used_columns().map(|column| quote(names[column])).collect();
            let unused = names.iter().map(|name| quote(name)).filter(|name| !used.contains(name));
            let unused: Vec<String> = unused.take(MAX_LISTED).collect();
            let unused =
                if unused.is_empty() { String::new() } else { format!(", and not {}", unused.join(", ")) };
            report.read.push(format!("The columns {}{unused}.", used.join(", ")));
            return Ok(Some(layout));
        }
        if let Some(count) = count_names(text).filter(|count| *count != width) {
            return Err(format!(
                "line {line} names {count} columns, but the rows have {width}. \
                Name each with --columns, such as --columns skip,x,y"
            ));
        }
    }
    Ok(None)
}

/// The layout that `--columns` gives.
pub fn given(text: &str, width: usize) -> Result<Layout, String> {
    let names: Vec<&str> = text.split([',', ';', ' ']).filter(|name| !name.is_empty()).collect();
    if names.len() > width {
        return Err(format!("--columns names {} columns, but the rows have {width}", names.len()));
    }
    let skips = |name: &str| name == "-" || name.eq_ignore_ascii_case("skip");
    if let Some(unknown) = names.iter().find(|name| column(name).is_none() && !skips(name)) {
        let known =
            "x, y, lat, lon, width, half_width, left, right, inner_x, inner_y, outer_x, outer_y and skip";
        return Err(format!("--columns does not know {}: it takes {known}", quote(unknown)));
    }
    Layout::new(names.into_iter().map(column).collect())?
        .ok_or("--columns needs x and y, or lat and lon".into())
}

/// How many columns a line names, if it is a header. With spaces between them, it may well be a sentence.
pub fn count_names(line: &str) -> Option<usize> {
    let line = number::comment(line).filter(|rest| !rest.starts_with([',', ';'])).unwrap_or(line);
    let is_header = |names: &Vec<&str>| {
        !matches!(Layout::new(names.iter().map(|it| loose_column(it)).collect()), Ok(None))
    };
    let separators = SEPARATORS.iter().filter(|(it, _)| *it != ' ');
    separators.map(|(it, _)| names(line, *it)).find(is_header).map(|names| names.len())
}

fn names(line: &str, separator: char) -> Vec<&str> {
    // The space in "x (m)" separates nothing.
    let separates = |at: usize| separator != ' ' || !line[at..].trim_start().starts_with(['(', '[']);
    let ends =
        line.match_indices(separator).map(|(at, _)| at).filter(|&at| separates(at)).chain([line.len()]);
    let cells = ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end + 1)..end]));
    let mut names: Vec<&str> = cells.map(|name| name.trim().trim_matches('"')).collect();
    names.retain(|name| separator != ' ' || !name.is_empty());
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    names
}
