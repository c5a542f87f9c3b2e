//! The zones objective.

use std::sync::Arc;

use botyard_core::lesson::{LessonHost, LessonSetup};
use botyard_core::link::{self, ConnId};
use botyard_core::math::{angle_of, wrap_angle};
use botyard_core::replay::{Playback, Saving};
use botyard_core::tag::config::{Config, Objective};
use botyard_core::tag::contest::Contest;
use botyard_core::tag::host::Host;
use botyard_core::tag::house::{HouseTeam, Level};
use botyard_core::tag::map::{Cell, Map, WORLD_SIZE};
use botyard_core::tag::round::Command;
use botyard_core::tag::venue::{Outgoing, Request, Settings, Side, TagPlayback, Venue, Wait};
use botyard_core::tag::{Arena, RobotId, wire};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

/// The range, with zone 1 between robots 0 and 9, and zone 4 beside robot 4.
const ZONED: &str = include_str!("../fixtures/map-v2.txt");

fn for_zones(target: u32) -> Settings {
    let mut settings = Settings::default();
    (settings.config.objective, settings.config.rounds_per_match) = (Objective::Zones, 1);
    settings.config.set_zone_target(target);
    settings
}

fn duel(target: u32, round_ticks: u32) -> Duel {
    let mut config = for_zones(target).config;
    config.round_duration_ticks = round_ticks;
    let mut duel =
        Duel(Contest::new(Arc::new(Arena { config, map: Map::from_text("range", ZONED).unwrap() })));
    duel.0.start_round();
    duel
}

/// Turns a robot to the one opposite, and drives it two cells that way, or back.
fn advance(duel: &mut Duel, robot: RobotId, drive: f64) {
    let bearing = angle_of(duel.pos(9 - robot) - duel.pos(robot));
    for _ in 0..50 {
        let turn = 24.0 * wrap_angle(bearing - duel.0.round().robots[robot].yaw());
        duel.run(1, &[(robot, Command { turn, aim: Some(bearing), ..Command::default() })]);
    }
    duel.run(30, &[(robot, Command { drive, ..Command::default() })]);
}

fn standing(duel: &Duel) -> (Vec<Option<usize>>, [u32; 2]) {
    duel.0.zones().map(|zones| (zones.holders().into(), zones.score)).unwrap()
}

#[test]
fn a_team_scores_for_each_zone_that_it_holds_alone() {
    let mut duel = duel(10_000, 9000);
    let mut gain = |change: &dyn Fn(&mut Duel)| {
        change(&mut duel);
        let (_, before) = standing(&duel);
        duel.run(10, &[]);
        let (holders, after) = standing(&duel);
        (holders, [after[0] - before[0], after[1] - before[1]])
    };
    assert_eq!(gain(&|_| {}), (vec![None, None], [0, 0]));
    assert_eq!(gain(&|duel| advance(duel, 0, 1.0)), (vec![Some(0), None], [10, 0]));
    assert_eq!(gain(&|duel| advance(duel, 4, 1.0)), (vec![Some(0), Some(0)], [20, 0]));
    assert_eq!(gain(&|duel| advance(duel, 9, 1.0)), (vec![None, Some(0)], [10, 0]));
    assert_eq!(
        gain(&|duel| _ = duel.fire(200, &[9])),
        (vec![Some(1), Some(0)], [10, 10]),
        "a wreck holds nothing"
    );
}

#[test]
fn the_score_wins_at_the_target_or_when_time_is_up_even_with_fewer_robots() {
    for (target, round_ticks) in [(400, 9000), (9000, 700)] {
        let mut duel = duel(target, round_ticks);
        advance(&mut duel, 0, 1.0);
        let aim = Command { shoot: true, ..duel.aim_at(6, duel.pos(3)) };
        duel.run(50, &[(6, Command { shoot: false, ..aim })]);
        let verdict = duel.run(9000, &[(6, aim)]).unwrap();
        assert_eq!((verdict.winner, duel.health()[3], duel.0.zones().unwrap().decided), (Some(0), 0, true));
        assert!(standing(&duel).1[0] == target || duel.0.round().tick == round_ticks);
    }
    assert_eq!(duel(400, 100).run(100, &[]).unwrap().winner, None);
}

#[test]
fn elimination_wins_whatever_the_score() {
    let arena = Arc::new(Arena { config: for_zones(100_000).config, map: Map::built_in().remove(0) });
    let (mut contest, mut teams) =
        (Contest::new(arena.clone()), [Level::Rookie, Level::House].map(|it| HouseTeam::of_level(it, 1)));
    contest.start_round();
    // Only the rookies are told of the zones.
    let verdict = std::iter::repeat(()).find_map(|()| {
        let zones = [contest.zones().copied(), None];
        let commands = [0, 1]
            .map(|team| teams[team].play_with_zones(&arena, &contest.sensors(team), zones[team].as_ref()));
        contest.step(&commands.concat().try_into().unwrap())
    });
    let zones = contest.zones().unwrap();
    assert!(zones.score[0] > zones.score[1] && !zones.decided, "{zones:?}");
    assert_eq!(verdict.unwrap().winner, Some(1));
}

#[test]
fn the_built_in_maps_zones_favour_neither_side() {
    for map in Map::built_in() {
        let zones = map.zones();
        let mirrored = |cells: &[Cell]| Vec::from_iter(cells.iter().rev().map(|cell| WORLD_SIZE - 1 - cell));
        assert_eq!(zones.len(), 3);
        assert!(zones.iter().zip(zones.iter().rev()).all(|(one, other)| mirrored(&one.cells) == other.cells));
        assert_eq!(Map::from_text(map.id(), &map.to_rows().join("\n")), Ok(map));
    }
}

/// Each message to an agent that never moves, in a round against the house.
fn session(mut settings: Settings) -> Vec<Value> {
    settings.house = true;
    let (mut venue, mut messages) = (Venue::new(settings).unwrap(), Vec::new());
    venue.handle_open(ConnId(0), None);
    venue.handle_request(ConnId(0), Request::Register { name: None });
    while venue.room(1).unwrap().wait() != Wait::Ended {
        venue.handle_request(ConnId(0), Request::Commands(Vec::new()));
        venue.advance(1);
        while let Some(outgoing) = venue.poll() {
            let Outgoing::Send(_, message) = outgoing else { continue };
            let mut text = Vec::new();
            wire::write_message(&mut text, &message);
            let text = String::from_utf8(text).unwrap();
            // The grids are most of it.
            let start = text.split_once(r#","robots""#).map(|(start, _)| format!("{start}}}}}"));
            messages.push(serde_json::from_str(&start.unwrap_or(text)).unwrap());
        }
    }
    messages
}

#[test]
fn zones_are_extra_fields_that_only_a_match_for_zones_has() {
    let messages = session(for_zones(50));
    let [welcome, .., last_tick, round_end, _] = &messages[..] else { panic!() };
    assert_eq!(
        [&welcome["config"]["objective"], &welcome["config"]["zoneTarget"]],
        [&json!("zones"), &json!(50)]
    );
    let zone = &welcome["zones"][0];
    assert_eq!(
        [&zone["id"], &zone["x"], &zone["z"], &zone["cells"][0]],
        [&json!(1), &json!(10.5), &json!(23.5), &json!([9, 22])]
    );
    let zones = last_tick["sensors"]["zones"].as_array().unwrap();
    assert!(
        zones.len() == 3 && zones.iter().any(|zone| zone["holder"] == 1),
        "an unseen holder is no secret"
    );
    assert_eq!(
        [&last_tick["sensors"]["zoneScore"], &round_end["zoneScore"]],
        [&json!([0, 49]), &json!([0, 50])]
    );
    assert_eq!(round_end["winner"], 1);

    let mut usual = Settings::default();
    (usual.config.rounds_per_match, usual.config.round_duration_ticks) = (1, 2);
    let text = json!(session(usual)).to_string().to_lowercase();
    assert!(text.contains("round_end") && !text.contains("zone") && !text.contains("objective"));
}

#[test]
fn a_match_for_zones_is_replayed_and_survives_a_snapshot() {
    let mut venue = Venue::new(for_zones(100)).unwrap();
    venue.saving = Saving::Everything;
    venue.open_match_with_levels(
        [("A", Side::House(1)), ("B", Side::House(2))],
        [Level::Veteran, Level::Rookie],
    );
    let (mut twin, mut file) = (venue.clone(), Vec::new());
    while venue.room(1).unwrap().wait() != Wait::Ended {
        if venue.room(1).unwrap().ticks().is_multiple_of(100) {
            twin = link::decode(&link::encode(&twin)).unwrap();
        }
        [&mut venue, &mut twin].into_iter().for_each(|venue| venue.advance(1));
        while let Some(outgoing) = venue.poll() {
            if let Outgoing::Replay(part) = outgoing {
                file.extend(part.bytes);
            }
        }
    }
    assert_eq!(twin.room(1).unwrap().contest().round(), venue.room(1).unwrap().contest().round());
    for bytes in [&file[..], include_bytes!("../fixtures/tag-zones-v1.botyard")] {
        let timeline = verified::<TagPlayback>(bytes);
        assert!(
            timeline.head().tick() > 300
                && timeline.lines().iter().any(|(_, line)| line.text.contains("on zones"))
        );
    }
}

#[test]
fn files_name_the_objective_and_a_map_without_zones_is_refused() {
    let read = |file: Value| Config::from_venue_file(&file.to_string());
    let config = read(json!({"Objective": "Zones", "config": {"zone_target": 9}})).unwrap();
    assert_eq!((config.objective, config.zone_target()), (Objective::Zones, 9));
    assert_eq!(read(json!({"config": config})), Ok(config));
    assert!(read(json!({"objective": "flags"})).unwrap_err().contains("elimination or zones"));
    assert!(read(json!({"config": {"zoneTarget": 0}})).unwrap_err().contains("config.zoneTarget"));

    let lesson = |setup: Value| {
        Host::start_lesson(&LessonSetup::new(&setup.to_string(), &["Ada"]), 0.0).map(|it| it.0)
    };
    let host = lesson(json!({"objective": "zones", "house": "Veteran", "goal": {"zoneScore": 5}})).unwrap();
    let room = host.venue().room(1).unwrap();
    assert_eq!((&*room.names()[1], room.contest().zones().is_some()), ("Veteran", true));
    for (setup, cause) in [
        (json!({"objective": "zones", "map": RANGE}), "has none"),
        (json!({"goal": {"zoneScore": 5}}), "goal.zoneScore needs"),
        (json!({"house": "expert"}), "rookie, house or veteran"),
    ] {
        assert!(lesson(setup).unwrap_err().contains(cause), "{cause}");
    }
    let walled_in = ZONED.replacen("\n#..", "\n#7#", 1).replacen("\n#..", "\n###", 1);
    assert!(Map::from_text("range", &walled_in).unwrap_err().contains("cut this zone's cell off"));
}

#[test]
fn a_choice_reaches_a_waiting_room_and_leaves_a_match_in_play() {
    let mut venue = Venue::new(Settings::default()).unwrap();
    for conn in [0, 1, 2].map(ConnId) {
        venue.handle_open(conn, None);
        venue.handle_request(conn, Request::Register { name: None });
    }
    venue.choose(Objective::Zones, Level::Rookie).unwrap();
    venue.seat_house(2);
    let seen = Vec::from_iter(
        venue.rooms().map(|room| (room.wait(), room.contest().zones().is_some(), room.names()[1].clone())),
    );
    assert_eq!(seen, [(Wait::Orders, false, "Anonymous".into()), (Wait::Orders, true, "Rookie".into())]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Also with constants that the house teams were not tuned for.
    #[test]
    fn every_house_team_plays_any_arena_and_the_score_is_the_ticks_held(
        seed: u64, level in 0..3_usize, map in 0..3_usize, damage in 0..=100_u32, speed in 0.1..10.0, money in 0..900_u32,
    ) {
        let mut config = for_zones(500).config;
        (config.laser_damage, config.robot_speed, config.starting_money, config.round_duration_ticks) = (damage, speed, money, 1100);
        let map = Map::built_in().into_iter().nth(map).unwrap_or_else(|| Map::from_text("range", ZONED).unwrap());
        let arena = Arc::new(Arena { config, map });
        let (mut contest, mut held) = (Contest::new(arena.clone()), [0; 2]);
        let mut teams = [Level::Veteran, Level::ALL[level]].map(|level| HouseTeam::of_level(level, seed));
        for (team, house) in teams.iter_mut().enumerate() {
            house.buy(team, money).into_iter().for_each(|order| contest.buy(team, order).unwrap());
        }
        contest.start_round();
        while contest.tally().verdict.is_none() {
            let zones = contest.zones().copied().filter(|_| seed.is_multiple_of(2));
            let commands = [0, 1].map(|team| teams[team].play_with_zones(&arena, &contest.sensors(team), zones.as_ref()));
            contest.step(&commands.concat().try_into().unwrap());
            held = [0, 1].map(|team| held[team] + contest.zones().unwrap().held_by(team) as u32);
        }
        prop_assert_eq!(contest.zones().unwrap().score, held);
    }
}
