//! Botyard's own JSON, which gets the changes that flags ask for and no other.

use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::shape::{HALF_WIDTH_M, loop_length};
use botyard_core::race::track::{Track, TrackFile};

use super::Content;
use crate::message::Message;
use crate::report::{count, figure};
use crate::{Notes, Options};

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Content, Message> {
    let mut file = TrackFile::from_json(text)?;
    notes.read(format!("A Botyard track of {}.", count(file.centerline.len(), "point")));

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
    if !notes.has_changes() {
        notes.changed("Nothing: it is raced exactly as given.");
    } else if !std::mem::take(&mut file.grid_slots).is_empty() {
        notes.changed("Laid out a new grid behind the line.");
    }
    file.name = options.name.clone().unwrap_or(file.name);

    let track = Track::try_from(file)?;
    let recipe = Recipe::in_file(text, &track);
    Ok(Content::Own(track, recipe))
}
