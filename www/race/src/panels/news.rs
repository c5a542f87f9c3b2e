//! The panels that change on an event: the feed, the results card and the record board.

use botyard_core::race::feed::{Feed, Results, lap_time};
use botyard_core::race::settings::Mode;
use botyard_core::race::settings::Setup;
use botyard_core::race::venue::{Entry, RacePlayback};
use botyard_core::sheet::{Sheet, inert};
use serde::Serialize;
use tsify::Tsify;

use botyard_web::debugger::{Debuggable, FeedLine};
use botyard_web::livery::Livery;

/// Something that the page's scripts must show or do once.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum RaceNews {
    Line(FeedLine),
    /// The records of the track on show have changed, or have arrived.
    Board,
    Refusal {
        text: String,
    },
    /// The venue's setup, which comes first and after each change.
    Setup {
        /// Whether the track is another one than before.
        #[serde(rename = "newTrack")]
        new_track: bool,
        /// Whether the change has closed every bot's connection. They may join again.
        #[serde(rename = "closedBots")]
        closed_bots: bool,
    },
}

/// The results of one race.
#[derive(Serialize, Tsify)]
pub struct ResultsCard {
    title: &'static str,
    rows: Vec<ResultRow>,
}

/// The records of one track.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RecordsPanel {
    track: String,
    file_stem: String,
    /// Each row's rank, name, time and gap.
    rows: Vec<Vec<String>>,
    csv: String,
}

/// One car's line on the results card.
#[derive(Serialize, Tsify)]
pub struct ResultRow {
    position: usize,
    livery: Livery,
    name: String,
    /// Laps, time, best lap and penalties.
    figures: Vec<String>,
}

impl RaceNews {
    pub fn of(feed: &Feed) -> Option<Self> {
        Some(match feed {
            Feed::Line(line) => Self::Line(RacePlayback::describe(line)),
            Feed::Board(_) | Feed::BoardOf(..) => Self::Board,
            Feed::Refusal(text) => Self::Refusal { text: text.clone() },
            _ => return None,
        })
    }
}

impl ResultsCard {
    pub fn of(results: &Results) -> Self {
        let rows = results.rows.iter().map(|(result, livery)| ResultRow {
            position: result.pos,
            livery: Livery::of(*livery),
            name: result.name.to_string(),
            figures: vec![
                result.laps.to_string(),
                result.outcome(),
                result.best_lap.map_or("–".into(), lap_time),
                if result.penalties > 0.0 { format!("{} s", result.penalties) } else { "–".into() },
            ],
        });
        let title = if results.mode == Mode::Race { "Race results" } else { "Sprint results, by best lap" };
        Self { title, rows: rows.collect() }
    }
}

impl RecordsPanel {
    pub fn of(Setup { track, car, .. }: &Setup, entries: &[Entry]) -> Self {
        let title = track.name().to_string()
            + &car.grip_car().map(|_| format!(", {}", car.describe())).unwrap_or_default();
        let row = |Entry { rank, name, best_lap }: &Entry| {
            let gap = if *rank > 1 {
                format!("+{}", lap_time(best_lap - entries[0].best_lap))
            } else {
                "–".into()
            };
            vec![rank.to_string(), name.clone(), lap_time(*best_lap), gap]
        };
        Self {
            file_stem: track.file_stem() + car.grip_car().map_or("", |_| "-grip"),
            rows: entries.iter().map(row).collect(),
            csv: records_csv(&title, entries),
            track: title,
        }
    }
}

fn records_csv(track: &str, entries: &[Entry]) -> String {
    let mut sheet = Sheet::new(["track", "rank", "name", "best_lap_s"]);
    for it in entries {
        sheet.add_row([inert(track), it.rank.to_string(), inert(&it.name), format!("{:.2}", it.best_lap)]);
    }
    sheet.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_a_spreadsheet() {
        let names = ["=1+1", " @x", "a;-2", "Zoë, \"Z\"", "Anne-Marie"];
        let entries = Vec::from_iter((1..).zip(names).map(|(rank, name)| Entry {
            rank,
            name: name.into(),
            best_lap: 61.5,
        }));
        let expected = "\u{feff}track,rank,name,best_lap_s\n'+t,1,'=1+1,61.50\n'+t,2,' @x,61.50\n'+t,3,a;'-2,61.50\n\
            '+t,4,\"Zoë, \"\"Z\"\"\",61.50\n'+t,5,Anne-Marie,61.50\n";
        assert_eq!(records_csv("+t", &entries), expected);
    }
}
