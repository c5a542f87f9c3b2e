//! Botyard's own JSON and its own tables, which get the changes that flags ask for and no other.

use std::ops::RangeInclusive;

use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::shape::{HALF_WIDTH_M, SPACING_M, at, loop_length};
use botyard_core::race::track::{Obstacle, Track, TrackFile};

use super::Content;
use crate::message::Message;
use crate::report::{count, figure};
use crate::trace::Trace;
use crate::{Notes, Options};

/// Between the points of a track that Botyard has made. A chord is shorter than the bend that it spans.
const OUR_STEPS_M: RangeInclusive<f64> = 0.92 * SPACING_M..=1.02 * SPACING_M;

pub fn read(
    text: &str,
    default_name: &str,
    options: &Options,
    notes: &mut Notes,
) -> Result<Content, Message> {
    let (file, obstacles) = TrackFile::with_obstacles_from_json(text, Some(default_name))?;
    notes.read(format!("A Botyard track of {}.", count(file.centerline.len(), "point")));
    let mut track = adjust(file.clone(), options, notes)?;
    if !obstacles.is_null() {
        track = with_obstacles_from(
            &Track::try_from(file)?.with_obstacles_of(&obstacles)?,
            track,
            options.reverse,
        )?;
    }
    let recipe = Recipe::in_file(text, &track);
    Ok(Content::Own(track, recipe))
}

/// Each obstacle keeps its share of the lap and of the road's width, and its own size.
fn with_obstacles_from(given: &Track, road: Track, is_reversed: bool) -> Result<Track, String> {
    let (along, across) = (road.length() / given.length(), road.half_width() / given.half_width());
    let moved = |obstacle: &Obstacle| {
        let (s, d) = (obstacle.s * along, (obstacle.d * across).clamp(-road.half_width(), road.half_width()));
        let (s, d) = if is_reversed { (road.length() - s, -d) } else { (s, d) };
        Obstacle::new(obstacle.kind, s.clamp(0.0, road.length().ceil()), d)
    };
    let obstacles = given.obstacles().iter().map(moved).collect();
    road.with_obstacles(obstacles)
}

/// The track that Botyard exported as this table, if it did. A spreadsheet may have saved the table again since.
pub fn exported(trace: &Trace, text: &str) -> Option<TrackFile> {
    let ([path], true) = (&trace.paths[..], trace.is_even) else { return None };
    let half_width = path.half_width?;
    let centerline = path.points.clone();
    let file = TrackFile { centerline, ..TrackFile::through("", &[], half_width, 0) };
    let track = Track::try_from(file.clone()).ok()?;
    let mut steps = (0..path.points.len()).map(|n| path.points[n].distance(at(&path.points, n, 1)));
    let is_ours =
        steps.all(|step| OUR_STEPS_M.contains(&step)) || text.lines().eq(track.to_tumftm_csv().lines());
    is_ours.then_some(file)
}

pub fn adjust(mut file: TrackFile, options: &Options, notes: &mut Notes) -> Result<Track, Message> {
    if let Some(scale) = options.scale.or(options.length.map(|length| length / loop_length(&file.centerline)))
    {
        let points: Vec<_> = file.centerline.iter().map(|point| point * scale).collect();
        file.centerline = TrackFile::through("", &points, 0.0, 0).centerline;
        let widest = HALF_WIDTH_M.end().max(file.half_width);
        file.half_width =
            ((file.half_width * scale * 1000.0).round() / 1000.0).clamp(*HALF_WIDTH_M.start(), widest);
        let width = format!(", which makes the half width {} m", figure(file.half_width));
        notes.changed(format!(
            "Scaled by {}{}.",
            figure(scale),
            if options.half_width.is_none() { &width } else { "" }
        ));
    }
    if let Some(half_width) = options.half_width {
        file.half_width = half_width;
        notes.changed(format!("Set the half width to {half_width} m."));
    }
    if options.reverse {
        file.centerline.reverse();
        file.start_finish = file
            .centerline
            .len()
            .checked_sub(file.start_finish.saturating_add(1))
            .unwrap_or(file.start_finish);
        notes.changed("Reversed the direction.");
    }
    if !notes.has_changes() && options.obstacles.is_none() {
        notes.changed("Nothing: it is raced exactly as given.");
    } else if (options.scale.or(options.length).or(options.half_width).is_some() || options.reverse)
        && !std::mem::take(&mut file.grid_slots).is_empty()
    {
        notes.changed("Laid out a new grid behind the line.");
    }
    file.name = options.name.clone().unwrap_or(file.name);
    Ok(Track::try_from(file)?)
}
