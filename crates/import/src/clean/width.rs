//! Gives a centerline its one width.

use botyard_core::race::track::shape::HALF_WIDTH_M;
use botyard_core::race::track::{Track, TrackFile};

use crate::report::figure;
use crate::{Options, Report};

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
    report: &mut Report,
) -> Result<Track, String> {
    let with = |half_width: f64| Track::try_from(TrackFile { half_width, ..file.clone() });
    let (least, most) = HALF_WIDTH_M.into_inner();
    check_is_road(&with(least)?)?;
    if let Some(half_width) = options.half_width {
        report.changed.push(format!("Set the half width to {half_width} m."));
        return with(half_width);
    }

    let wanted = (median.unwrap_or(USUAL_HALF_WIDTH_M).clamp(least, most) * 100.0).round() / 100.0;
    match median {
        None => report
            .assumed
            .push(format!("It gives no width, so the half width is {wanted} m. --half-width sets another.")),
        Some(median) if HALF_WIDTH_M.contains(&median) => {
            report.read.push(format!("Widths, whose median makes the half width {wanted} m."))
        }
        Some(median) => report.changed.push(format!(
            "Took a half width of {wanted} m for the median's {} m: a track's is from {least} to {most} m.",
            figure(median)
        )),
    }
    let track = with(wanted)?;
    let Some(closest) = track.survey().overlaps.first().cloned().filter(|_| wanted > least) else {
        return Ok(track);
    };
    let half_width = (((closest.gap - WALL_M) / 2.0 * 20.0).floor() / 20.0).max(least);
    report.changed.push(format!(
        "Narrowed the half width to {half_width} m, since the road at {:.0} m runs {:.1} m from the road at {:.0} m.",
        closest.s, closest.gap, closest.other_s
    ));
    with(half_width)
}

fn check_is_road(narrowest: &Track) -> Result<(), String> {
    if narrowest.crossings().len() > MAX_CROSSINGS {
        return Err(format!("the path crosses itself over {MAX_CROSSINGS} times, and is no single loop"));
    }
    if narrowest.survey().shared_road > MAX_SHARED_ROAD { Err(OUT_AND_BACK.into()) } else { Ok(()) }
}
