//! What a team is told each tick: the typed form of `tick.sensors`.

use std::sync::{Arc, OnceLock};

pub use super::grid::{GRID_CELLS, GRID_SIZE, SENSOR_RANGE, grid_index, grid_offsets};
use super::map::{CELLS, Cell, cell_of, centre_of, index_of};
use super::round::{Robot, Round};
use super::shop::Item;
use super::{Arena, ROBOTS, RobotId, TEAM_SIZE, Team, Tick, sight, team_of};
use crate::math::Vec2;

/// What a robot's grid shows in one cell. The values are those on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Seen {
    Unknown,
    Empty,
    Obstacle,
    Friend,
    Foe,
    Smoke,
}

/// Row by row, from the north-west.
pub type Grid = [Seen; GRID_CELLS];

/// One team's view of one tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Sensors {
    pub team: Team,
    pub tick: Tick,
    pub time_remaining: Tick,
    pub money: u32,
    pub robots: [Reading; TEAM_SIZE],
}

/// What one robot knows of itself, and its grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub id: RobotId,
    pub pos: Vec2,
    pub yaw: f64,
    pub turret_yaw: f64,
    pub health: u32,
    pub cooldown: Tick,
    pub item: Option<Item>,
    pub invisible_for: Tick,
    pub grid: Grid,
}

impl Reading {
    pub fn alive(&self) -> bool {
        self.health > 0
    }

    /// What its grid says of a cell of the world.
    pub fn reads(&self, cell: Cell) -> Seen {
        grid_index(cell - cell_of(self.pos)).map_or(Seen::Unknown, |index| self.grid[index])
    }

    /// The cells of the world that its grid shows as `seen`.
    pub fn cells_with(&self, seen: Seen) -> impl Iterator<Item = Cell> {
        let corner = cell_of(self.pos) - SENSOR_RANGE;
        let rows = (0..).zip(self.grid.chunks(GRID_SIZE));
        // Without an early exit, this test of a whole row is vectorised.
        let rows = rows.filter(move |(_, row)| row.iter().fold(false, |any, &cell| any | (cell == seen)));
        rows.flat_map(move |(z, row)| {
            (0..).zip(row).filter(move |it| *it.1 == seen).map(move |(x, _)| corner + Cell::new(x, z))
        })
    }
}

/// Reads the sensors of one arena. It keeps each robot's view of walls and smoke, which changes only
/// when the robot changes cell or the smoke does.
#[derive(Clone, Debug, Default)]
pub struct Scanner {
    clouds: [Option<Vec2>; ROBOTS],
    views: [Option<(Cell, Grid)>; ROBOTS],
    pub(super) shared: Option<SharedViews>,
}

/// The view from each cell of one map while no smoke is out, worked out once for all the matches that share it.
#[derive(Clone, Debug)]
pub struct SharedViews(Arc<[OnceLock<Grid>]>);

impl Default for SharedViews {
    fn default() -> Self {
        Self((0..CELLS).map(|_| OnceLock::new()).collect())
    }
}

impl Scanner {
    pub fn read(&mut self, arena: &Arena, round: &Round, team: Team, money: u32) -> Sensors {
        let clouds =
            round.props.map(|prop| prop.filter(|prop| prop.item == Item::Smoke).map(|cloud| cloud.at));
        if clouds != self.clouds {
            (self.clouds, self.views) = (clouds, Default::default());
        }
        let robots = std::array::from_fn(|n| {
            let robot @ &Robot { id, health, cooldown, item, invisible_for, .. } = &round.team(team)[n];
            let (pos, yaw, turret_yaw, grid) =
                (robot.pos(), robot.yaw(), robot.turret_yaw(), self.grid(arena, round, robot));
            Reading { id, pos, yaw, turret_yaw, health, cooldown, item, invisible_for, grid }
        });
        Sensors {
            team,
            tick: round.tick,
            time_remaining: arena.config.round_duration_ticks - round.tick,
            money,
            robots,
        }
    }

    fn grid(&mut self, arena: &Arena, round: &Round, robot: &Robot) -> Grid {
        if !robot.alive() {
            return [Seen::Unknown; GRID_CELLS];
        }
        let (here, view) = (robot.cell(), &mut self.views[robot.id]);
        let work_out = || surroundings(arena, &self.clouds, here);
        let shared = self.shared.as_ref().filter(|_| self.clouds.iter().all(Option::is_none));
        let mut grid = match shared.zip(index_of(here)) {
            Some((SharedViews(views), index)) => *views[index].get_or_init(work_out),
            None => {
                view.take_if(|(cell, _)| *cell != here);
                view.get_or_insert_with(|| (here, work_out())).1
            }
        };

        let shows =
            |other: &&Robot| other.alive() && (other.team() == robot.team() || other.invisible_for == 0);
        let bodies = round.robots.iter().filter(shows).map(|other| (other.id, other.cell()));
        for (owner, cell) in
            bodies.chain(round.props_of(Item::Decoy).map(|(owner, decoy)| (owner, cell_of(decoy.at))))
        {
            if let Some(index) = grid_index(cell - here).filter(|&index| grid[index] != Seen::Unknown) {
                // The values rise with their priority.
                grid[index] =
                    grid[index].max(if team_of(owner) == robot.team() { Seen::Friend } else { Seen::Foe });
            }
        }
        grid[GRID_CELLS / 2] = Seen::Friend;
        grid
    }
}

/// The floor, walls and smoke that can be seen from a cell.
pub(super) fn surroundings(Arena { config, map }: &Arena, clouds: &[Option<Vec2>], here: Cell) -> Grid {
    let mut grid = [Seen::Unknown; GRID_CELLS];
    let on_map =
        || grid_offsets().map(|offset| here + offset).enumerate().filter(|it| index_of(it.1).is_some());
    on_map()
        .for_each(|(index, cell)| grid[index] = if map.is_free(cell) { Seen::Empty } else { Seen::Obstacle });
    for cloud in clouds.iter().flatten() {
        let covered = on_map().filter(|it| {
            centre_of(it.1).distance_squared(*cloud) <= config.smoke_radius * config.smoke_radius
        });
        covered.for_each(|(index, _)| grid[index] = Seen::Smoke);
    }
    let hidden = sight::hidden(|index| matches!(grid[index], Seen::Obstacle | Seen::Smoke));
    let in_smoke = grid[GRID_CELLS / 2] == Seen::Smoke;
    grid_offsets().enumerate().for_each(|(index, offset)| {
        if if in_smoke { offset.abs().max_element() > 1 } else { hidden.contains(index) } {
            grid[index] = Seen::Unknown;
        }
    });
    grid
}
