//! Finds the roads in a grid of free and blocked cells: the loops that run midway between one wall and all others.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{corners, path_length};
use disjoint::DisjointSet;

use crate::Notes;
use crate::clean::extent;
use crate::clean::triangles::Triangles;
use crate::message::Message;
use crate::report::count;
use crate::trace::Path;

const MAX_WALL_CELLS: usize = 400_000;
/// Pieces of wall within each of these distances are tried as one wall. A lidar leaves gaps, and so do the ducts that
/// a track is laid out with.
const GAPS_M: [f64; 2] = [0.25, 0.75];
/// Cells that touch at a corner are one wall at any resolution.
const TOUCH_CELLS: f64 = 1.5;
/// A wall with less than this share of the largest one's size is a speck, or something that stood on the road.
const MIN_WALL_SHARE: f64 = 0.05;
const MAX_WALLS: usize = 16;
const MIN_FREE_SHARE: f64 = 0.9;
/// Loops whose lengths are within this share are one.
const SAME_LENGTH: f64 = 0.01;

pub struct Grid {
    pub width: usize,
    /// Row by row from the top.
    pub free: Vec<bool>,
}

impl Grid {
    /// Closed paths in cells, from the bottom left corner with y up. `resolution` is the metres in a cell.
    pub fn roads(&self, resolution: f64, notes: &mut Notes) -> Result<Vec<Path>, Message> {
        let cells = Vec::from_iter(self.wall_cells().take(MAX_WALL_CELLS + 1));
        if cells.len() > MAX_WALL_CELLS {
            return Err(format!(
                "the map's walls have over {MAX_WALL_CELLS} pixels: crop it to the track, and clean it"
            )
            .into());
        }
        let triangles = Triangles::new(&cells);
        let (mut roads, mut left_out) = (Vec::<Path>::new(), 0);
        for gap in GAPS_M {
            let (walls, specks) = walls(&cells, &triangles, (gap / resolution).max(TOUCH_CELLS));
            for road in self.roads_between(&walls) {
                let length = path_length(&road.points);
                if !roads.iter().any(|it| (path_length(&it.points) - length).abs() < SAME_LENGTH * length) {
                    roads.push(road);
                    left_out = left_out.max(specks);
                }
            }
        }
        if roads.is_empty() {
            return Err("the map has no loop of free space between an inner and an outer wall. Look at its negate and \
                free_thresh, and clear whatever closes the road in the picture".into());
        }
        // A room round the track is a loop too, but the parts of a road that crosses itself lie side by side.
        let is_outside = |(one, other): (&Path, &Path)| {
            let [(min, max), (other_min, other_max)] =
                [one, other].map(|it| corners(it.points.iter().copied()));
            let shared = (max.min(other_max) - min.max(other_min)).max(Vec2::ZERO).element_product();
            shared < 0.9 * (max - min).element_product().min((other_max - other_min).element_product())
        };
        if roads.iter().flat_map(|one| roads.iter().map(move |other| (one, other))).any(is_outside) {
            notes.warn("The map has several ways round. A road that crosses itself gives only its parts, as a map has no bridges.");
        }
        if left_out > 0 {
            notes.changed(format!("Left out {} that no wall joins.", count(left_out, "small object")));
        }
        Ok(roads)
    }

    fn height(&self) -> usize {
        self.free.len() / self.width.max(1)
    }

    /// The centres of the blocked cells that face a free one.
    fn wall_cells(&self) -> impl Iterator<Item = Vec2> {
        let (width, height) = (self.width, self.height());
        let faces_free = move |n: usize| {
            let beside = [
                (!n.is_multiple_of(width)).then(|| n - 1),
                (n % width + 1 < width).then_some(n + 1),
                n.checked_sub(width),
                Some(n + width),
            ];
            beside.into_iter().flatten().any(|it| self.free.get(it) == Some(&true))
        };
        let walls = (0..self.free.len()).filter(move |&n| !self.free[n] && faces_free(n));
        walls.map(move |n| Vec2::new((n % width) as f64 + 0.5, (height - n / width) as f64 - 0.5))
    }

    fn is_free(&self, point: Vec2) -> bool {
        let (column, row) = (point.x as usize, (self.height() as f64 - point.y) as usize);
        column < self.width && self.free.get(row * self.width + column) == Some(&true)
    }

    fn roads_between(&self, walls: &[Vec<Vec2>]) -> Vec<Path> {
        let owners = Vec::from_iter(
            walls.iter().enumerate().flat_map(|(wall, cells)| cells.iter().map(move |_| wall)),
        );
        let cells = walls.concat();
        let triangles = Triangles::new(&cells);
        let strips =
            (0..walls.len().min(MAX_WALLS)).flat_map(|wall| triangles.strips(|cell| owners[cell] == wall));
        let mut roads =
            Vec::from_iter(strips.filter(|it| it.is_closed).filter_map(|it| triangles.middle(&it)));
        // A thick wall has a face on each side, and a loop between them too.
        roads.retain(|road| {
            road.points.iter().filter(|&&it| self.is_free(it)).count() as f64
                >= MIN_FREE_SHARE * road.points.len() as f64
        });
        // A wall begins half a cell before its centre.
        roads.iter_mut().for_each(|road| road.half_width = road.half_width.map(|it| it - 0.5));
        roads
    }
}

/// The cells of each wall, the largest wall first, and the number of specks beside them.
fn walls(cells: &[Vec2], triangles: &Triangles, gap: f64) -> (Vec<Vec<Vec2>>, usize) {
    let mut joined = DisjointSet::with_len(cells.len());
    for [a, b] in triangles.sides().filter(|&[a, b]| cells[a].distance(cells[b]) <= gap) {
        joined.join(a, b);
    }
    let walls =
        joined.sets().into_iter().map(|wall| Vec::from_iter(wall.into_iter().map(|cell| cells[cell])));
    let mut sized = Vec::from_iter(walls.map(|it| (extent(&it), it)));
    sized.sort_by(|a, b| b.0.total_cmp(&a.0));
    let kept = sized.iter().take_while(|it| it.0 >= MIN_WALL_SHARE * sized[0].0).count();
    let specks = sized.len() - kept;
    (sized.into_iter().take(kept).map(|(_, wall)| wall).collect(), specks)
}
