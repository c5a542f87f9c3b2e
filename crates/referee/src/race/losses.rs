//! Where a car lost time against the ideal lap: what is noted while it drives, and the map that shows it.

use botyard_core::math::Vec2;
use botyard_core::race::car::CAR;
use botyard_core::race::line::RacingLine;
use botyard_core::race::track::Track;
use botyard_core::race::track::shape::corners;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::html::count;

/// A lap is timed in this many equal parts.
const SECTORS: usize = 20;
const POINTS_IN_A_SECTOR: usize = 24;
const LISTED_SECTORS: usize = 3;
const LEAST_LOSS_S: f64 = 0.05;
const MAX_WALL_HITS: usize = 100;

/// How a car got round. This is also its stored form. Distances are in metres from the timing line.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// The furthest that it got.
    pub distance: f64,
    /// When it first left each sector, lap after lap.
    splits: Vec<f64>,
    wall_hits: Vec<f64>,
}

struct Sector {
    index: usize,
    /// These are sums over the laps.
    time: f64,
    loss: f64,
    passes: usize,
    wall_hits: usize,
}

impl Progress {
    /// After each tick.
    pub fn note(&mut self, track: &Track, distance: f64, time: f64, hits_wall: bool) {
        self.distance = self.distance.max(distance);
        let sectors = (self.distance / track.length() * SECTORS as f64) as usize;
        self.splits.resize(sectors, time);
        if hits_wall && self.wall_hits.len() < MAX_WALL_HITS {
            self.wall_hits.push(track.wrap(distance).floor());
        }
    }

    fn sectors(&self, track: &Track, line: &RacingLine) -> Vec<Sector> {
        let (ideal, length) = (ideal_splits(track, line), track.length() / SECTORS as f64);
        // The first lap is not held to a flying start.
        let from_rest = |sectors: usize| (2.0 * sectors as f64 * length / CAR.a_max).sqrt();
        let ideal_time = |at: usize| {
            (ideal[at % SECTORS + 1] - ideal[at % SECTORS]).max(from_rest(at + 1) - from_rest(at))
        };
        let own_time = |at: usize| self.splits[at] - at.checked_sub(1).map_or(0.0, |it| self.splits[it]);
        let sector = |index: usize| {
            let passes = (index..self.splits.len()).step_by(SECTORS);
            let (time, ideal): (f64, f64) =
                (passes.clone().map(own_time).sum(), passes.clone().map(ideal_time).sum());
            let wall_hits = self.wall_hits.iter().filter(|&&s| (s / length) as usize == index).count();
            Sector { index, time, loss: time - ideal, passes: passes.len(), wall_hits }
        };
        (0..SECTORS).map(sector).collect()
    }
}

/// When the ideal lap is at the start of each sector, and at the end of the last.
fn ideal_splits(track: &Track, line: &RacingLine) -> Vec<f64> {
    let (mut splits, mut distance) = (vec![0.0], 0.0);
    for pair in line.points().windows(2) {
        let step = track.ahead(pair[0].s, pair[1].s);
        let boundary = |splits: &Vec<f64>| splits.len() as f64 * track.length() / SECTORS as f64;
        while boundary(&splits) < distance + step {
            splits.push(pair[0].time + (pair[1].time - pair[0].time) * (boundary(&splits) - distance) / step);
        }
        distance += step;
    }
    splits.resize(SECTORS + 1, line.lap_time());
    splits
}

pub fn describe(track: &Track, line: &RacingLine, progress: &Progress, has_finished: bool) -> Markup {
    let (sectors, length) = (progress.sectors(track, line), track.length() / SECTORS as f64);
    let mut worst = Vec::from_iter(sectors.iter().filter(|it| it.loss >= LEAST_LOSS_S));
    worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
    worst.truncate(LISTED_SECTORS);
    let sentence = |&&Sector { index, time, loss, passes, wall_hits }: &&Sector| {
        let (from, way) = (index as f64 * length, length * passes as f64);
        let wall = if wall_hits > 0 { ", with a hit on the wall" } else { "" };
        html! { b { (format!("{loss:.1} s")) } (format!(" from {from:.0} to {:.0} m, at {:.0} m/s{wall}", from + length, way / time)) }
    };
    html! {
        div.losses {
            (map(track, &sectors, &worst, (!has_finished).then_some(progress.distance)))
            div {
                @if !worst.is_empty() {
                    p { "Where it lost the most against the ideal lap:" }
                    ol { @for sector in &worst { li { (sentence(sector)) } } }
                }
                @if let Some(first) = progress.wall_hits.first() {
                    p { "It hit the wall " (count(progress.wall_hits.len(), "time")) ", first at " (first) " m." }
                }
                @if !has_finished { p { "The cross is as far as it got." } }
            }
        }
    }
}

fn map(track: &Track, sectors: &[Sector], worst: &[&Sector], end: Option<f64>) -> Markup {
    let length = track.length() / SECTORS as f64;
    let at = |s: f64, d: f64| track.pose(track.wrap(s), d).0 * Vec2::new(1.0, -1.0);
    let points = |index: usize| {
        (0..=POINTS_IN_A_SECTOR)
            .map(move |n| at((index as f64 + n as f64 / POINTS_IN_A_SECTOR as f64) * length, 0.0))
    };
    let (low, high) = corners((0..SECTORS).flat_map(points));
    let letter = (high - low).max_element() / 18.0;
    let (corner, size) = (low - 2.0 * letter, high - low + 4.0 * letter);
    let label = |s: f64, d: f64, text: &str| html! { text x=(format!("{:.1}", at(s, d).x)) y=(format!("{:.1}", at(s, d).y)) { (text) } };
    let most = worst.first().map_or(1.0, |it| it.loss);
    html! {
        svg viewBox=(format!("{:.1} {:.1} {:.1} {:.1}", corner.x, corner.y, size.x, size.y)) font-size=(format!("{letter:.1}"))
            role="img" aria-label="The track, red where time was lost" {
            @for sector in sectors {
                path.unreached[sector.passes == 0] style=(format!("--loss:{:.0}%", 100.0 * (sector.loss / most).clamp(0.0, 1.0)))
                    d={ "M" @for point in points(sector.index) { (format!("{:.1} {:.1} ", point.x, point.y)) } } {}
            }
            (label(0.0, 0.0, "⚑"))
            @for (number, sector) in (1..).zip(worst) { (label((sector.index as f64 + 0.5) * length, -letter, &format!("{number}"))) }
            @if let Some(end) = end { (label(end, 0.0, "✕")) }
        }
    }
}
