//! Arenas, and ways to play in them.

use std::sync::Arc;

use botyard_core::math::{Vec2, angle_of};
use botyard_core::tag::config::Config;
use botyard_core::tag::contest::Contest;
use botyard_core::tag::map::{Cell, Map};
use botyard_core::tag::round::{Command, Commands, Deploy, Verdict};
use botyard_core::tag::sensors::{Seen, Sensors};
use botyard_core::tag::shop::{Item, Order};
use botyard_core::tag::{Arena, RobotId, TEAM_SIZE, robots_of, team_of};

pub use crate::common::*;

/// Robot n stands at x = 18.5, z = 8.5 + 6n, and robot 9 - n ten cells east of it. A solid wall is between
/// 1 and 8, and a thin one between 2 and 7.
pub const RANGE: &str = include_str!("../fixtures/map-v1.txt");

pub fn arenas() -> impl Iterator<Item = Arc<Arena>> {
    Map::built_in().into_iter().map(|map| Arc::new(Arena { config: Config::default(), map }))
}

pub struct Duel(pub Contest);

impl Duel {
    /// A round of 1000 ticks on the range, 50 ticks old, with each turret on the robot opposite.
    pub fn with(items: &[(RobotId, Item)]) -> Self {
        let mut config = Config::default();
        (config.round_duration_ticks, config.starting_money) = (1000, 1000);
        let mut contest =
            Contest::new(Arc::new(Arena { config, map: Map::from_text("range", RANGE).unwrap() }));
        items.iter().for_each(|&(robot, item)| contest.buy(team_of(robot), Order { robot, item }).unwrap());
        contest.start_round();
        let mut duel = Self(contest);
        let aims = Vec::from_iter((0..10).map(|id| (id, duel.aim_at(id, duel.pos(9 - id)))));
        duel.run(50, &aims);
        duel
    }

    pub fn pos(&self, robot: RobotId) -> Vec2 {
        self.0.round().robots[robot].pos()
    }

    pub fn health(&self) -> [u32; 10] {
        self.0.round().robots.each_ref().map(|robot| robot.health)
    }

    pub fn aim_at(&self, robot: RobotId, point: Vec2) -> Command {
        Command { aim: Some(angle_of(point - self.pos(robot))), ..Command::default() }
    }

    /// Stops early if the round ends.
    pub fn run(&mut self, ticks: u32, orders: &[(RobotId, Command)]) -> Option<Verdict> {
        let mut commands = Commands::default();
        orders.iter().for_each(|&(robot, command)| commands[robot] = command);
        (0..ticks).find_map(|_| self.0.step(&commands))
    }

    pub fn fire(&mut self, ticks: u32, robots: &[RobotId]) -> Option<Verdict> {
        self.run(
            ticks,
            &Vec::from_iter(
                robots.iter().map(|&robot| (robot, Command { shoot: true, ..Command::default() })),
            ),
        )
    }

    pub fn deploy(&mut self, robot: RobotId, item: Item, x: f64, z: f64) {
        self.run(
            1,
            &[(robot, Command { deploy: Some(Deploy { item, at: Vec2::new(x, z) }), ..Command::default() })],
        );
    }

    pub fn reads(&mut self, robot: RobotId, x: i32, z: i32) -> Seen {
        self.0.sensors(team_of(robot)).robots[robot % TEAM_SIZE].reads(Cell::new(x, z))
    }
}

/// Plays one round, in which `play` answers each team's sensors.
pub fn play_round(contest: &mut Contest, mut play: impl FnMut(&Sensors) -> [Command; TEAM_SIZE]) -> Verdict {
    contest.start_round();
    loop {
        let mut commands = Commands::default();
        (0..2).for_each(|team| commands[robots_of(team)].copy_from_slice(&play(&contest.sensors(team))));
        if let Some(verdict) = contest.step(&commands) {
            return verdict;
        }
    }
}
