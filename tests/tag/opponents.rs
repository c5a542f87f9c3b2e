//! Teams that the house teams are measured against, and a way to play many rounds. `make bench-ladder` uses them too.

use std::sync::Arc;

use botyard_core::math::{Vec2, angle_of, uniform, wrap_angle};
use botyard_core::tag::config::Config;
use botyard_core::tag::contest::{Contest, Phase};
use botyard_core::tag::house::{HouseTeam, Level};
use botyard_core::tag::map::{Cell, Distances, Map, cell_of, centre_of};
use botyard_core::tag::round::{Command, Commands};
use botyard_core::tag::sensors::{Reading, Seen, Sensors};
use botyard_core::tag::shop::{Item, Order};
use botyard_core::tag::{Arena, DT_S, TEAM_SIZE, Tick, robots_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    House(Level),
    /// Never moves. It shares sightings, fires at one foe, keeps firing where one vanished, and buys Laser Track.
    Still,
    /// Drives to one random place after another, and each robot stops to shoot at what it sees itself.
    FirstAttempt,
}

enum Team {
    House(Box<HouseTeam>),
    /// With the last target, and when it was seen.
    Still(Option<(Cell, Tick)>),
    FirstAttempt(u64, Option<Distances>),
}

impl Team {
    fn buy(&mut self, slot: usize, money: u32) -> Vec<Order> {
        let tracks = robots_of(slot).map(|robot| Order { robot, item: Item::LaserTrack });
        match self {
            Self::House(house) => house.buy(slot, money),
            Self::Still(_) => tracks.take((money / Item::LaserTrack.cost()) as usize).collect(),
            Self::FirstAttempt(..) => Vec::new(),
        }
    }

    fn play(&mut self, contest: &mut Contest, slot: usize) -> [Command; TEAM_SIZE] {
        let (sensors, arena) = (contest.sensors(slot), contest.arena());
        match self {
            Self::House(house) => house.play_with_zones(arena, &sensors, contest.zones()),
            Self::Still(last) => stand_and_fire(arena, &sensors, last),
            Self::FirstAttempt(seed, way) => wander(arena, &sensors, *seed, way),
        }
    }
}

fn fire_at(arena: &Arena, robot: &Reading, cell: Cell) -> Command {
    let aim = angle_of(centre_of(cell) - robot.pos);
    let shoot = wrap_angle(aim - robot.turret_yaw).abs() <= arena.config.turret_slew_rate * DT_S;
    Command { aim: Some(aim), shoot, ..Command::default() }
}

fn stand_and_fire(arena: &Arena, sensors: &Sensors, last: &mut Option<(Cell, Tick)>) -> [Command; TEAM_SIZE] {
    let can_hit = |robot: &Reading, cell: Cell| {
        let (way, distance) = (centre_of(cell) - robot.pos).normalize_and_length();
        robot.alive() && arena.map.laser_reach(robot.pos, way) > distance - 0.5
    };
    last.take_if(|_| sensors.tick == 0);
    let mut foes = Vec::from_iter(sensors.robots.iter().flat_map(|robot| robot.cells_with(Seen::Foe)));
    let guns = |cell: Cell| sensors.robots.iter().filter(|robot| can_hit(robot, cell)).count();
    foes.sort_by_key(|&cell| {
        (last.is_none_or(|(target, _)| target.distance_squared(cell) > 2), TEAM_SIZE - guns(cell))
    });
    *last = foes.first().map(|&cell| (cell, sensors.tick)).or(*last);
    foes.extend(last.filter(|(_, seen_at)| sensors.tick - seen_at < 30).map(|(cell, _)| cell));
    sensors.robots.each_ref().map(|robot| match foes.iter().find(|&&cell| can_hit(robot, cell)) {
        Some(&cell) => fire_at(arena, robot, cell),
        None => {
            Command { aim: last.map(|(cell, _)| angle_of(centre_of(cell) - robot.pos)), ..Command::default() }
        }
    })
}

fn wander(arena: &Arena, sensors: &Sensors, seed: u64, way: &mut Option<Distances>) -> [Command; TEAM_SIZE] {
    let is_done = |way: &mut Distances| {
        sensors.robots.iter().any(|it| it.alive() && way.from(cell_of(it.pos)).is_none_or(|steps| steps < 2))
    };
    way.take_if(|way| sensors.tick.is_multiple_of(900) || is_done(way));
    let anywhere = Vec2::from(
        [0, 1].map(|axis| 48.0 * uniform([seed, sensors.tick.into(), sensors.money.into(), axis])),
    );
    let way = way.get_or_insert_with(|| Distances::to(cell_of(anywhere), &arena.map));
    sensors.robots.each_ref().map(|robot| {
        if let Some(foe) =
            robot.cells_with(Seen::Foe).min_by_key(|it| it.distance_squared(cell_of(robot.pos)))
        {
            return fire_at(arena, robot, foe);
        }
        let Some(next) = way.next(cell_of(robot.pos)) else { return Command::default() };
        let turn = wrap_angle(angle_of(centre_of(next) - robot.pos) - robot.yaw);
        Command {
            drive: f64::from(turn.abs() < 0.6),
            turn: 8.0 * turn,
            aim: Some(robot.yaw),
            ..Command::default()
        }
    })
}

/// The rounds that each slot wins in one match.
pub fn play_match(config: Config, map: &Map, players: [Player; 2], seed: u64) -> [u32; 2] {
    let mut contest = Contest::new(Arc::new(Arena { config, map: map.clone() }));
    let mut teams = [0, 1].map(|slot| match players[slot] {
        Player::House(level) => Team::House(HouseTeam::of_level(level, 2 * seed + slot as u64).into()),
        Player::Still => Team::Still(None),
        Player::FirstAttempt => Team::FirstAttempt(seed, None),
    });
    while contest.phase() == Phase::Buying {
        for (slot, team) in teams.iter_mut().enumerate() {
            team.buy(slot, contest.tally().money[slot])
                .into_iter()
                .for_each(|order| contest.buy(slot, order).unwrap());
        }
        contest.start_round();
        while contest.phase() == Phase::Playing {
            let mut commands = Commands::default();
            for (slot, team) in teams.iter_mut().enumerate() {
                commands[robots_of(slot)].copy_from_slice(&team.play(&mut contest, slot));
            }
            contest.step(&commands);
        }
    }
    contest.tally().round_wins
}
