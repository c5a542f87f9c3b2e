//! Robots, decoys and beams, in cells. The teams differ in shape as well as in colour.

use std::f64::consts::TAU;

use botyard_core::math::{Vec2, unit_vector, wrap_angle};
use botyard_core::tag::feed::Frame;
use botyard_core::tag::round::{FULL_HEALTH, Robot, Shot};
use botyard_core::tag::shop::Item;
use botyard_core::tag::{Arena, RobotId, Team, team_of};
use glam::DAffine2;

use botyard_web::livery::Livery;
use botyard_web::surface::{Surface, circle, pose, svg_path};
use botyard_web::theme::{TEXT, Themed};

const DARK: &str = "#0d1117";
const SPARK: Themed = Themed("#fff6d6", "#c2410c");
/// A true body is too small to read from the back of a room.
const ENLARGED: f64 = 1.3;
const BEAM_TICKS: f64 = 22.0;
const HULLS: [&str; 2] =
    ["M-.4 -.3H.26L.44 -.14V.14L.26 .3H-.4z", "M-.42 0L-.28 -.32H.12L.52 0L.12 .32H-.28z"];

pub fn paint(team: Team) -> &'static str {
    Livery::of(1 - team).paint
}

/// Draws what belongs to the robots that it `shows`. Without `hits`, only the beam of one's `own` robot shows what it struck.
pub fn draw_all(
    surface: &Surface,
    to_screen: DAffine2,
    arena: &Arena,
    (from, to, share): (&Frame, &Frame, f64),
    shows: impl Fn(RobotId) -> bool,
    hits: bool,
    own: Option<RobotId>,
) {
    let round = &to.round;
    // A new round puts robots on their spawns, and at high speed a chord would cut through walls.
    let before =
        if (1..=10).contains(&round.tick.wrapping_sub(from.round.tick)) { &from.round } else { round };
    let robots = || round.robots.iter().filter(|robot| shows(robot.id));
    for wreck in robots().filter(|robot| !robot.alive()) {
        surface.set_global_alpha(0.55);
        for arm in [Vec2::new(0.3, 0.3), Vec2::new(0.3, -0.3)] {
            surface.line([wreck.pos() - arm, wreck.pos() + arm], paint(wreck.team()), 0.16);
        }
    }
    for (owner, decoy) in round.props_of(Item::Decoy).filter(|&(owner, _)| shows(owner)) {
        let colour = paint(team_of(owner));
        surface.set_global_alpha(1.0);
        for radius in [0.22, 0.5] {
            surface.trace(&circle(decoy.at, radius), colour, 0.12);
        }
    }
    for (robot, shot) in robots().filter_map(|robot| Some((robot, robot.last_shot?))) {
        let (direction, _) = (shot.to - shot.from).normalize_and_length();
        let unseen = Shot {
            hit: None,
            to: shot.from + direction * arena.map.laser_reach(shot.from, direction),
            ..shot
        };
        let age = f64::from(round.tick - shot.tick) / BEAM_TICKS;
        draw_beam(
            surface,
            if hits || own == Some(robot.id) || shot.hit.is_none() { shot } else { unseen },
            age,
            robot,
        );
    }
    let place = |robot: &Robot| {
        to_screen * pose(before.robots[robot.id].pos().lerp(robot.pos(), share), 0.0, ENLARGED)
    };
    surface.set_global_alpha(1.0);
    // Under every hull, so that a close group stays readable.
    for robot in robots().filter(|robot| robot.alive()) {
        draw_gauges(surface, place(robot), robot, arena, own == Some(robot.id));
    }
    for robot in robots().filter(|robot| robot.alive()) {
        let was = &before.robots[robot.id];
        let blend = |from: f64, to: f64| from + wrap_angle(to - from) * share;
        let angles = [blend(was.yaw(), robot.yaw()), blend(was.turret_yaw(), robot.turret_yaw())];
        let hurt = robot.hurt_at.is_some_and(|tick| round.tick - tick < 8);
        draw_body(surface, place(robot), robot, angles, hurt);
    }
}

/// A foe as a grid shows it: a cell, and no more.
pub fn draw_contact(surface: &Surface, centre: Vec2, team: Team) {
    surface.rounded_block(centre - 0.5, Vec2::ONE, 0.12, paint(team));
    surface.trace(&circle(centre, 0.22), DARK, 0.12);
}

/// `age` runs from 0 to 1.
fn draw_beam(surface: &Surface, shot: Shot, age: f64, shooter: &Robot) {
    if age >= 1.0 {
        return;
    }
    let width = if shooter.item == Some(Item::LaserTrack) { 0.55 } else { 0.28 };
    surface.set_global_alpha(1.0 - age);
    surface.line([shot.from, shot.to], paint(shooter.team()), width);
    surface.line([shot.from, shot.to], "#fff", 0.08);
    if shot.hit.is_some() {
        for spark in (0..8).map(|n| unit_vector(f64::from(n) * TAU / 8.0 + 0.3)) {
            surface.line([0.35, 0.9].map(|reach| shot.to + spark * (reach + age * 0.7)), SPARK.get(), 0.12);
        }
    } else {
        surface.disc(shot.to, 0.25, SPARK.get());
    }
}

fn draw_body(surface: &Surface, on_robot: DAffine2, robot: &Robot, [yaw, turret_yaw]: [f64; 2], hurt: bool) {
    let colour = if hurt { "#fff" } else { paint(robot.team()) };
    surface.set_global_alpha(if robot.invisible_for > 0 { 0.3 } else { 1.0 });
    surface.place(on_robot * pose(Vec2::ZERO, yaw, 1.0));
    for side in [-0.44, 0.26] {
        surface.rounded_block(Vec2::new(-0.42, side), Vec2::new(0.72, 0.18), 0.06, "#aab4c0");
    }
    let hull = svg_path(HULLS[robot.team()]);
    surface.trace(&hull, DARK, 0.08);
    surface.paint(&hull, colour);
    surface.place(on_robot * pose(Vec2::ZERO, turret_yaw, 1.0));
    surface.line([Vec2::ZERO, Vec2::X * 0.68], DARK, 0.2);
    surface.disc(Vec2::ZERO, 0.22, DARK);
    surface.line([Vec2::ZERO, Vec2::X * 0.68], "#fff", 0.1);
    surface.set_global_alpha(1.0);
}

/// Health and the laser's charge above the robot, and its id beside them.
fn draw_gauges(surface: &Surface, on_robot: DAffine2, robot: &Robot, arena: &Arena, own: bool) {
    let colour = paint(robot.team());
    surface.place(on_robot);
    if robot.invisible_for > 0 {
        surface.trace_dashed(&circle(Vec2::ZERO, 0.6), colour, 0.06);
    }
    if own {
        surface.trace(&circle(Vec2::ZERO, 0.85), TEXT.get(), 0.08);
    }
    let charge = 1.0 - f64::from(robot.cooldown) / f64::from(arena.config.laser_cooldown_ticks);
    let health = f64::from(robot.health) / f64::from(FULL_HEALTH);
    // Full gauges would only hide the robots of a close group.
    if health < 1.0 || charge < 1.0 {
        surface.block(Vec2::new(-0.5, -1.06), Vec2::new(1.2, 0.38), DARK);
        surface.block(Vec2::new(-0.45, -1.01), Vec2::new(1.1 * health, 0.16), colour);
        surface.block(Vec2::new(-0.45, -0.81), Vec2::new(1.1 * charge, 0.08), "#fff");
    }
    // Browsers round a font's size, so the digit is set large and scaled down.
    surface.place(on_robot * pose(Vec2::new(-0.72, -0.72), 0.0, 0.03));
    surface.rounded_block(Vec2::splat(-10.0), Vec2::splat(20.0), 4.0, colour);
    surface.use_font(18.0);
    surface.write(&robot.id.to_string(), Vec2::Y, DARK);
}
