//! Joins lines end to end into loops, in whatever order and direction a file has them.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{gap, path_length};

use super::lap::MAX_GAP_SHARE;
use crate::message::Message;
use crate::trace::Path;

const MAX_OPEN_LINES: usize = 5000;
/// The cosine of the angle between two lines that leave a joint almost the same way.
const DOUBLING_BACK: f64 = 0.7;

/// A line, travelled forwards or backwards.
#[derive(Clone, Copy)]
struct Leg {
    line: usize,
    forwards: bool,
}

/// A line's end, and the direction in which the line leaves it.
#[derive(Clone, Copy)]
struct End {
    at: Vec2,
    inward: Vec2,
}

struct Joiner {
    lines: Vec<Path>,
    ends: Vec<[End; 2]>,
    lengths: Vec<f64>,
    in_loop: Vec<bool>,
}

/// The loops and the lines left over, each with the number of lines that it is made of. Ends within
/// `touch` are joined first, and then those that a small gap parts.
pub fn paths(lines: Vec<Path>, touch: f64) -> Result<Vec<(Path, usize)>, Message> {
    let is_loop = |line: &Path| gap(&line.points) <= touch.min(MAX_GAP_SHARE * path_length(&line.points));
    let (closed, open): (Vec<Path>, Vec<Path>) = lines.into_iter().partition(is_loop);
    if open.len() > MAX_OPEN_LINES {
        return Err(format!("it has over {MAX_OPEN_LINES} separate lines: leave only the track in it").into());
    }
    let mut joiner = Joiner::new(open, touch);
    let mut paths: Vec<(Path, usize)> = closed.into_iter().map(|line| (line, 1)).collect();
    paths.extend(joiner.loops(touch, touch));
    let unjoined: f64 = joiner.unjoined().map(|line| joiner.lengths[line]).sum();
    paths.extend(joiner.loops(touch, MAX_GAP_SHARE * unjoined));
    paths.extend(joiner.unjoined().map(|line| (joiner.lines[line].clone(), 1)));
    Ok(paths)
}

impl Joiner {
    fn new(lines: Vec<Path>, touch: f64) -> Self {
        // Over some distance, or noise would decide the direction.
        let end = |at: Vec2, rest: &mut dyn Iterator<Item = &Vec2>| {
            let mut way = Vec2::ZERO;
            while let Some(point) = rest.next().filter(|_| way.length() < 3.0 * touch) {
                way = point - at;
            }
            End { at, inward: way.normalize_or_zero() }
        };
        let ends = |Path { points, .. }: &Path| {
            [end(points[0], &mut points.iter()), end(points[points.len() - 1], &mut points.iter().rev())]
        };
        let lengths = lines.iter().map(|line| path_length(&line.points)).collect();
        Self { ends: lines.iter().map(ends).collect(), lengths, in_loop: vec![false; lines.len()], lines }
    }

    fn unjoined(&self) -> impl Iterator<Item = usize> {
        (0..self.lines.len()).filter(|&line| !self.in_loop[line])
    }

    /// Walks on from the longest lines, always by the nearest and straightest way, and backs out of dead ends.
    fn loops(&mut self, touch: f64, reach: f64) -> Vec<(Path, usize)> {
        let mut seeds: Vec<usize> = self.unjoined().collect();
        seeds.sort_by(|&a, &b| self.lengths[b].total_cmp(&self.lengths[a]));
        let (mut seen, mut loops) = (self.in_loop.clone(), Vec::new());
        for seed in seeds {
            let mut walk = if seen[seed] { Vec::new() } else { vec![Leg { line: seed, forwards: true }] };
            while let Some(&last) = walk.last() {
                seen[last.line] = true;
                match self.way_on(&walk, &seen, touch, reach) {
                    Some(Ok(leg)) => walk.push(leg),
                    Some(Err(start)) => {
                        walk[start..].iter().for_each(|leg| self.in_loop[leg.line] = true);
                        loops.push((self.path(&walk[start..]), walk.len() - start));
                        walk.truncate(start);
                    }
                    None => drop(walk.pop()),
                }
            }
        }
        loops
    }

    /// The best next leg, or else the place in the walk that it is best to close on.
    fn way_on(&self, walk: &[Leg], seen: &[bool], touch: f64, reach: f64) -> Option<Result<Leg, usize>> {
        let last = walk.last()?;
        let tail = self.ends[last.line][usize::from(last.forwards)];
        let (is_first_search, penalty) = (reach == touch, reach);
        let cost = |leg: Leg, reach: f64| {
            let head = self.ends[leg.line][usize::from(!leg.forwards)];
            let apart = head.at.distance(tail.at);
            // Doubling back, as on to another lap of the same road, is the last resort of the second search.
            let turn = head.inward.dot(tail.inward);
            let allowed = apart <= reach && (turn < DOUBLING_BACK || !is_first_search);
            allowed.then_some(apart + touch * (1.0 + turn) + if turn < DOUBLING_BACK { 0.0 } else { penalty })
        };
        let mut length = 0.0;
        let closings = walk.iter().enumerate().rev().filter_map(|(start, &leg)| {
            length += self.lengths[leg.line];
            Some((cost(leg, reach.min(MAX_GAP_SHARE * length))?, Err(start)))
        });
        let unseen = (0..self.lines.len()).filter(|&line| !seen[line]);
        let legs = unseen.flat_map(|line| [true, false].map(|forwards| Leg { line, forwards }));
        let onward = legs.filter_map(|leg| Some((cost(leg, reach)?, Ok(leg))));
        closings.chain(onward).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way)
    }

    /// It runs the way that most of it was drawn, from the start of the line that comes first in the file.
    fn path(&self, legs: &[Leg]) -> Path {
        let mut legs = legs.to_vec();
        let signed = |leg: &Leg| if leg.forwards { self.lengths[leg.line] } else { -self.lengths[leg.line] };
        if legs.iter().map(signed).sum::<f64>() < 0.0 {
            legs =
                legs.iter().rev().map(|&Leg { line, forwards }| Leg { line, forwards: !forwards }).collect();
        }
        let first = (0..legs.len()).min_by_key(|&index| legs[index].line).unwrap_or(0);
        legs.rotate_left(first);
        let mut points = Vec::new();
        for Leg { line, forwards } in &legs {
            let line = self.lines[*line].points.iter();
            if *forwards { points.extend(line) } else { points.extend(line.rev()) }
        }
        // Lines with different names are named after their corners.
        let Path { name, half_width, .. } = &self.lines[legs[0].line];
        let total = |of: fn(&Path) -> f64| {
            legs.iter().map(|leg| of(&self.lines[leg.line]) * self.lengths[leg.line]).sum::<f64>()
        };
        Path {
            points,
            is_road: legs.iter().all(|leg| self.lines[leg.line].is_road),
            name: name.clone().filter(|_| legs.iter().all(|leg| self.lines[leg.line].name == *name)),
            weight: total(|line| line.weight) / total(|_| 1.0),
            half_width: *half_width,
            ..Path::default()
        }
    }
}
