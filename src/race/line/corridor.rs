//! The road as a row of stations, each a line across it on which a car's centre may be.

use crate::math::Vec2;
use crate::race::car::CAR;
use crate::race::track::passages::within_both;
use crate::race::track::shape::at;
use crate::race::track::{Place, Track};

const SPACING_M: f64 = 2.0;
const MIN_STATIONS: usize = 16;
/// On the inside of a bend the stations meet. A path may go this share of the way there.
const TOWARD_MEETING: f64 = 0.85;

/// Station `i` is `i * spacing` metres after the timing line.
#[derive(Debug)]
pub struct Corridor {
    pub spacing: f64,
    pub centre: Vec<Vec2>,
    /// Unit vectors.
    pub left: Vec<Vec2>,
    /// The least and the greatest offset.
    pub room: Vec<[f64; 2]>,
}

impl Corridor {
    /// `edge_gap` is the distance that a path keeps from the edges. It takes no notice of obstacles.
    pub fn new(track: &Track, edge_gap: f64) -> Self {
        let count = ((track.length() / SPACING_M).ceil() as usize).max(MIN_STATIONS);
        let spacing = track.length() / count as f64;
        let centre = blurred((0..count).map(|i| track.pose(i as f64 * spacing, 0.0).0).collect(), 2);
        // Stations turn over a length like the road's width, so that they fan out round a sharp corner.
        let fan = blurred(centre.clone(), (track.half_width() * track.half_width() / 4.0) as usize);
        let left = (0..count).map(|i| (at(&fan, i, 1) - at(&fan, i, -1)).normalize_or(Vec2::X).perp());
        let mut corridor = Self { spacing, centre, left: left.collect(), room: Vec::new() };

        let reach = (track.half_width() - edge_gap).max(0.05);
        let [least, greatest] = [-1.0, 1.0].map(|side| corridor.reaches(track, reach, side));
        let room = |(least, greatest): (&f64, &f64)| {
            let (middle, half) = ((greatest - least) / 2.0, (greatest + least) / 2.0);
            [middle - half.max(0.01), middle + half.max(0.01)]
        };
        corridor.room = least.iter().zip(&greatest).map(room).collect();
        corridor
    }

    /// Narrows it to one way past the track's obstacles, `gap` from each. Returns what they alone allow at each station.
    pub fn avoid_obstacles(&mut self, track: &Track, gap: f64) -> Vec<[f64; 2]> {
        let (passages, lead) = (track.passages(), CAR.length / 2.0 + self.spacing);
        let limits =
            Vec::from_iter((0..self.len()).map(|i| passages.room(i as f64 * self.spacing, gap, lead)));
        for (room, &limits) in self.room.iter_mut().zip(&limits) {
            let [least, greatest] = within_both(*room, limits);
            // The optimiser's paths lie strictly inside.
            *room = if greatest - least < 0.01 { [least - 0.01, greatest + 0.01] } else { [least, greatest] };
        }
        limits
    }

    pub fn len(&self) -> usize {
        self.centre.len()
    }

    pub fn point(&self, station: usize, offset: f64) -> Vec2 {
        self.centre[station] + self.left[station] * offset
    }

    /// How far each station goes to one side, where 1 is the left.
    fn reaches(&self, track: &Track, reach: f64, side: f64) -> Vec<f64> {
        let to_edge = |i: usize, share: f64| {
            let (from, left) = (self.centre[i], self.left[i]);
            let way = left.lerp(at(&self.left, i, 1), share) * side;
            let place = track.place_at((i as f64 + share) * self.spacing, 0.0);
            steps_to_offset(track, (from.lerp(at(&self.centre, i, 1), share), place), way, reach, side)
        };
        let to_meeting = |i: usize| {
            let (step, turn) = (at(&self.centre, i, 1) - self.centre[i], at(&self.left, i, 1) - self.left[i]);
            TOWARD_MEETING * step.perp_dot(self.left[i]).max(0.0)
                / (turn.perp_dot(self.left[i]) * -side).max(1e-9)
        };
        // The corner of an edge can lie between two stations.
        let between = Vec::from_iter((0..self.len()).map(|i| to_edge(i, 0.5).min(to_meeting(i))));
        (0..self.len()).map(|i| to_edge(i, 0.0).min(between[i]).min(at(&between, i, -1))).collect()
    }
}

/// How many times `way` leads from a point to `reach` metres on one side of the centerline.
fn steps_to_offset(track: &Track, (from, place): (Vec2, Place), way: Vec2, reach: f64, side: f64) -> f64 {
    (0..4).fold(0.0, |steps, _| {
        let point = from + way * steps;
        let place = track.project(point, place);
        let (nearest, direction) = track.pose(place.s, 0.0);
        // Where a road doubles back over itself, the nearest stretch may be the one that comes the other way.
        let is_oncoming = side * direction.perp_dot(way) < 0.0;
        if is_oncoming {
            steps.min(reach)
        } else {
            steps + reach - side * point.distance(nearest).copysign(place.d)
        }
    })
}

/// Averages each value of a loop with its neighbours, so many times.
pub fn blurred<T>(values: Vec<T>, passes: usize) -> Vec<T>
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
{
    (0..passes).fold(values, |values, _| {
        let wrapped = [&values[values.len() - 1..], &values, &values[..1]].concat();
        wrapped.windows(3).map(|near| (near[0] + near[2]) * 0.25 + near[1] * 0.5).collect()
    })
}
