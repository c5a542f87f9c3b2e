//! One robot's state and action as numbers. An environment and `drive_tag` both use these, so they agree.

use std::f64::consts::PI;

use botyard_core::math::Vec2;
use botyard_core::tag::config::Config;
use botyard_core::tag::map::WORLD_SIZE;
use botyard_core::tag::round::{Command, Deploy, FULL_HEALTH};
use botyard_core::tag::sensors::Reading;
use botyard_core::tag::shop::Item;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::setup::{item_named, name_of};
use crate::arguments::action;

pub const ACTION: [&str; 7] = ["drive", "turn", "aim", "shoot", "deploy", "deploy x", "deploy z"];
pub const STATE_VALUES: usize = 12;

/// The fields of `welcome.config` that scale a state.
#[derive(Clone, Copy, FromPyObject)]
#[pyo3(from_item_all, rename_all = "camelCase")]
pub struct Durations {
    pub laser_cooldown_ticks: u32,
    pub invisibility_duration_ticks: u32,
    pub round_duration_ticks: u32,
}

impl Durations {
    pub fn of(
        &Config { laser_cooldown_ticks, invisibility_duration_ticks, round_duration_ticks, .. }: &Config,
    ) -> Self {
        Self { laser_cooldown_ticks, invisibility_duration_ticks, round_duration_ticks }
    }
}

/// A robot as `tick` has it, but for its grid.
#[derive(Clone, Copy, FromPyObject)]
#[pyo3(from_item_all, rename_all = "camelCase")]
pub struct Told {
    pub x: f64,
    pub z: f64,
    pub yaw: f64,
    pub turret_yaw: f64,
    pub health: u32,
    pub cooldown_ticks: u32,
    pub invisibility_ticks_remaining: u32,
    #[pyo3(from_py_with = read_item)]
    pub has_utility: Option<Item>,
}

fn read_item(name: &Bound<PyAny>) -> PyResult<Option<Item>> {
    name.extract::<Option<String>>()?.map(|name| item_named(&name)).transpose()
}

impl Told {
    pub fn of(robot: &Reading) -> Self {
        Self {
            x: robot.pos.x,
            z: robot.pos.y,
            yaw: robot.yaw,
            turret_yaw: robot.turret_yaw,
            health: robot.health,
            cooldown_ticks: robot.cooldown,
            invisibility_ticks_remaining: robot.invisible_for,
            has_utility: robot.item,
        }
    }

    pub fn state(&self, durations: Durations, ticks_left: u32) -> [f32; STATE_VALUES] {
        let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole.max(1));
        let [decoy, smoke, invisibility, laser_track] =
            Item::ALL.map(|item| f64::from(self.has_utility == Some(item)));
        [
            self.x / f64::from(WORLD_SIZE),
            self.z / f64::from(WORLD_SIZE),
            self.yaw / PI,
            self.turret_yaw / PI,
            share(self.health, FULL_HEALTH),
            share(self.cooldown_ticks, durations.laser_cooldown_ticks),
            share(self.invisibility_ticks_remaining, durations.invisibility_duration_ticks),
            share(ticks_left, durations.round_duration_ticks),
            decoy,
            smoke,
            invisibility,
            laser_track,
        ]
        .map(|value| value as f32)
    }
}

/// For a robot that holds `item`.
pub fn command(item: Option<Item>, [drive, turn, aim, shoot, deploy, x, z]: [f64; 7]) -> Command {
    let item = item.filter(|item| deploy > 0.5 && matches!(item, Item::Smoke | Item::Decoy));
    let deploy = item.map(|item| Deploy { item, at: Vec2::new(x, z) * f64::from(WORLD_SIZE) });
    Command { drive, turn, aim: Some(aim * PI), shoot: shoot > 0.5, deploy }
}

/// The `state` of an observation, from a robot of a `tick` message.
#[pyfunction]
pub fn robot_state(py: Python, config: Durations, robot: Told, ticks_left: u32) -> Bound<PyArray1<f32>> {
    PyArray1::from_slice(py, &robot.state(config, ticks_left))
}

/// An entry of a `commands` message.
#[pyfunction]
pub fn robot_command<'py>(
    robot: &Bound<'py, PyAny>,
    given: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let (id, fields) = (robot.get_item("robotId")?, PyDict::new(robot.py()));
    let numbers = action(given, ACTION, || format!("the action of robot_{id}"))?;
    let Command { drive, turn, aim, shoot, deploy } = command(robot.extract::<Told>()?.has_utility, numbers);
    fields.set_item("robotId", id)?;
    fields.set_item("driveForward", drive)?;
    fields.set_item("turnRate", turn)?;
    fields.set_item("aimYaw", aim)?;
    fields.set_item("shoot", shoot)?;
    if let Some(Deploy { item, at }) = deploy {
        let target = PyDict::new(robot.py());
        target.set_item("type", name_of(item))?;
        target.set_item("x", at.x)?;
        target.set_item("z", at.y)?;
        fields.set_item("deploy", target)?;
    }
    Ok(fields)
}
