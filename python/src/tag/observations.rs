//! The robots' observations as arrays, and the reward. Every laser tag environment uses these, so they agree.

use botyard_core::math::Vec2;
use botyard_core::tag::contest::Contest;
use botyard_core::tag::map::WORLD_SIZE;
use botyard_core::tag::round::FULL_HEALTH;
use botyard_core::tag::sensors::{GRID_CELLS, GRID_SIZE, Sensors};
use botyard_core::tag::zones::Zones;
use botyard_core::tag::{TEAM_SIZE, Team};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::robot::{Durations, STATE_VALUES, Told};
use super::setup::Setup;

const ZONE_VALUES: usize = 3;

/// Of many robots, in the order of their rounds and their ids.
pub struct Observations {
    robots: usize,
    zone_count: Option<usize>,
    grids: Vec<u8>,
    states: Vec<f32>,
    zones: Vec<f32>,
    zone_scores: Vec<f32>,
}

/// The observations of the robots that Python plays in one round.
pub struct Part<'a> {
    grids: &'a mut [u8],
    states: &'a mut [f32],
    zones: &'a mut [f32],
    zone_scores: &'a mut [f32],
}

impl Observations {
    pub fn new(setup: &Setup, rounds: usize) -> Self {
        let (robots, zone_count) = (rounds * setup.teams * TEAM_SIZE, setup.zones());
        Self {
            robots,
            zone_count,
            grids: vec![0; robots * GRID_CELLS],
            states: vec![0.0; robots * STATE_VALUES],
            zones: vec![0.0; robots * ZONE_VALUES * zone_count.unwrap_or(0)],
            zone_scores: vec![0.0; zone_count.map_or(0, |_| 2 * robots)],
        }
    }

    /// One for each round.
    pub fn parts(&mut self, rounds: usize) -> impl Iterator<Item = Part<'_>> {
        fn split<'a, T>(values: &'a mut [T], parts: usize) -> impl FnMut() -> &'a mut [T] {
            let mut chunks = values.chunks_mut((values.len() / parts).max(1));
            move || chunks.next().unwrap_or_default()
        }
        let (mut grids, mut states) = (split(&mut self.grids, rounds), split(&mut self.states, rounds));
        let (mut zones, mut zone_scores) =
            (split(&mut self.zones, rounds), split(&mut self.zone_scores, rounds));
        (0..rounds).map(move |_| Part {
            grids: grids(),
            states: states(),
            zones: zones(),
            zone_scores: zone_scores(),
        })
    }

    pub fn into_arrays(self, py: Python) -> PyResult<Bound<PyDict>> {
        let (arrays, robots) = (PyDict::new(py), self.robots);
        arrays
            .set_item("grid", PyArray1::from_vec(py, self.grids).reshape([robots, GRID_SIZE, GRID_SIZE])?)?;
        arrays.set_item("state", PyArray1::from_vec(py, self.states).reshape([robots, STATE_VALUES])?)?;
        if let Some(count) = self.zone_count {
            arrays.set_item(
                "zones",
                PyArray1::from_vec(py, self.zones).reshape([robots, count, ZONE_VALUES])?,
            )?;
            arrays.set_item("zone_score", PyArray1::from_vec(py, self.zone_scores).reshape([robots, 2])?)?;
        }
        Ok(arrays)
    }
}

impl Part<'_> {
    pub fn write(&mut self, setup: &Setup, contest: &mut Contest) {
        (0..setup.teams).for_each(|team| self.write_team(setup, &contest.sensors(team), contest.zones()));
    }

    pub fn write_team(&mut self, setup: &Setup, sensors: &Sensors, zones: Option<&Zones>) {
        let (config, team) = (&setup.arena.config, sensors.team);
        for robot in &sensors.robots {
            let grid = &mut self.grids[robot.id * GRID_CELLS..][..GRID_CELLS];
            grid.iter_mut().zip(&robot.grid).for_each(|(cell, &seen)| *cell = seen as u8);
            self.states.as_chunks_mut().0[robot.id] =
                Told::of(robot).state(Durations::of(config), sensors.time_remaining);
        }
        let Some(zones) = zones else { return };
        let values = |(spot, &holder)| zone_values(spot, holder, team);
        let (rows, count) = (
            setup.zone_spots.iter().copied().zip(zones.holders()).map(values),
            TEAM_SIZE * zones.holders().len(),
        );
        let own = &mut self.zones.as_chunks_mut().0[team * count..][..count];
        own.iter_mut().zip(rows.cycle()).for_each(|(place, row)| *place = row);
        let score = score_values(zones.score, config.zone_target(), team);
        self.zone_scores.as_chunks_mut().0[team * TEAM_SIZE..][..TEAM_SIZE].fill(score);
    }
}

fn zone_values(spot: Vec2, holder: Option<Team>, team: Team) -> [f32; ZONE_VALUES] {
    let [x, z] = (spot / f64::from(WORLD_SIZE)).to_array();
    [x as f32, z as f32, holder.map_or(0.0, |holder| if holder == team { 1.0 } else { -1.0 })]
}

fn score_values(score: [u32; 2], target: u32, team: Team) -> [f32; 2] {
    [score[team], score[1 - team]].map(|score| (f64::from(score) / f64::from(target)).min(1.0) as f32)
}

/// The `zones` and the `zone_score` of an observation, from the `sensors` of a `tick` message.
#[pyfunction]
pub fn zone_state(sensors: &Bound<PyAny>, target: u32) -> PyResult<(Vec<[f32; ZONE_VALUES]>, [f32; 2])> {
    let team = sensors.get_item("team")?.extract::<Team>()?.min(1);
    let values = |zone: PyResult<Bound<PyAny>>| {
        let zone = zone?;
        let spot = Vec2::new(zone.get_item("x")?.extract()?, zone.get_item("z")?.extract()?);
        Ok(zone_values(spot, zone.get_item("holder")?.extract()?, team))
    };
    let zones = sensors.get_item("zones")?.try_iter()?.map(values).collect::<PyResult<_>>()?;
    Ok((zones, score_values(sensors.get_item("zoneScore")?.extract()?, target, team)))
}

/// The first team's lead in health, in whole teams, plus its lead in zones as a share of the target.
pub fn lead(contest: &Contest) -> f64 {
    let health = |team| contest.round().team(team).iter().map(|it| f64::from(it.health)).sum::<f64>();
    let in_zones = contest.zones().map_or(0.0, |zones| f64::from(zones.score[0]) - f64::from(zones.score[1]));
    (health(0) - health(1)) / (f64::from(FULL_HEALTH) * TEAM_SIZE as f64)
        + in_zones / f64::from(contest.arena().config.zone_target())
}

/// The first team's, for a step that began with `lead_before`.
pub fn reward(contest: &Contest, lead_before: f64) -> f64 {
    let winner = contest.tally().verdict.and_then(|verdict| verdict.winner);
    lead(contest) - lead_before + winner.map_or(0.0, |winner| [1.0, -1.0][winner])
}
