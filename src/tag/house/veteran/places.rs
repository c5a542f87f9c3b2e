//! Gives each of the veteran's robots its place: by the team's goal, in cover, or where it can fire.

use std::cell::LazyCell;

use super::driver::{ARRIVED, Driver};
use super::goal::Outlook;
use super::ground::{Exposure, STEP_COST, Ways};
use super::guns::aim_point;
use crate::math::Vec2;
use crate::tag::map::{Cell, Distances, all_cells, cell_of, centre_of};
use crate::tag::sensors::{Reading, SENSOR_RANGE};
use crate::tag::{TEAM_SIZE, Tick};

/// Between two robots' places.
const ROOM: f64 = 0.95;
/// From a cell's middle along each axis. It puts a robot just outside the hit radius of a shot at that middle.
const CORNER_OFFSET: f64 = 0.48;
/// In a fight, a robot goes no farther than this, where a step in a foe's sight counts as many.
const MAX_FIGHT_STEPS: f64 = 25.0;
const FIGHT_REACH_CELLS: i32 = 10;
/// A robot that one more hit would kill takes cover if its laser needs longer than this.
const COVER_TICKS: Tick = 40;
/// One that stays invisible for this long has no need to hide.
const SAFE_TICKS: Tick = 60;

/// The ground as it is with the foes where the team believes them.
pub struct Places<'a> {
    outlook: &'a Outlook<'a>,
    exposure: Exposure,
    /// From which a foe that stands still can be hit unseen.
    posts: Vec<Vec2>,
    /// Whether a foe is in sight, or on the move nearby.
    is_fight: bool,
}

impl<'a> Places<'a> {
    /// `clouds` are the team's own smoke.
    pub fn new(outlook: &'a Outlook, clouds: &[Option<Vec2>]) -> Self {
        let Outlook { arena, foes, .. } = outlook;
        let exposure = Exposure::to(arena, foes, clouds);
        let is_near = |at: Vec2| outlook.living().any(|robot| robot.pos.distance(at) < SENSOR_RANGE.into());
        let still = foes
            .iter()
            .filter(|foe| foe.is_still && (outlook.besieges() || foe.is_known && is_near(foe.pos)));
        let posts = still.flat_map(|foe| exposure.posts(arena, foe.pos)).collect();
        Self { outlook, exposure, posts, is_fight: foes.iter().any(|foe| foe.is_seen || !foe.is_still) }
    }

    /// Whether the team should leave its goal for the foes.
    pub fn call_for_a_fight(&self) -> bool {
        !self.outlook.is_pressed()
            && (self.is_fight || !self.posts.is_empty() && !self.outlook.holds_more_zones())
    }

    /// Without a goal, the team fights.
    pub fn assign(&self, goal: Option<Cell>, watched: Vec2, drivers: &mut [Driver; TEAM_SIZE]) {
        let Outlook { arena, sensors, .. } = self.outlook;
        let (mut taken, walks) = (Vec::<Vec2>::new(), goal.map(|goal| Distances::to(goal, &arena.map)));
        for (robot, driver) in sensors.robots.iter().zip(drivers).filter(|(robot, _)| robot.alive()) {
            let ways =
                LazyCell::new(|| Ways::from(cell_of(robot.pos), &arena.map, &self.exposure, self.side()));
            let is_free = |place: &Vec2| taken.iter().all(|other| other.distance(*place) >= ROOM);
            let chosen = match &walks {
                Some(walks) => self.by_goal(robot, walks, is_free),
                None => self.to_fight(robot, driver.route.first().copied(), |cell| ways.cost(cell), is_free),
            };
            let mut place = chosen.unwrap_or(robot.pos);
            // A post is a point, and its cell's corner may have no line of fire.
            if self.posts.is_empty() || self.exposure.at(cell_of(place)) {
                place = self.corner_by(place, robot.pos, watched, is_free).unwrap_or(place);
            }
            let route = match place.distance(robot.pos) {
                ..ARRIVED => Vec::new(),
                _ if cell_of(place) == cell_of(robot.pos) => vec![place],
                _ => ways.route(place),
            };
            let is_exposed =
                |point: Vec2| self.exposure.at(cell_of(point)) && cell_of(point) != cell_of(robot.pos);
            driver.set_route(arena, robot.pos, route, is_exposed);
            taken.push(place);
        }
    }

    /// 1 or -1, by which the two slots settle ties as mirror images.
    fn side(&self) -> i32 {
        1 - 2 * self.outlook.sensors.team as i32
    }

    /// The free cell that is the shortest walk from the goal.
    fn by_goal(&self, robot: &Reading, walks: &Distances, is_free: impl Fn(&Vec2) -> bool) -> Option<Vec2> {
        let around = (0..49).map(|n| walks.goal + Cell::new(n % 7 - 3, n / 7 - 3) * self.side());
        let open = around.filter(|&cell| walks.from(cell).is_some() && is_free(&centre_of(cell)));
        open.min_by_key(|&cell| (walks.from(cell), cell.distance_squared(cell_of(robot.pos)))).map(centre_of)
    }

    /// A grid gives only a robot's cell, and a shot at the middle of that passes a robot in the right corner.
    fn corner_by(
        &self,
        place: Vec2,
        from: Vec2,
        watched: Vec2,
        is_free: impl Fn(&Vec2) -> bool,
    ) -> Option<Vec2> {
        let (cell, map) = (cell_of(place), &self.outlook.arena.map);
        let threat = self.outlook.nearest_foe(place).unwrap_or(watched) - centre_of(cell);
        let across = Cell::new(1, if threat.x * threat.y > 0.0 { -1 } else { 1 }) * self.side();
        let has_room =
            |way: &Cell| [*way, way.with_x(0), way.with_y(0)].iter().all(|step| map.is_free(cell + step));
        let corners = [across, -across]
            .into_iter()
            .filter(has_room)
            .map(|way| centre_of(cell) + way.as_dvec2() * CORNER_OFFSET);
        corners.filter(is_free).min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }

    /// A post if one is near enough. Otherwise a robot that is badly hurt takes cover while its laser charges, and one that
    /// cannot fire joins those that can. `None` is to stay.
    fn to_fight(
        &self,
        robot: &Reading,
        heading_for: Option<Vec2>,
        cost_to: impl Fn(Cell) -> Option<u32>,
        is_free: impl Fn(&Vec2) -> bool,
    ) -> Option<Vec2> {
        let Outlook { arena, foes, .. } = self.outlook;
        let can_fire =
            |from: &Vec2| foes.iter().any(|foe| foe.is_target && aim_point(arena, *from, foe).is_some());
        let is_hidden = |place: &Vec2| !self.exposure.at(cell_of(*place)) || robot.invisible_for > SAFE_TICKS;
        let needs_cover = !is_hidden(&robot.pos)
            && robot.cooldown > COVER_TICKS
            && robot.health <= arena.config.laser_damage;
        if can_fire(&robot.pos) && !needs_cover {
            return None;
        }
        let cheapest = |places: &mut dyn Iterator<Item = Vec2>, most_steps: f64| {
            // It keeps to a place that it has set out for.
            let habit = |place: Vec2| heading_for.map_or(0.0, |it| it.distance(place).min(3.0));
            let steps = |place: Vec2| {
                Some((f64::from(cost_to(cell_of(place))?) / f64::from(STEP_COST) + habit(place), place))
            };
            let within = places.filter(&is_free).filter_map(steps).filter(|it| it.0 <= most_steps);
            within.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
        };
        cheapest(&mut self.posts.iter().copied(), if self.is_fight { MAX_FIGHT_STEPS } else { f64::MAX })
            .or_else(|| {
                let is_near =
                    |cell: &Cell| cell.distance_squared(cell_of(robot.pos)) <= FIGHT_REACH_CELLS.pow(2);
                let suits = |place: &Vec2| {
                    if needs_cover {
                        is_hidden(place)
                    } else {
                        foes.iter().any(|foe| foe.is_seen) && can_fire(place)
                    }
                };
                cheapest(&mut all_cells().filter(is_near).map(centre_of).filter(suits), MAX_FIGHT_STEPS)
            })
    }
}
