//! Gives a centerline its one width.

use botyard_core::race::track::shape::HALF_WIDTH_M;
use botyard_core::race::track::{Track, TrackFile};

use crate::message::{Flag, Message, message};
use crate::report::figure;
use crate::{Notes, Options};

pub const OUT_AND_BACK: &str = "the path is not a loop: it runs back along itself for most of its length";
/// That of a Grand Prix circuit.
const USUAL_HALF_WIDTH_M: f64 = 6.0;
/// Between two stretches that had to be narrowed.
const WALL_M: f64 = 0.4;
const MAX_SHARED_ROAD: f64 = 0.7;
const MAX_CROSSINGS: usize = 100;

/// `median` is the file's own half width, in metres.
pub fn fit(
    file: TrackFile,
    median: Option<f64>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Track, Message> {
    let with = |half_width: f64| Track::try_from(TrackFile { half_width, ..file.clone() });
    let (least, most) = HALF_WIDTH_M.into_inner();
    let narrowest = with(least)?;
    if narrowest.crossings().len() > MAX_CROSSINGS {
        return Err(
            format!("the path crosses itself over {MAX_CROSSINGS} times, and is no single loop").into()
        );
    }
    let runs_back = || narrowest.survey().shared_road > MAX_SHARED_ROAD;
    if let Some(half_width) = options.half_width {
        if runs_back() {
            return Err(OUT_AND_BACK.into());
        }
        notes.changed(format!("Set the half width to {half_width} m."));
        return Ok(with(half_width)?);
    }

    let wanted = (median.unwrap_or(USUAL_HALF_WIDTH_M).clamp(least, most) * 100.0).round() / 100.0;
    match median {
        None => notes.assumed(message![
            format!("It gives no width, so the half width is {wanted} m. "),
            Flag::HalfWidth,
            " sets another."
        ]),
        Some(median) if HALF_WIDTH_M.contains(&median) => {
            notes.read(format!("Widths, whose median makes the half width {wanted} m."))
        }
        Some(median) => notes.changed(format!(
            "Took a half width of {wanted} m for the median's {} m: a track's is from {least} to {most} m.",
            figure(median)
        )),
    }
    let track = with(wanted)?;
    let survey = track.survey();
    // A survey is costly, and a narrower road shares no more than a wider one.
    if survey.shared_road > MAX_SHARED_ROAD && runs_back() {
        return Err(OUT_AND_BACK.into());
    }
    let Some(closest) = survey.overlaps.first().cloned().filter(|_| wanted > least) else {
        return Ok(track);
    };
    let half_width = (((closest.gap - WALL_M) / 2.0 * 20.0).floor() / 20.0).max(least);
    notes.changed(format!(
        "Narrowed the half width to {half_width} m, since the road at {:.0} m runs {:.1} m from the road at {:.0} m.",
        closest.s, closest.gap, closest.other_s
    ));
    Ok(with(half_width)?)
}
