//! Finds a table's header, or takes one from a flag.

use super::layout::{Column, Layout};
use super::names::{count_names, names};
use super::number;
use super::separator::SEPARATORS;
use super::sheet::Sheet;
use super::vocabulary::{column, letters, loose_column, measure};
use crate::Notes;
use crate::message::{Flag, Message, message};
use crate::report::quote;

const MAX_LISTED: usize = 8;

pub struct Header {
    pub names: Vec<String>,
    pub layout: Layout,
}

/// The table's own header. It may be a comment, with another separator than the rows.
pub fn find(sheet: &Sheet, notes: &mut Notes) -> Result<Option<Header>, Message> {
    let mut layout = find_by(column, sheet, notes)?;
    if layout.is_none() {
        layout = find_by(loose_column, sheet, notes)?;
    }
    if let Some((line, text)) = sheet.preamble.last().filter(|_| layout.is_none()) {
        notes.assumed(format!("Line {line}, {}, is no header that Botyard knows.", quote(text)));
    }
    Ok(layout)
}

fn find_by(
    column: fn(&str) -> Option<Column>,
    sheet: &Sheet,
    notes: &mut Notes,
) -> Result<Option<Header>, Message> {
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
            let Some(layout) =
                Layout::new(columns).map_err(|cause| message![format!("line {line}: "), cause])?
            else {
                continue;
            };
            let used: Vec<String> = layout.used_columns().map(|column| quote(names[column])).collect();
            let unused = names.iter().map(|name| quote(name)).filter(|name| !used.contains(name));
            let unused: Vec<String> = unused.take(MAX_LISTED).collect();
            let unused =
                if unused.is_empty() { String::new() } else { format!(", and not {}", unused.join(", ")) };
            notes.read(format!("The columns {}{unused}.", used.join(", ")));
            return Ok(Some(Header {
                names: names.into_iter().take(width).map(String::from).collect(),
                layout,
            }));
        }
        if let Some(count) = count_names(text).filter(|count| *count != width) {
            return Err(message![
                format!("line {line} names {count} columns, but the rows have {width}. "),
                "Name each with ",
                Flag::Columns,
                ", such as ",
                Flag::Columns,
                " skip,x,y"
            ]);
        }
    }
    Ok(None)
}

/// The layout that `--columns` gives.
pub fn given(text: &str, width: usize) -> Result<Layout, Message> {
    let names: Vec<&str> = text.split([',', ';', ' ']).filter(|name| !name.is_empty()).collect();
    if names.len() > width {
        return Err(message![
            Flag::Columns,
            format!(" names {} columns, but the rows have {width}", names.len())
        ]);
    }
    let skips = |name: &str| name == "-" || name.eq_ignore_ascii_case("skip");
    if let Some(unknown) = names.iter().find(|name| column(name).is_none() && !skips(name)) {
        let known =
            "x, y, lat, lon, width, half_width, left, right, inner_x, inner_y, outer_x, outer_y and skip";
        return Err(message![Flag::Columns, format!(" does not know {}: it takes {known}", quote(unknown))]);
    }
    Layout::new(names.into_iter().map(column).collect())?
        .ok_or(message![Flag::Columns, " needs x and y, or lat and lon"])
}
