//! Works out a table's columns from their numbers, where no header names them.

use super::layout::{Column, Layout, MINOR_SHARE, Measure, Role, look_like_degrees, span};
use crate::Notes;
use crate::message::{Flag, Message, message};
use crate::trace::{median, quantile};

/// With fewer rows, a loop's coordinate can rise or stand still all the way.
const MIN_ROWS_TO_TELL: usize = 12;
/// Beyond this many unexplained columns the table is a log, and its columns are not widths.
const MAX_SPARE_COLUMNS: usize = 2;

/// With `has_width`, the road's width is known without these columns, so one that may be a width raises no question.
pub fn layout(table: &[Vec<f64>], has_width: bool, notes: &mut Notes) -> Result<Layout, Message> {
    let is_filled = |&n: &usize| 2 * table[n].iter().filter(|value| !value.is_nan()).count() > table[n].len();
    let numeric: Vec<usize> = (0..table.len()).filter(is_filled).collect();
    let varying: Vec<usize> = numeric.iter().copied().filter(|&n| span(&table[n]) > 0.0).collect();
    let roaming: Vec<usize> = varying.iter().copied().filter(|&n| !counts_up(&table[n])).collect();
    // A straight line has no two columns that roam. It goes on, to be refused as no loop.
    let candidates = [&roaming, &varying, &numeric].into_iter().find(|columns| columns.len() >= 2);
    let candidates = candidates.ok_or("the table needs two columns of numbers")?;

    let (mut roles, meaning) = coordinates(table, candidates)?;
    notes.assumed(message![
        format!("No header names the coordinates, so {meaning}. "),
        Flag::Columns,
        " sets others."
    ]);
    let is_spare = |&n: &usize| roles.iter().all(|(taken, _)| *taken != n) && !counts_up(&table[n]);
    let spare: Vec<usize> = numeric.iter().copied().filter(is_spare).collect();
    if matches!(roles[..], [(_, Role::X), _]) {
        roles.extend(widths(table, &roles, &spare, has_width, notes)?);
    }
    let column = |n: usize| {
        roles.iter().find(|it| it.0 == n).map(|&(_, role)| Column { role, measure: Measure::Unnamed })
    };
    Ok(Layout::new((0..table.len()).map(column).collect())?.expect("the roles hold two coordinates"))
}

/// As a row number, a time or a distance does.
fn counts_up(values: &[f64]) -> bool {
    let steps = || values.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| !step.is_nan());
    steps().all(|step| step > 0.0)
        || values.len() >= MIN_ROWS_TO_TELL && span(values) > 0.0 && steps().all(|step| step >= 0.0)
}

fn middle(values: &[f64]) -> f64 {
    median(values.iter().copied()).unwrap_or_default()
}

/// A value for `--columns` that names these columns and skips those between.
fn flag(names: &[(usize, &str)]) -> Message {
    let last = names.iter().map(|(n, _)| *n).max().unwrap_or(0);
    let name = |n: usize| names.iter().find(|it| it.0 == n).map_or("skip", |it| it.1);
    message![Flag::Columns, " ", Vec::from_iter((0..=last).map(name)).join(",")]
}

fn coordinates(table: &[Vec<f64>], candidates: &[usize]) -> Result<(Vec<(usize, Role)>, String), Message> {
    let (a, b) = (candidates[0], candidates[1]);
    if look_like_degrees(&table[a], &table[b]) {
        let (lat, lon) = match [a, b].map(|n| middle(&table[n]).abs() > 90.0) {
            [true, false] => (b, a),
            [false, true] => (a, b),
            _ => {
                let [one, other] =
                    [[(a, "lat"), (b, "lon")], [(a, "lon"), (b, "lat")]].map(|names| flag(&names));
                return Err(message![
                    format!(
                        "columns {} and {} look like degrees, but either may be the latitude. Give ",
                        a + 1,
                        b + 1
                    ),
                    one,
                    " or ",
                    other
                ]);
            }
        };
        let meaning = format!("column {} is the latitude and {} the longitude", lat + 1, lon + 1);
        return Ok((vec![(lon, Role::Longitude), (lat, Role::Latitude)], meaning));
    }
    if let &[x, y, x1, y1, x2, y2] = candidates {
        let between = |centre: usize, one: usize, other: usize| {
            let miss = |row: usize| ((table[one][row] + table[other][row]) / 2.0 - table[centre][row]).abs();
            median((0..table[centre].len()).map(miss)).is_some_and(|miss| miss < 0.01 * span(&table[centre]))
        };
        if between(x, x1, x2) && between(y, y1, y2) {
            let roles = [Role::X, Role::Y, Role::EdgeX, Role::EdgeY, Role::OtherEdgeX, Role::OtherEdgeY];
            let meaning = "they are DeepRacer's: the centre and the two edges".into();
            return Ok((candidates.iter().copied().zip(roles).collect(), meaning));
        }
    }
    if let &[x1, y1, x2, y2] = candidates {
        let follows = |one: usize, other: usize| {
            let apart = table[one].iter().zip(&table[other]).map(|(a, b)| (a - b).abs());
            quantile(apart, 0.9).is_some_and(|apart| apart < 0.3 * span(&table[one]))
        };
        if follows(x1, x2) && follows(y1, y2) {
            let roles = [Role::EdgeX, Role::EdgeY, Role::OtherEdgeX, Role::OtherEdgeY];
            return Ok((
                candidates.iter().copied().zip(roles).collect(),
                "they are the road's two edges".into(),
            ));
        }
    }
    let mut by_span: Vec<(f64, usize)> = candidates.iter().map(|&n| (span(&table[n]), n)).collect();
    by_span.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (x, y) = (by_span[0].1.min(by_span[1].1), by_span[0].1.max(by_span[1].1));
    // Hills can rival the narrow side of a circuit, but never when they come after it in the row.
    let rivals =
        |&(span, n): &(f64, usize)| span > by_span[1].0 * if n > y { 3.0 * MINOR_SHARE } else { MINOR_SHARE };
    if by_span[2..].iter().any(rivals) {
        let example = flag(&[(a, "x"), (b, "y")]);
        return Err(message![
            "no header says which columns are x and y. Name them in order, such as ",
            example
        ]);
    }
    Ok((vec![(x, Role::X), (y, Role::Y)], format!("column {} is x and {} is y", x + 1, y + 1)))
}

fn widths(
    table: &[Vec<f64>],
    coordinates: &[(usize, Role)],
    spare: &[usize],
    has_width: bool,
    notes: &mut Notes,
) -> Result<Vec<(usize, Role)>, Message> {
    let [x, y] = [coordinates[0].0, coordinates[1].0];
    let room = 0.3 * span(&table[x]).min(span(&table[y]));
    let could_be_width = |&n: &usize| {
        let low = quantile(table[n].iter().copied(), 0.02).unwrap_or_default();
        low > 0.0 && span(&table[n]) < 4.0 * low && middle(&table[n]) < room.min(40.0_f64.max(room / 10.0))
    };
    let widths: Vec<usize> = spare.iter().copied().filter(could_be_width).collect();
    let alike = |a: usize, b: usize| (0.33..3.0).contains(&(middle(&table[a]) / middle(&table[b])));
    match widths[..] {
        [a, b, ..] if b == a + 1 && alike(a, b) && (a == y + 1 || spare.len() == 2) => {
            notes.assumed(format!(
                "Columns {} and {} are the widths to the right and the left.",
                a + 1,
                b + 1
            ));
            Ok(vec![(a, Role::ToRight), (b, Role::ToLeft)])
        }
        [n, ..] if spare.len() <= MAX_SPARE_COLUMNS && !has_width => Err(message![
            format!("no header says whether column {} is the road's width. Give ", n + 1),
            flag(&[(x, "x"), (y, "y"), (n, "width")]),
            ", or half_width or skip in its place"
        ]),
        _ => Ok(Vec::new()),
    }
}
