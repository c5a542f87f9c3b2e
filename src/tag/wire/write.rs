//! Turns a message into JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use crate::json::{write_error, write_json, write_open_object};
use crate::link::Class;
use crate::tag::config::Objective;
use crate::tag::contest::Tally;
use crate::tag::map::Zone;
use crate::tag::sensors::{GRID_CELLS, Reading, Sensors};
use crate::tag::shop::Item;
use crate::tag::venue::Message;
use crate::tag::zones::Zones;
use crate::tag::{Arena, RobotId, TEAM_SIZE, TICK_RATE_HZ, Team, Tick};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TeamFields {
    team: Team,
    tick: Tick,
    time_remaining_ticks: Tick,
    money: u32,
    loadouts: [Loadout; TEAM_SIZE],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Loadout {
    robot_id: RobotId,
    utility: Option<Item>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RobotFields {
    robot_id: RobotId,
    x: f64,
    z: f64,
    yaw: f64,
    turret_yaw: f64,
    health: u32,
    cooldown_ticks: Tick,
    alive: bool,
    has_utility: Option<Item>,
    invisibility_ticks_remaining: Tick,
}

#[derive(Serialize)]
struct ZoneFields {
    id: u8,
    x: f64,
    z: f64,
    holder: Option<Team>,
}

/// `type` goes first, for whoever reads a log of these.
#[derive(Serialize)]
struct Tagged {
    r#type: &'static str,
    #[serde(flatten)]
    fields: serde_json::Value,
}

/// Lockstep never has two ticks waiting. Their class lets the bridge expect an answer.
pub fn class_of(message: &Message) -> Class {
    if matches!(message.plain(), Message::Tick(_)) { Class::Newest } else { Class::Reliable }
}

pub fn write_message(out: &mut Vec<u8>, message: &Message) {
    write_with(out, message, None);
}

fn write_with(out: &mut Vec<u8>, message: &Message, zones: Option<(&Arena, &Zones)>) {
    let (r#type, fields) = match message {
        Message::WithZones(plain, arena, zones) => return write_with(out, plain, Some((arena, zones))),
        Message::Tick(sensors) => return write_tick(out, sensors, zones),
        Message::Error(text) => return write_error(out, text),
        Message::Welcome { slot, arena } => {
            let obstacles = Vec::from_iter(
                arena.map.rows().map(|row| Vec::from_iter(row.iter().map(|&cell| cell as u8))),
            );
            let mut fields = json!({"slot": slot, "config": arena.config, "obstacles": obstacles, "mapId": arena.map.id()});
            if arena.config.objective == Objective::Zones {
                let describe = |zone: &Zone| json!({"id": zone.id, "x": zone.spot().x, "z": zone.spot().y, "cells": zone.cells});
                fields["zones"] = arena.map.zones().iter().map(describe).collect();
            }
            ("welcome", fields)
        }
        Message::RoundStart { round, total_rounds } => {
            ("round_start", json!({"round": round, "totalRounds": total_rounds}))
        }
        Message::BuyPhase { money, duration_ms } => {
            let offer = |item: Item| (item, json!({"cost": item.cost(), "displayName": item.display_name()}));
            let ticks = u64::from(*duration_ms) * u64::from(TICK_RATE_HZ) / 1000;
            (
                "buy_phase",
                json!({"money": money, "items": BTreeMap::from(Item::ALL.map(offer)), "durationTicks": ticks}),
            )
        }
        Message::RoundEnd { slot, tally } => {
            let (round, winner) =
                (tally.rounds_played() - 1, tally.verdict.and_then(|verdict| verdict.winner));
            let mut fields = json!({"round": round, "winner": winner, "score": tally.score(), "money": tally.money[*slot]});
            if let Some((_, zones)) = zones {
                fields["zoneScore"] = json!(zones.score);
            }
            ("round_end", fields)
        }
        Message::MatchEnd { names, tally } => ("match_end", json!({ "result": match_result(names, tally) })),
    };
    write_json(out, &Tagged { r#type, fields });
}

/// `match_end.result`.
pub(crate) fn match_result([first, second]: &[String; 2], tally: &Tally) -> serde_json::Value {
    json!({
        "team0Strategy": first,
        "team1Strategy": second,
        "score": tally.score(),
        "roundWins": tally.round_wins,
        "roundDraws": tally.round_draws,
    })
}

fn write_tick(out: &mut Vec<u8>, sensors: &Sensors, zones: Option<(&Arena, &Zones)>) {
    let &Sensors { team, tick, time_remaining, money, ref robots } = sensors;
    let loadouts = robots.each_ref().map(|robot| Loadout { robot_id: robot.id, utility: robot.item });
    out.reserve(TEAM_SIZE * (2 * GRID_CELLS + 400));
    out.extend(br#"{"type":"tick","sensors":"#);
    write_open_object(out, &TeamFields { team, tick, time_remaining_ticks: time_remaining, money, loadouts });
    if let Some((arena, zones)) = zones {
        let fields = |(zone, &holder): (&Zone, _)| ZoneFields {
            id: zone.id,
            x: zone.spot().x,
            z: zone.spot().y,
            holder,
        };
        out.extend(br#","zones":"#);
        write_json(out, &Vec::from_iter(arena.map.zones().iter().zip(zones.holders()).map(fields)));
        out.extend(br#","zoneScore":"#);
        write_json(out, &zones.score);
    }
    out.extend(br#","robots":["#);
    robots.iter().for_each(|robot| write_robot(out, robot));
    out.pop();
    out.extend(b"]}}");
}

/// With a comma after it. Grids are nearly all of a tick, so their digits are written directly.
fn write_robot(out: &mut Vec<u8>, robot: &Reading) {
    let fields = RobotFields {
        robot_id: robot.id,
        x: robot.pos.x,
        z: robot.pos.y,
        yaw: robot.yaw,
        turret_yaw: robot.turret_yaw,
        health: robot.health,
        cooldown_ticks: robot.cooldown,
        alive: robot.alive(),
        has_utility: robot.item,
        invisibility_ticks_remaining: robot.invisible_for,
    };
    write_open_object(out, &fields);
    out.extend(br#","grid":["#);
    out.extend_from_slice(robot.grid.map(|seen| [b'0' + seen as u8, b',']).as_flattened());
    out.pop();
    out.extend(b"]},");
}
