//! The report's plots. Their text is HTML, so that it keeps its size on a phone.

use maud::{Markup, html};

use crate::tournament::Row;

/// More colours than this cannot be told apart.
const COLOURED_LINES: usize = 6;
const RATING_STEPS: [f64; 5] = [2.0, 5.0, 10.0, 20.0, 50.0];

/// Each entrant's rating after each of its games.
pub fn ratings(rows: &[Row]) -> Markup {
    let all = || rows.iter().flat_map(|row| row.ratings.iter().copied());
    let (least, most) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
    let step = RATING_STEPS.into_iter().find(|step| (most - least) / step < 7.0).unwrap_or(100.0);
    let (low, high) = ((least / step).floor() as i32, (most / step).floor() as i32 + 1);
    let games = rows[0].games;
    let height = |rating: f64| 100.0 * (f64::from(high) - rating / step) / f64::from(high - low);
    let points = |row: &Row| {
        let point =
            |(game, &rating)| format!("{:.2},{:.2} ", 100.0 * game as f64 / games as f64, height(rating));
        String::from_iter(row.ratings.iter().enumerate().map(point))
    };
    let class = |index: usize| if index < COLOURED_LINES { format!("line{index}") } else { "rest".into() };
    html! {
        h2 { "Ratings, game by game" }
        p.legend {
            @for (index, row) in rows.iter().take(COLOURED_LINES).enumerate() {
                bdi class=(class(index)) { (row.name) }
            }
            @if rows.len() > COLOURED_LINES { span.rest { "The others" } }
        }
        div.chart {
            div.scale.y { @for level in (low..=high).rev() { span { (f64::from(level) * step) } } }
            svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="A line for each entrant's rating" {
                @for level in low..=high {
                    path.grid d=(format!("M0 {:.2}H100", height(f64::from(level) * step))) {}
                }
                @for (index, row) in rows.iter().enumerate().rev() {
                    polyline class=(class(index)) points=(points(row)) { title { (row.name) } }
                }
            }
            div.scale.x { span { "0" } span { "Games played" } span { (games) } }
        }
    }
}

/// How each entrant did against each other one.
pub fn duels(rows: &[Row]) -> Markup {
    let cell = |row: &Row, rival: &Row| {
        let (score, games) = row.duels[rival.entrant];
        let share = score / games as f64;
        let (colour, strength) =
            if share < 0.5 { ("alert", 1.0 - 2.0 * share) } else { ("blue", 2.0 * share - 1.0) };
        let fill =
            format!("background:color-mix(in srgb,var(--{colour}) {:.0}%,var(--even))", 100.0 * strength);
        html! {
            @if games == 0 { i {} } @else {
                i style=(fill) title={ (row.name) " against " (rival.name) ": " (score) " of " (games) } {}
            }
        }
    };
    html! {
        h2 { "Head to head" }
        p.legend {
            span.ahead { "The row beat the column" } span.even { "Even" } span.behind { "It lost" } span.unmet { "Never met" }
        }
        div.duels style={ "--entrants:" (rows.len()) } {
            @for row in rows {
                bdi { (row.name) }
                @for rival in rows { (cell(row, rival)) }
            }
        }
        p.muted.small { "The columns are in the same order as the rows." }
    }
}
