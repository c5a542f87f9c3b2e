//! Numbers as people and spreadsheets write them.

use crate::Decimal;

const COMMENT_MARKS: [&str; 3] = ["#", "//", "%"];
const MISSING: [&str; 8] = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-"];

/// The rest of a line that is a comment.
pub fn comment(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t', '"']);
    COMMENT_MARKS.iter().find_map(|mark| text.strip_prefix(mark)).filter(|_| !text.starts_with("#N/A"))
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell.trim()))
}

pub fn is_number(cell: &str) -> bool {
    read(cell, Decimal::Point).or_else(|| read(cell, Decimal::Comma)).is_some()
}

/// Thousands may be set apart, by the other mark, a space or an apostrophe.
pub fn read(cell: &str, decimal: Decimal) -> Option<f64> {
    let finite = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
    if let Some(plain) = finite(cell).filter(|_| decimal == Decimal::Point || !cell.contains('.')) {
        return Some(plain);
    }
    let cell = cell.split('#').next()?.trim();
    // A list pasted from a program starts with its name.
    let cell = if cell.contains("= [") || cell.contains("=[") { cell.rsplit('[').next()? } else { cell };
    let (south_or_west, cell) =
        (cell.ends_with(['S', 'W']), cell.strip_suffix(['N', 'E', 'S', 'W']).unwrap_or(cell).trim());
    // Accountants' brackets, unlike those of a pair, are both in one cell.
    let bracketed = cell.starts_with('(') && cell.ends_with(')');
    let bare =
        cell.trim_start_matches(['(', '[', '"', '\'', '=']).trim_end_matches([')', ']', '"', '°', ',', ';']);
    let bare = bare.trim().replace(['−', '–'], "-");
    let digits = bare.strip_prefix(['-', '+']).unwrap_or(&bare);
    let (mark, other_mark) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) =
        digits.split_once(mark).map_or((digits, None), |(whole, rest)| (whole, Some(rest)));

    let groups: Vec<&str> = whole.split([other_mark, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    if groups.len() > 1 && !(leads && groups[1..].iter().all(|group| group.len() == 3)) {
        return None;
    }
    let value =
        finite(&fraction.map_or(groups.concat(), |fraction| format!("{}.{fraction}", groups.concat())))?;
    Some(if bracketed || south_or_west || bare.starts_with('-') { -value } else { value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_has_a_reading_under_each_mark_that_it_fits() {
        for (cell, with_point, with_comma) in [
            ("-12", Some(-12.0), Some(-12.0)),
            ("1.5", Some(1.5), None),
            ("−1,5", None, Some(-1.5)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1.234,5", None, Some(1234.5)),
            ("1\u{202f}234,5", None, Some(1234.5)),
            ("1'234.5", Some(1234.5), None),
            ("1,5E+02", None, Some(150.0)),
            ("(2.5)", Some(-2.5), None),
            ("[2.5", Some(2.5), None),
            ("2.5 # apex", Some(2.5), None),
            ("12.03.2024", None, None),
            ("23.5° S", Some(-23.5), None),
            ("points = [(2.5", Some(2.5), None),
            ("inf", None, None),
            ("", None, None),
        ] {
            assert_eq!(
                (read(cell, Decimal::Point), read(cell, Decimal::Comma)),
                (with_point, with_comma),
                "{cell}"
            );
        }
    }
}
