//! Points that are not on the way: repeats, outliers, and steps back along the path.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{at, loop_length, turn};

use super::{extent, steps};
use crate::message::{Flag, Message, message};
use crate::report::Notes;
use crate::report::count;
use crate::trace::median;

const SAME_POINT_SHARE: f64 = 1e-6;
/// Radians. A path that turns by more has turned round.
const REVERSAL: f64 = 2.6;
/// A longer step back than this share of the lap is a hairpin.
const MAX_STEP_BACK_SHARE: f64 = 0.02;
const MAX_STRAY_RUN: usize = 3;
/// With fewer points, each was put there on purpose.
const MIN_POINTS_TO_JUDGE: usize = 30;

pub fn drop_repeats(path: &mut Vec<Vec2>, notes: &mut Notes) {
    let (before, limit) = (path.len(), SAME_POINT_SHARE * median(steps(path)).unwrap_or_default());
    path.dedup_by(|point, last| point.distance(*last) <= limit);
    note_dropped(before - path.len(), "repeated point", notes);
}

/// A receiver's glitch or a slip of the keyboard leaps far away for a few points, and then back.
pub fn drop_outliers(path: &mut Vec<Vec2>, notes: &mut Notes) {
    let (before, step) = (path.len(), median(steps(path)).unwrap_or_default());
    let mut keep = vec![true; before];
    for start in (0..before).filter(|_| before >= MIN_POINTS_TO_JUDGE) {
        let point = |offset: usize| at(path, start, offset as isize);
        let strays = |&run: &usize| {
            let away = point(0).distance(point(1)).min(point(run).distance(point(run + 1)));
            away > 5.0 * step
                && point(0).distance(point(run + 1)) < (2.0 * (run + 1) as f64 * step).min(away / 1.8)
        };
        let doubles_back = |&run: &usize| {
            (point(1) - point(0)).normalize().dot((point(run + 1) - point(run)).normalize()) < -0.8
        };
        if let Some(run) = (1..=MAX_STRAY_RUN).filter(strays).find(doubles_back).filter(|_| keep[start]) {
            (1..=run).for_each(|offset| keep[(start + offset) % before] = false);
        }
    }
    let mut keep = keep.into_iter();
    path.retain(|_| keep.next().unwrap_or(true));
    note_dropped(before - path.len(), "stray point", notes);
}

/// Rows that were sorted, or columns that are no coordinates, make a path that leaps to and fro.
pub fn check_order(path: &[Vec2]) -> Result<(), Message> {
    let leap = 0.05 * extent(path);
    let zigzags = path
        .windows(3)
        .filter(|it| steps(it).all(|step| step > leap) && turn(it[0], it[1], it[2]).abs() > 1.7);
    if path.len() >= MIN_POINTS_TO_JUDGE && 4 * zigzags.count() > path.len() {
        return Err(message![
            "the points jump to and fro, and make no loop. They must be in the order of travel; \
            in a table, ",
            Flag::Columns,
            " names the coordinates"
        ]);
    }
    Ok(())
}

pub fn drop_steps_back(lap: &mut Vec<Vec2>, notes: &mut Notes) {
    let (before, limit) = (lap.len(), MAX_STEP_BACK_SHARE * loop_length(lap));
    let is_tip = |a: Vec2, b: Vec2, c: Vec2| {
        b == c || turn(a, b, c).abs() > REVERSAL && a.distance(b).min(c.distance(b)) < limit
    };
    let mut kept: Vec<Vec2> = Vec::with_capacity(before);
    for &point in lap.iter() {
        while matches!(kept[..], [.., a, b] if is_tip(a, b, point)) {
            kept.pop();
        }
        kept.push(point);
    }
    let mut rest = &kept[..];
    loop {
        rest = match *rest {
            [first, _, .., a, b] if is_tip(a, b, first) => &rest[..rest.len() - 1],
            [first, second, .., _, last] if is_tip(last, first, second) => &rest[1..],
            _ => break,
        }
    }
    *lap = rest.to_vec();
    note_dropped(before - lap.len(), "backward step", notes);
}

fn note_dropped(dropped: usize, noun: &str, notes: &mut Notes) {
    if dropped > 0 {
        notes.changed(format!("Dropped {}.", count(dropped, noun)));
    }
}
