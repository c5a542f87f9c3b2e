//! Finds the circuit among a file's lines, which may also be its frame, labels, pit lane or two edges.

use botyard_core::math::Vec2;

use super::edges::{self, between};
use super::rank::{Candidate, candidates, listing};
use super::{earth, extent, lap};
use crate::message::{Flag, Message, message};
use crate::trace::{Path, Trace, Unit};
use crate::{Notes, Options};

/// A loop with less than this share of the first path's length is a detail beside it.
const MIN_LENGTH_SHARE: f64 = 0.3;
const MAX_TRIED: usize = 10;
const MAX_PARTNERS: usize = 3;

/// The loop that was chosen, with the width that its edges give, if it has any.
pub struct Circuit {
    /// In metres where the file has degrees, and otherwise in the file's unit.
    pub lap: Vec<Vec2>,
    pub name: Option<String>,
    pub half_width: Option<f64>,
}

pub fn circuit(trace: Trace, options: &Options, notes: &mut Notes) -> Result<Circuit, Message> {
    let Trace { paths, unit, mut half_width, .. } = trace;
    let candidates = candidates(paths, unit)?;
    let in_plane = |path: &Path, beside: &Path| match unit {
        Unit::Degrees => earth::project(&path.points, earth::middle(&beside.points)),
        _ => path.points.clone(),
    };
    if unit == Unit::Degrees {
        notes.changed("Projected latitude and longitude to metres.");
    }
    let tried = match options.path {
        Some(number) if (1..=candidates.len()).contains(&number) => number - 1..number,
        Some(_) => {
            return Err(message![
                Flag::Path,
                format!(" must be from 1 to {} for this file", candidates.len())
            ]);
        }
        None => {
            0..candidates
                .iter()
                .take(MAX_TRIED)
                .take_while(|it| it.length >= MIN_LENGTH_SHARE * candidates[0].length)
                .count()
        }
    };
    let mut attempts = tried.map(|index| {
        let (path, mut attempted) = (&candidates[index].path, notes.clone());
        lap::one(in_plane(path, path), unit, options, &mut attempted).map(|lap| (index, lap, attempted))
    });
    let first = attempts.next().ok_or("it has no line of two points or more, and so no loop")?;
    let (index, mut lap, attempted) = first.or_else(|refusal| {
        let others = if candidates.len() > 1 {
            message![". ", listing(&candidates, unit)]
        } else {
            Message::default()
        };
        attempts.flatten().next().ok_or(refusal.and(others))
    })?;
    *notes = attempted;

    let Candidate { path, pieces, length } = &candidates[index];
    if *pieces > 1 {
        notes.changed(format!("Joined {pieces} lines end to end."));
    }
    let others =
        candidates.iter().enumerate().filter(|(other, it)| *other != index && it.length > 0.25 * length);
    let others = others.filter(|_| options.path.is_none()).take(MAX_PARTNERS);
    let others: Vec<Vec<Vec2>> = others.map(|(_, it)| in_plane(&it.path, path)).collect();
    let (pair, hair) = (others.iter().find_map(|other| between(&lap, other)), 1e-3 * extent(&lap));
    if unit == Unit::Drawing && options.path.is_none() && !path.is_road && pair.is_none() {
        let is_inner_edge = |other: &Vec<Vec2>| between(other, &lap).is_some_and(|(_, apart)| apart > hair);
        if edges::is_open_stroke(&lap) || others.iter().any(is_inner_edge) {
            return Err(message![
                "it is the outline of a road that is broken or crosses itself, and no simple loop. Save the road \
                as a stroke, or trace over a picture of it in the editor. ",
                Flag::Path,
                format!(" {} races the outline itself", index + 1)
            ]);
        }
    }
    match pair {
        Some((middle, apart)) if apart > hair => {
            notes.assumed("Two loops are the road's edges, and the track runs between them.");
            // A drawn road is as wide as looks good.
            (lap, half_width) = (middle, Some(apart / 2.0).filter(|_| unit != Unit::Drawing));
        }
        Some(_) if candidates.len() == 2 => notes.assumed("The two loops are one, drawn twice."),
        _ if candidates.len() > 1 => {
            notes.assumed(message![
                format!("The track is path {}. ", index + 1),
                listing(&candidates, unit),
                "."
            ]);
        }
        _ => {}
    }
    Ok(Circuit { lap, name: path.name.clone(), half_width })
}
