//! Points and ratings from the outcomes, and the table as CSV and JSON.

use std::collections::BTreeMap;

use botyard_core::sheet::{Sheet, inert};
use serde::Serialize;
use serde_json::json;
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use super::{Outcome, Placing, Plan, REPLAY_FILE, SHOW_FILE, ScheduledGame, report, show};
use crate::schedule::{ReadStored, ResultFile};

const VERSION: u32 = 1;

/// The entrants in rank order.
pub struct Standings<'a> {
    /// The best first.
    pub rows: Vec<Row>,
    pub(super) plan: &'a Plan,
    outcomes: &'a [Outcome],
}

/// One entrant's line in the standings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    pub rank: usize,
    pub name: String,
    /// Each game gives the share of the rivals that were beaten.
    pub points: f64,
    pub games: usize,
    pub wins: usize,
    pub forfeits: usize,
    pub rating: f64,
    pub uncertainty: f64,
    #[serde(skip)]
    pub(super) entrant: usize,
    /// Before its first game, and after each.
    #[serde(skip)]
    pub(super) ratings: Vec<f64>,
    /// The score and the games against each entrant, in the order of the file.
    #[serde(skip)]
    pub(super) duels: Vec<(f64, usize)>,
}

impl<'a> Standings<'a> {
    /// With an outcome for each game, in the order of the schedule.
    pub fn new(plan: &'a Plan, outcomes: &'a [Outcome]) -> Self {
        let WengLinRating { rating, uncertainty } = WengLinRating::new();
        let mut rows = Vec::from_iter(plan.entrants.iter().enumerate().map(|(entrant, it)| {
            let (name, duels) = (it.name.clone(), vec![(0.0, 0); plan.entrants.len()]);
            Row { name, entrant, rating, uncertainty, ratings: vec![rating], duels, ..Row::default() }
        }));
        for (entrants, outcome) in contests(plan, outcomes) {
            award_points(&mut rows, &entrants, &outcome);
            update_ratings(&mut rows, &entrants, &outcome);
        }
        if plan.format.has_byes() {
            award_byes(&mut rows);
        }
        rank(&mut rows);
        Self { rows, plan, outcomes }
    }

    /// `viewer` is the page that plays this game's replays, as one file.
    pub fn files(&self, stored: ReadStored, viewer: &str) -> Vec<ResultFile> {
        let files = [
            ("standings.csv", self.to_csv()),
            ("standings.json", self.to_json()),
            ("report.html", self.to_html()),
            (SHOW_FILE, show::page(self, stored, viewer)),
        ];
        files.map(|(name, text)| (name.into(), text.into())).into()
    }

    pub fn to_csv(&self) -> String {
        let mut sheet =
            Sheet::new(["rank", "name", "points", "games", "wins", "forfeits", "rating", "uncertainty"]);
        for row in &self.rows {
            let [games, wins, forfeits] = [row.games, row.wins, row.forfeits].map(|count| count.to_string());
            let [points, rating, doubt] =
                [row.points, row.rating, row.uncertainty].map(|it| format!("{it:.2}"));
            sheet.add_row([
                row.rank.to_string(),
                inert(&row.name),
                points,
                games,
                wins,
                forfeits,
                rating,
                doubt,
            ]);
        }
        sheet.finish()
    }

    pub fn to_json(&self) -> String {
        let games = self.games().map(|(number, scheduled, outcome)| {
            json!({
                "number": number,
                "place": self.plan.place_name(&scheduled.pairing),
                "replay": scheduled.path(REPLAY_FILE),
                "placings": outcome.placings,
            })
        });
        let (title, game, games) = (&self.plan.title, self.plan.sport.name, Vec::from_iter(games));
        let mut all =
            json!({"version": VERSION, "title": title, "game": game, "standings": self.rows, "games": games});
        if let Some(conditions) = self.plan.conditions() {
            all["conditions"] = conditions.into();
        }
        if self.plan.format.common_measure().is_some() {
            let places = |it: &Placing| json!({"name": it.name, "place": it.place});
            let rounds = contests(self.plan, self.outcomes).into_iter();
            all["rounds"] = rounds
                .map(|(_, it)| json!({"placings": Vec::from_iter(it.placings.iter().map(places))}))
                .collect();
        }
        if !self.plan.class.lasting_ids.is_empty() {
            all["ids"] = json!(self.plan.class.lasting_ids);
        }
        format!("{all:#}\n")
    }

    /// One page that needs no other file.
    pub fn to_html(&self) -> String {
        report::page(self)
    }

    /// Numbered from 1.
    pub(super) fn games(&self) -> impl Iterator<Item = (usize, &ScheduledGame, &Outcome)> {
        (1..)
            .zip(&self.plan.schedule)
            .zip(self.outcomes)
            .map(|((number, scheduled), outcome)| (number, scheduled, outcome))
    }
}

/// What points are given for: each game, or all the heats of a round if one measure ranks them.
fn contests(plan: &Plan, outcomes: &[Outcome]) -> Vec<(Vec<usize>, Outcome)> {
    let games = plan.schedule.iter().map(|scheduled| &scheduled.pairing).zip(outcomes);
    let Some(measure) = plan.format.common_measure() else {
        return games.map(|(pairing, outcome)| (pairing.entrants.clone(), outcome.clone())).collect();
    };
    let mut rounds = BTreeMap::<_, (Vec<usize>, Vec<Placing>)>::new();
    for (pairing, outcome) in games {
        let (entrants, placings) = rounds.entry((pairing.round, pairing.place)).or_default();
        entrants.extend(&pairing.entrants);
        placings.extend(outcome.placings.clone());
    }
    let key = |it: &Placing| (it.forfeit, it.figure(measure).unwrap_or(f64::MAX));
    let ranked = |all: Vec<Placing>| {
        let place = |own: &Placing| 1 + all.iter().filter(|other| key(other) < key(own)).count();
        Outcome::new(all.iter().map(|own| Placing { place: place(own), ..own.clone() }).collect())
    };
    rounds.into_values().map(|(entrants, placings)| (entrants, ranked(placings))).collect()
}

/// A game that an entrant sat out is worth a point, though it is no win and moves no rating.
fn award_byes(rows: &mut [Row]) {
    let most = rows.iter().map(|row| row.games).max().unwrap_or(0);
    for row in rows {
        row.points += (most - row.games) as f64;
        row.games = most;
    }
}

fn award_points(rows: &mut [Row], entrants: &[usize], outcome: &Outcome) {
    let seats = || entrants.iter().copied().zip(&outcome.placings);
    for (entrant, own) in seats() {
        let (row, mut score) = (&mut rows[entrant], 0.0);
        for (rival, other) in seats().filter(|&(rival, _)| rival != entrant) {
            score += own.score_against(other);
            row.duels[rival] = (row.duels[rival].0 + own.score_against(other), row.duels[rival].1 + 1);
        }
        let share = score / (entrants.len() - 1) as f64;
        row.points += share;
        row.games += 1;
        row.wins += usize::from(share == 1.0);
        row.forfeits += usize::from(own.forfeit);
    }
}

fn update_ratings(rows: &mut [Row], entrants: &[usize], outcome: &Outcome) {
    let before = |&it: &usize| WengLinRating { rating: rows[it].rating, uncertainty: rows[it].uncertainty };
    let after = ratings_after(entrants.iter().map(before).zip(outcome.placings.iter().map(|it| it.place)));
    for (&entrant, rating) in entrants.iter().zip(after) {
        let row = &mut rows[entrant];
        WengLinRating { rating: row.rating, uncertainty: row.uncertainty } = rating;
        row.ratings.push(row.rating);
    }
}

/// Given each player's rating before a game, and its place in it.
pub fn ratings_after(players: impl Iterator<Item = (WengLinRating, usize)>) -> Vec<WengLinRating> {
    let teams = Vec::from_iter(players.map(|(rating, place)| ([rating], MultiTeamOutcome::new(place))));
    let ranked = Vec::from_iter(teams.iter().map(|(team, place)| (&team[..], *place)));
    weng_lin_multi_team(&ranked, &WengLinConfig::new()).into_iter().map(|team| team[0]).collect()
}

/// By the points as shown. Equal points share a rank, and are listed by rating.
fn rank(rows: &mut [Row]) {
    for row in rows.iter_mut() {
        for figure in [&mut row.points, &mut row.rating, &mut row.uncertainty] {
            *figure = (*figure * 100.0).round() / 100.0;
        }
    }
    rows.sort_by(|a, b| b.points.total_cmp(&a.points).then(b.rating.total_cmp(&a.rating)));
    for index in 0..rows.len() {
        rows[index].rank = 1 + rows.iter().filter(|other| other.points > rows[index].points).count();
    }
}
