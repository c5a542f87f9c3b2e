//! A season's table, as CSV and as a page.

use botyard_core::sheet::{Sheet, inert};
use maud::html;

use super::{POINTS_IN_A_WEEK, Season};
use crate::html::{bar, count, report};

const STYLE: &str = "section{overflow-x:auto}.bar{width:20%}th.text{min-width:min(11em,30vw)}";

pub fn csv(season: &Season) -> String {
    let weeks = season.weeks.iter().map(|title| &**title);
    let mut sheet = Sheet::new(["rank", "name", "points", "rating", "uncertainty"].into_iter().chain(weeks));
    for row in &season.rows {
        let [rating, doubt] = [row.rating, row.uncertainty].map(|it| format!("{it:.2}"));
        let weeks = row.weeks.iter().map(|week| week.map(|it| format!("{it:.1}")).unwrap_or_default());
        let start = [row.rank.to_string(), inert(&row.name), format!("{:.1}", row.points), rating, doubt];
        sheet.add_row(start.into_iter().chain(weeks));
    }
    sheet.finish()
}

pub fn page(season: &Season) -> String {
    let most = POINTS_IN_A_WEEK * season.best.unwrap_or(usize::MAX).min(season.weeks.len()) as f64;
    let about =
        html! { (count(season.rows.len(), "entrant")) ", after " (count(season.weeks.len(), "tournament")) };
    let sections = html! {
        section {
            h2 { "The table" }
            p.muted {
                "A tournament is worth up to 100 points: the share of the rivals that were beaten in it. "
                @if let Some(best) = season.best { "Each entrant's best " (best) " count. " }
                "The rating goes on from one tournament to the next."
            }
            table {
                thead { tr {
                    th { "#" } th.text { "Entrant" } th { "Points" } td.bar {}
                    @for (number, title) in (1..).zip(&season.weeks) { th title=(title) { "T" (number) } }
                    th { "Rating" }
                } }
                tbody {
                    @for row in &season.rows {
                        tr.leader[row.rank == 1] {
                            td { (row.rank) }
                            th.text scope="row" { bdi { (row.name) } }
                            td.points { (format!("{:.1}", row.points)) }
                            td.bar { (bar(row.points / most)) }
                            @for week in &row.weeks { td.muted { (week.map_or("–".into(), |it| format!("{it:.0}"))) } }
                            td { (format!("{:.1}", row.rating)) span.muted.wide { (format!(" ± {:.1}", row.uncertainty)) } }
                        }
                    }
                }
            }
        }
        section { h2 { "The tournaments" } @for (number, title) in (1..).zip(&season.weeks) { p { span.muted { "T" (number) ": " } bdi { (title) } } } }
    };
    report("season", &season.title, about, STYLE, sections)
}
