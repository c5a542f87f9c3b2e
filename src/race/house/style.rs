//! The house drivers' characters.

use serde::{Deserialize, Serialize};

use super::racer::Pace;
use crate::race::car::CAR;

/// How boldly a house driver drives, and what it says.
#[derive(Debug)]
pub struct Style {
    pub name: &'static str,
    /// With the kinematic car, if it is not to drive flat out on the shortest path.
    pub caution: Option<Caution>,
    pub pace_with_grip: Pace,
    /// In the order of [`Occasion`].
    lines: [&'static [&'static str]; 5],
}

/// The kinematic car has no grip limit, so a driver's nerve is its limit.
#[derive(Clone, Copy, Debug)]
pub struct Caution {
    /// In m/s.
    pub top_speed: f64,
    /// The sideways and the braking acceleration that it plans with, in m/s².
    pub cornering: f64,
    pub braking: f64,
    /// 0 keeps to the centre, 1 takes the whole racing line.
    pub line_share: f64,
    /// How many seconds behind a slower car it pulls out.
    pub pulls_out_s: f64,
}

/// A moment at which a house driver may speak.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Occasion {
    Grid,
    Passed,
    Hit,
    Won,
    Beaten,
}

impl Style {
    pub fn lines(&self, occasion: Occasion) -> &'static [&'static str] {
        self.lines[occasion as usize]
    }
}

/// The first so many are the field unless a venue names others.
pub const USUAL_STYLES: usize = 3;

/// The usual ones are slowest first, so that the grid has something to sort out. Stored tournaments have the indices.
pub const STYLES: [Style; 4] = [
    Style {
        name: "Tortoise",
        caution: Some(Caution {
            top_speed: 46.0,
            cornering: 23.0,
            braking: 7.0,
            line_share: 0.55,
            pulls_out_s: 1.6,
        }),
        pace_with_grip: Pace { share: 0.38, top_speed: 32.0 },
        lines: [
            &["Good luck, everyone.", "Mirrors checked.", "No rush."],
            &["Pardon me.", "Slow and steady.", "Did I just do that?"],
            &["Is everyone all right?", "Mind the paintwork."],
            &["Just like the fable."],
            &["Second is a fine place."],
        ],
    },
    Style {
        name: "Rocket",
        caution: Some(Caution {
            top_speed: 60.0,
            cornering: 22.5,
            braking: 11.0,
            line_share: 0.75,
            pulls_out_s: 1.0,
        }),
        pace_with_grip: Pace { share: 0.6, top_speed: CAR.v_max },
        lines: [
            &["Light them up!"],
            &["Coming through!", "Beep beep!", "Straights are mine!", "Bye!"],
            &["Hey! Watch it!", "That was my lane!"],
            &["Flat out wins!", "Too easy!"],
            &["Too many corners.", "I want a rematch!"],
        ],
    },
    Style {
        name: "Apex",
        caution: Some(Caution {
            top_speed: 47.0,
            cornering: 24.0,
            braking: 8.5,
            line_share: 1.0,
            pulls_out_s: 1.3,
        }),
        pace_with_grip: Pace { share: 0.9, top_speed: CAR.v_max },
        lines: [
            &["The line is computed."],
            &["As calculated.", "Geometry.", "You left a gap.", "Carry the speed."],
            &["That was not in the plan.", "Noted."],
            &["Quod erat demonstrandum.", "The shortest way round."],
            &["Recalculating.", "Well driven."],
        ],
    },
    Style {
        name: "Comet",
        caution: None,
        pace_with_grip: Pace { share: 0.76, top_speed: CAR.v_max },
        lines: [
            &["Try to keep up."],
            &["On your side.", "Was that a corner?", "Thank you."],
            &["Sparks!", "That will leave a mark."],
            &["Not a metre wasted."],
            &["Next time round."],
        ],
    },
];
