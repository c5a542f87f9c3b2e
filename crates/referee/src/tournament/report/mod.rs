//! A tournament's HTML report.

mod plots;

use maud::{Markup, html};

use super::{Bot, Outcome, REPLAY_FILE, SHOW_FILE, ScheduledGame, Standings, output_file};
use crate::html::{bar, report};

pub fn page(standings: &Standings) -> String {
    let plan = standings.plan;
    let mut places = Vec::new();
    for place in plan.schedule.iter().map(|scheduled| plan.place_name(&scheduled.pairing)) {
        places.extend((!places.contains(&place)).then_some(place));
    }
    let about = html! {
        (plan.size()) ", on " (places.join(", "))
        @if let Some(it) = plan.conditions() { " · " (it) }
        " · " a href=(SHOW_FILE) { "The show for the projector" }
    };
    let sections = html! {
        section #standings { (table(standings)) }
        div.plots {
            section #ratings { (plots::ratings(&standings.rows)) }
            section #duels { (plots::duels(&standings.rows)) }
        }
        @if standings.rows.iter().any(|row| row.forfeits > 0) {
            section #forfeits { (forfeits(standings)) }
        }
        @if !plan.not_entered().is_empty() {
            section #not-entered {
                h2 { "Not entered" }
                @for (name, why) in plan.not_entered() { p { b { bdi { (name) } } ": " span.muted { (why) } } }
            }
        }
        section #games { (games(standings)) }
    };
    report("tournament", &plan.title, about, "", sections)
}

fn table(standings: &Standings) -> Markup {
    html! {
        h2 { "Standings" }
        p.muted {
            "A game is worth up to one point: the share of the rivals that were beaten. "
            @if standings.plan.format.common_measure().is_some() { "All heats of a round count as one game, by best lap. " }
            "The rating also weighs who those rivals were."
        }
        table {
            thead { tr {
                th { "#" } th.text { "Entrant" } th { "Points" } td.bar {} th { "Wins" } th.wide { "Forfeits" } th { "Rating" }
            } }
            tbody {
                @for row in &standings.rows {
                    tr.leader[row.rank == 1] {
                        td { (row.rank) }
                        th.text scope="row" { bdi { (row.name) } }
                        td.points { (format!("{:.2}", row.points)) }
                        td.bar { (bar(row.points / row.games as f64)) }
                        td { (row.wins) span.muted { "/" (row.games) } }
                        td.wide.alert[row.forfeits > 0].muted[row.forfeits == 0] { (row.forfeits) }
                        td { (format!("{:.1}", row.rating)) span.muted.wide { (format!(" ± {:.1}", row.uncertainty)) } }
                    }
                }
            }
        }
    }
}

/// The first of each entrant, since the rest are mostly the same.
fn forfeits(standings: &Standings) -> Markup {
    let first = |name: &str| {
        standings.games().find_map(|(number, scheduled, outcome)| {
            let seat = outcome.placings.iter().position(|it| it.forfeit && it.name == name)?;
            Some((number, scheduled.path(&output_file(seat, name)), &outcome.placings[seat].summary))
        })
    };
    html! {
        h2 { "Forfeits" }
        @for row in &standings.rows {
            @if let Some((number, output, reason)) = first(&row.name) {
                p {
                    b { bdi { (row.name) } } " forfeited " (row.forfeits) " of " (row.games) " games. "
                    span.muted { "The first was game " (number) ": " (reason) ". " }
                    a href=(output) { "Its output" }
                }
            }
        }
    }
}

fn games(standings: &Standings) -> Markup {
    html! {
        h2 { "Games" }
        p.muted { "To watch a game, drop its replay on Botyard's page. The links lead to the folder beside this file." }
        @for (number, scheduled, outcome) in standings.games() {
            @let mut order = Vec::from_iter(outcome.placings.iter());
            @let () = order.sort_by_key(|placing| placing.place);
            details {
                summary {
                    span.number { (number) }
                    span.muted { bdi { (standings.plan.place_name(&scheduled.pairing)) } }
                    span.order { @for placing in order { bdi.alert[placing.forfeit] { (placing.name) } } }
                }
                (game(standings, scheduled, outcome))
            }
        }
    }
}

fn game(standings: &Standings, scheduled: &ScheduledGame, outcome: &Outcome) -> Markup {
    let (sport, field) = (standings.plan.sport, standings.plan.field(&scheduled.pairing));
    let mut seats = Vec::from_iter(outcome.placings.iter().enumerate());
    seats.sort_by_key(|(_, placing)| placing.place);
    html! {
        table {
            thead { tr { th { "#" } th.text { "Entrant" } th { (sport.seat_word) } th.text { "Result" } td {} } }
            tbody {
                @for (seat, placing) in seats {
                    tr {
                        td { (placing.place) }
                        th.text scope="row" { bdi { (placing.name) } }
                        td { (seat + sport.first_seat) }
                        td.text.alert[placing.forfeit] { @if placing.forfeit { "Forfeit: " } (placing.summary) }
                        td {
                            @if let Bot::Program(_) = field[seat].bot {
                                a href=(scheduled.path(&output_file(seat, &placing.name))) { "Output" }
                            }
                        }
                    }
                }
            }
        }
        p {
            a href=(scheduled.path(REPLAY_FILE)) { "Replay" }
            @if outcome.replay_cut_off { " (it stops at the size limit, before the game ends)" }
        }
    }
}
