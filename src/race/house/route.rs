//! A racer's way into a lane, and the road that it sees ahead on that way.

use serde::{Deserialize, Serialize};

use super::lanes::{Lanes, Nerve, RACING_LINE, Spot};
use crate::math::Vec2;
use crate::race::line::path::curvature;
use crate::race::model::CarModel;

/// Off the racing line bends begin abruptly, so a driver uses no more than this share of its grip there.
const OFF_LINE_SHARE: f64 = 0.85;
/// While it changes lane, its tyres must also swing from one side to the other.
const CHANGING_SHARE: f64 = 0.76;
const LONGEST_CHANGE_M: f64 = 200.0;
/// Of a change of lane at walking pace, in 1/m.
const TIGHTEST_CHANGE: f64 = 0.16;

/// A lane, and a gap to it that closes smoothly from one station on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Route {
    pub lane: usize,
    from: f64,
    stations: f64,
    gap: f64,
    slope: f64,
}

/// One station of a [`Preview`].
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub index: usize,
    /// From the car, so the first is not above 0.
    pub metres: f64,
    pub offset: f64,
    pub pos: Vec2,
    pub curvature: f64,
}

/// A route from the station before the car's own.
pub struct Preview {
    pub points: Vec<Waypoint>,
    /// Where the car is among the points.
    pub here: f64,
    /// The square of the speed that the lane allows at the last point, at the car's limit.
    limit_at_end: f64,
    /// The most of its grip that a driver uses on this route.
    most_share: f64,
}

impl Route {
    /// From where a car is. The change takes about `sideways` m/s² at this speed.
    pub fn toward(lanes: &Lanes, lane: usize, spot: Spot, speed: f64, sideways: f64) -> Self {
        let (spacing, (offset, slope)) = (lanes.corridor.spacing, lanes.offset_of(lane, spot.station));
        let (gap, slope) = (spot.offset - offset, spot.slope - slope);
        // A slow car will be faster before the change is over.
        let bend = (sideways / (speed * speed + 4.0 * speed)).min(TIGHTEST_CHANGE);
        let metres = (5.8 * gap.abs() / bend).sqrt().max(4.0 * slope.abs() / spacing / bend);
        let stations = (metres.clamp(8.0, LONGEST_CHANGE_M) / spacing).min(lanes.corridor.len() as f64 / 3.0);
        Self { lane, from: spot.station, stations, gap, slope }
    }

    /// Forgets a change that is over, which would come round again.
    pub fn pass(&mut self, lanes: &Lanes, station: f64) {
        if lanes.ahead(self.from, station) > self.stations + 2.0 {
            (self.from, self.stations, self.gap, self.slope) = (station, 0.0, 0.0, 0.0);
        }
    }

    /// It reaches `metres` ahead, and to the end of the change.
    pub fn preview(&self, lanes: &Lanes, station: f64, metres: f64) -> Preview {
        let (lane, first) = (&lanes.lanes[self.lane], station.floor() - 1.0);
        let (along, here) = (lanes.ahead(self.from, first), station - first);
        let count = (metres / lanes.corridor.spacing).max(self.stations - along) as usize + 6;
        let mut points: Vec<Waypoint> = Vec::with_capacity(count);
        let mut index = lanes.index(first as i64);
        for n in 0..count {
            let offset = lane.offsets[index] + self.gap_at(along + n as f64);
            let (pos, bend) = (lanes.corridor.point(index, offset), lane.path.curvatures[index]);
            let metres = points.last().map_or(0.0, |last| last.metres + last.pos.distance(pos));
            if n >= 2 && along + (n as f64) < self.stations + 2.0 {
                points[n - 1].curvature = curvature(points[n - 2].pos, points[n - 1].pos, pos);
            }
            points.push(Waypoint { index, metres, offset, pos, curvature: bend });
            index = if index + 1 == lane.offsets.len() { 0 } else { index + 1 };
        }
        points[0].curvature = points[1].curvature;
        let limit_at_end = lane.limits[points[count - 1].index];
        let most_share = match self.lane {
            _ if along + here < self.stations => CHANGING_SHARE,
            RACING_LINE => 1.0,
            _ => OFF_LINE_SHARE,
        };
        let mut preview = Preview { points, here, limit_at_end, most_share };
        let behind = preview.between(here, |point| point.metres);
        preview.points.iter_mut().for_each(|point| point.metres -= behind);
        preview
    }

    /// A quintic, so that the steering ends as gently as the gap.
    fn gap_at(&self, along: f64) -> f64 {
        if along >= self.stations {
            return 0.0;
        } else if along <= 0.0 {
            return self.gap + self.slope * along;
        }
        let (u, rest) = (along / self.stations, 1.0 - along / self.stations);
        rest * rest * rest * (self.gap * (1.0 + 3.0 * u + 6.0 * u * u) + self.slope * along * (1.0 + 3.0 * u))
    }
}

impl Preview {
    /// A value at a place among the points, or at the nearer end.
    pub fn between(&self, place: f64, read: impl Fn(&Waypoint) -> f64) -> f64 {
        let index = (place.max(0.0) as usize).min(self.points.len() - 2);
        let (from, to) = (read(&self.points[index]), read(&self.points[index + 1]));
        from + (to - from) * (place - index as f64).clamp(0.0, 1.0)
    }

    /// The unit vector along the route at a place among the points.
    pub fn direction(&self, place: f64) -> Vec2 {
        let point = |place| Vec2::new(self.between(place, |it| it.pos.x), self.between(place, |it| it.pos.y));
        (point(place + 0.5) - point(place - 0.5)).normalize_or(Vec2::X)
    }

    /// The speed now from which every bend can be taken. It uses this `share` of the car's limit.
    pub fn bend_speed(&self, car: &CarModel, share: f64) -> f64 {
        let share = share.min(self.most_share);
        let nerve = Nerve::of(car, share);
        self.speed_before(self.points[self.points.len() - 1].metres, self.limit_at_end * share, nerve)
    }

    /// The speed now from which the car stops within `metres`.
    pub fn stopping_speed(&self, metres: f64, nerve: Nerve) -> f64 {
        self.speed_before(metres, 0.0, nerve)
    }

    fn speed_before(&self, mut metres: f64, mut squared: f64, nerve: Nerve) -> f64 {
        for near in self.points.windows(3).rev() {
            let (start, bend) =
                (near[1].metres.max(0.0), [near[0].curvature, near[1].curvature, near[2].curvature]);
            if start < metres {
                (squared, metres) = (nerve.entry(squared, bend, metres - start), start);
            }
        }
        squared.sqrt()
    }
}
