//! Finds the circuit between two edges that each have a file.

use botyard_core::math::Vec2;

use super::{Circuit, circuit, earth, edges, extent};
use crate::message::{Message, message};
use crate::report::quote;
use crate::trace::{Trace, Unit};
use crate::{Notes, Options};

const NOT_EDGES: &str =
    "the two files are not the two edges of one road, which keep a steady distance. Import each by itself";

/// Each trace comes with its file's name. The track runs the way of the first.
pub fn circuit_between(
    mut files: [(String, Trace); 2],
    options: &Options,
    notes: &mut Notes,
) -> Result<Circuit, Message> {
    match files.each_ref().map(|(_, trace)| trace.unit == Unit::Degrees) {
        [true, true] => {
            let centre = files[0].1.paths.first().map_or(Vec2::ZERO, |path| earth::middle(&path.points));
            files.iter_mut().for_each(|(_, trace)| earth::project_trace(trace, centre));
            notes.changed("Projected latitude and longitude to metres.");
        }
        [false, false] => {}
        _ => {
            return Err(
                "one file has latitude and longitude and the other has not, so they make no road".into()
            );
        }
    }
    let [one, other] = files.map(|(name, trace)| {
        circuit(trace, options, notes).map_err(|cause| message![format!("in {}, ", quote(&name)), cause])
    });
    let (one, other) = (one?, other?);
    let (lap, apart) = edges::between_parallel(&one.lap, &other.lap).ok_or(NOT_EDGES)?;
    if apart < 1e-3 * extent(&lap) {
        return Err("the two files have the same line. Import one of them".into());
    }
    notes.assumed(
        "The two files are the road's edges. The track runs between them, in the direction of the first.",
    );
    let half_width = Some(apart / 2.0).filter(|_| one.unit != Unit::Drawing);
    Ok(Circuit { lap, half_width, name: None, loops: Vec::new(), ..one })
}
