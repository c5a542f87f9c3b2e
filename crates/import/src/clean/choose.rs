//! Finds the circuit among a file's lines, which may also be its frame, labels, pit lane or two edges.

use botyard_core::math::Vec2;

use super::edges::{self, between};
use super::rank::{Candidate, candidates, listing};
use super::{earth, extent, lap};
use crate::trace::{Path, Trace, Unit};
use crate::{Options, Report};

/// A loop with less than this share of the first path's length is a detail beside it.
const MIN_LENGTH_SHARE: f64 = 0.3;
const MAX_TRIED: usize = 10;
const MAX_PARTNERS: usize = 3;

pub struct Circuit {
    /// In metres where the file has degrees, and otherwise in the file's unit.
    pub lap: Vec<Vec2>,
    pub name: Option<String>,
    pub half_width: Option<f64>,
}

pub fn circuit(trace: Trace, options: &Options, report: &mut Report) -> Result<Circuit, String> {
    let Trace { paths, unit, mut half_width } = trace;
    let candidates = candidates(paths, unit)?;
    let in_plane = |path: &Path, beside: &Path| match unit {
        Unit::Degrees => earth::project(&path.points, earth::middle(&beside.points)),
        _ => path.points.clone(),
    };
    if unit == Unit::Degrees {
        report.changed.push("Projected latitude and longitude to metres.".into());
    }
    let tried = match options.path {
        Some(number) if (1..=candidates.len()).contains(&number) => number - 1..number,
        Some(_) => return Err(format!("--path must be from 1 to {} for this file", candidates.len())),
        None => {
            0..candidates
                .iter()
                .take(MAX_TRIED)
                .take_while(|it| it.length >= MIN_LENGTH_SHARE * candidates[0].length)
                .count()
        }
    };
    let mut attempts = tried.map(|index| {
        let (path, mut notes) = (&candidates[index].path, report.clone());
        lap::one(in_plane(path, path), unit, options, &mut notes).map(|lap| (index, lap, notes))
    });
    let first = attempts.next().ok_or("it has no line of two points or more, and so no loop")?;
    let (index, mut lap, notes) = first.or_else(|refusal| {
        let others =
            if candidates.len() > 1 { format!(". {}", listing(&candidates, unit)) } else { String::new() };
        attempts.flatten().next().ok_or(refusal + &others)
    })?;
    *report = notes;

    let Candidate { path, pieces, length } = &candidates[index];
    if *pieces > 1 {
        report.changed.push(format!("Joined {pieces} lines end to end."));
    }
    let others =
        candidates.iter().enumerate().filter(|(other, it)| *other != index && it.length > 0.25 * length);
    let others = others.filter(|_| options.path.is_none()).take(MAX_PARTNERS);
    let others: Vec<Vec<Vec2>> = others.map(|(_, it)| in_plane(&it.path, path)).collect();
    let (pair, hair) = (others.iter().find_map(|other| between(&lap, other)), 1e-3 * extent(&lap));
    if unit == Unit::Drawing && options.path.is_none() && !path.is_road && pair.is_none() {
        let is_inner_edge = |other: &Vec<Vec2>| between(other, &lap).is_some_and(|(_, apart)| apart > hair);
        if edges::is_open_stroke(&lap) || others.iter().any(is_inner_edge) {
            return Err(format!(
                "it is the outline of a road that is broken or crosses itself, and no simple loop. Save the road \
                as a stroke, or trace over a picture of it in the editor. --path {} races the outline itself",
                index + 1
            ));
        }
    }
    match pair {
        Some((middle, apart)) if apart > hair => {
            report.assumed.push("Two loops are the road's edges, and the track runs between them.".into());
            // A drawn road is as wide as looks good.
            (lap, half_width) = (middle, Some(apart / 2.0).filter(|_| unit != Unit::Drawing));
        }
        Some(_) if candidates.len() == 2 => report.assumed.push("The two loops are one, drawn twice.".into()),
        _ if candidates.len() > 1 => {
            report.assumed.push(format!("The track is path {}. {}.", index + 1, listing(&candidates, unit)));
        }
        _ => {}
    }
    Ok(Circuit { lap, name: path.name.clone(), half_width })
}
