//! Splits a line into the names of columns.

use super::layout::Layout;
use super::number;
use super::separator::SEPARATORS;
use super::vocabulary::loose_column;

/// How many columns a line names, if it is a header. With spaces between them, it may well be a sentence.
pub fn count_names(line: &str) -> Option<usize> {
    let line = number::comment(line).filter(|rest| !rest.starts_with([',', ';'])).unwrap_or(line);
    let is_header = |names: &Vec<&str>| {
        !matches!(Layout::new(names.iter().map(|it| loose_column(it)).collect()), Ok(None))
    };
    let separators = SEPARATORS.iter().filter(|(it, _)| *it != ' ');
    separators.map(|(it, _)| names(line, *it)).find(is_header).map(|names| names.len())
}

pub fn names(line: &str, separator: char) -> Vec<&str> {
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
