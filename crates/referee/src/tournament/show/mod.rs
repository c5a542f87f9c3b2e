//! The show for a projector: one file with the table, and the final's replay in the page's own viewer.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, PreEscaped, html};

use super::{REPLAY_FILE, ScheduledGame, Standings};
use crate::html::head;
use crate::schedule::ReadStored;

pub const SHOW_FILE: &str = "show.html";
const PODIUM: usize = 3;
const ROWS_IN_A_COLUMN: usize = 15;
const MAX_COLUMNS: usize = 4;
const ALLOWED: &str = "; script-src 'unsafe-inline' 'wasm-unsafe-eval'; img-src data:";

/// The last game in which the winner met the best of its rivals.
fn final_of<'a>(standings: &'a Standings) -> &'a ScheduledGame {
    let (winner, games) = (standings.rows[0].entrant, &standings.plan.schedule);
    let meeting = |rival: usize| {
        games.iter().rfind(|game| [winner, rival].iter().all(|it| game.pairing.entrants.contains(it)))
    };
    standings.rows[1..].iter().find_map(|row| meeting(row.entrant)).unwrap_or(&games[0])
}

pub fn page(standings: &Standings, stored: ReadStored, viewer: &str) -> String {
    let (plan, game) = (standings.plan, final_of(standings));
    let replay = BASE64_STANDARD.encode(stored(&game.path(REPLAY_FILE)).unwrap_or_default());
    let (podium, rest) = standings.rows.split_at(PODIUM.min(standings.rows.len()));
    let columns = rest.len().div_ceil(ROWS_IN_A_COLUMN).clamp(1, MAX_COLUMNS);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            (head(&plan.title, ALLOWED, include_str!("show.css")))
            body {
                header {
                    h1 { bdi { (plan.title) } }
                    nav {
                        button #to-table aria-pressed="true" { "The table" }
                        @if !replay.is_empty() { button #to-final aria-pressed="false" { "The final" } }
                        button #full-screen { "Full screen" }
                    }
                }
                main #table style={ "--columns:" (columns) ";--rows:" (rest.len().div_ceil(columns).max(1)) } {
                    ol.podium {
                        @for row in podium {
                            li.winner[row.rank == 1] {
                                b { (row.rank) } bdi { (row.name) } span { (format!("{:.2} points", row.points)) }
                            }
                        }
                    }
                    ol.rest {
                        @for row in rest {
                            li { b { (row.rank) } bdi { (row.name) } span { (format!("{:.2}", row.points)) } }
                        }
                    }
                }
                iframe #final title="The final" hidden data-viewer=(viewer) data-replay=(replay)
                    data-name={ "the final, on " (plan.place_name(&game.pairing)) } {}
                script { (PreEscaped(include_str!("show.js"))) }
            }
        }
    };
    page.into_string()
}
