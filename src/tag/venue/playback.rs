//! A room that runs on recorded entries, with no agent and no clock.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entries::{self, Entry, Opening};
use super::seat::{Player, Seat};
use super::{Line, Outgoing, Room, Wait};
use crate::draw::DrawingLayers;
use crate::link::MAX_NAME_CHARS;
use crate::replay::{self, Fault, Playback, Played, Recorder, Saving};
use crate::tag::map::Map;
use crate::tag::round::Command;
use crate::tag::shop::{Item, Order};
use crate::tag::{Arena, ROBOTS, RobotId, TICK_RATE_HZ, team_of};

const MAX_ENDING_BYTES: usize = 2000;

/// A match that is played again from its recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TagPlayback(pub(super) Room);

impl Room {
    /// This tick, without sockets or the room's id, for the entries that follow.
    pub fn playback(&self) -> TagPlayback {
        let mut room = self.clone();
        (room.id, room.steering, room.recorder, room.outbox) = Default::default();
        room.seats.iter_mut().for_each(|seat| seat.player = Player::Recorded { house: seat.is_house() });
        TagPlayback(room)
    }

    /// A robot's row under [`TagPlayback::COLUMNS`].
    pub fn telemetry(&self, robot: replay::Player) -> Option<Vec<String>> {
        let round = self.contest.round();
        let (robot, command) = (round.robots.get(robot as RobotId)?, self.applied[robot as RobotId]);
        let mut row = vec![self.round_number().to_string(), round.tick.to_string()];
        let state = [
            robot.pos().x,
            robot.pos().y,
            robot.yaw(),
            robot.turret_yaw(),
            robot.health.into(),
            robot.cooldown.into(),
        ];
        row.extend(state.map(|number| number.to_string()));
        row.extend([
            robot.item.map_or("", Item::display_name).into(),
            command.drive.to_string(),
            command.turn.to_string(),
        ]);
        row.extend([
            command.aim.map(|aim| aim.to_string()).unwrap_or_default(),
            u8::from(command.shoot).to_string(),
        ]);
        Some(row)
    }

    fn round_number(&self) -> u32 {
        let playing = self.contest.phase() == crate::tag::contest::Phase::Playing;
        (self.contest.tally().rounds_played() + u32::from(playing)).max(1)
    }

    /// Without sockets, only the commentary matters.
    pub(super) fn take_lines(&mut self, lines: &mut Vec<Line>) {
        let line = |outgoing| if let Outgoing::Line(_, line) = outgoing { Some(line) } else { None };
        lines.extend(self.outbox.drain(..).filter_map(line));
    }
}

impl TagPlayback {
    pub fn room(&self) -> &Room {
        &self.0
    }

    fn apply(&mut self, entry: Entry) -> Result<Played, Fault> {
        let room = &mut self.0;
        match (entry, room.wait()) {
            (Entry::Tick(inputs, hash), Wait::Step) => {
                room.play(inputs.map(|input| input.map(Command::from).unwrap_or_default()));
                let same = entries::hash(&room.contest) == hash;
                return if same { Ok(Played::Tick) } else { Err(Fault::Differs(self.moment())) };
            }
            (Entry::RoundStarted(items), Wait::Orders) => {
                // A timeline that began in the buy phase has some of them already.
                for (robot, (item, had)) in items.into_iter().zip(room.contest.bought()).enumerate() {
                    if let (Some(item), None) = (item, had) {
                        room.contest
                            .buy(team_of(robot), Order { robot, item })
                            .map_err(|_| "an unpaid order")?;
                    }
                }
                room.start_round();
                return Ok(if room.ticks == 0 { Played::Start } else { Played::Other });
            }
            (Entry::Seated { name, house }, Wait::Opponent) if name.chars().count() <= MAX_NAME_CHARS => {
                room.seat(Seat::new(name, Player::Recorded { house }));
            }
            (Entry::Drew(team, drawing), _) if team < room.seats.len() && drawing.check().is_ok() => {
                room.add_drawing(team, drawing);
            }
            (Entry::Aborted(ending), _) if ending.len() <= MAX_ENDING_BYTES => room.abort(&ending, ""),
            _ => return Err("an entry that does not fit its moment".into()),
        }
        Ok(Played::Other)
    }
}

impl Playback for TagPlayback {
    const GAME: &str = "tag";
    const RULES_VERSION: u32 = 1;
    const TICK_RATE_HZ: u64 = TICK_RATE_HZ as u64;
    #[rustfmt::skip]
    const COLUMNS: &[&str] = &[
        "round", "tick", "x", "z", "yaw_rad", "turret_yaw_rad", "health", "cooldown_ticks", "item",
        "drive_forward", "turn_rate", "aim_yaw_rad", "shoot",
    ];

    type Entry = Entry;
    type Line = Line;

    fn open(opening: &str) -> Result<Self, String> {
        let Opening { config, names, house, map_id, map } =
            serde_json::from_str(opening).map_err(|error| error.to_string())?;
        config.check()?;
        let arena = Arena { config, map: Map::from_text(&map_id, &map.join("\n"))? };
        arena.check()?;
        let mut playback = Self(Room::new(0, None, Arc::new(arena), Saving::Nothing));
        for (name, house) in names.into_iter().zip(house) {
            playback.apply(Entry::Seated { name, house }).map_err(|_| "a name is too long")?;
        }
        Ok(playback)
    }

    fn play(&mut self, entry: Entry, lines: &mut Vec<Line>) -> Result<Played, Fault> {
        let played = self.apply(entry)?;
        self.0.take_lines(lines);
        Ok(played)
    }

    fn tick(&self) -> u64 {
        self.0.ticks
    }

    fn moment(&self) -> String {
        format!("round {}, tick {}", self.0.round_number(), self.0.contest.round().tick)
    }

    fn players(&self) -> Vec<(replay::Player, String)> {
        let names = self.0.names();
        (0..ROBOTS)
            .map(|robot| (robot as replay::Player, format!("{}, robot {robot}", names[team_of(robot)])))
            .collect()
    }

    fn layers(&self, robot: replay::Player) -> Option<&DrawingLayers> {
        self.0.layers(team_of(robot as RobotId))
    }

    fn telemetry(&self, robot: replay::Player) -> Option<Vec<String>> {
        self.0.telemetry(robot)
    }

    fn recorder(&mut self) -> &mut Recorder {
        &mut self.0.recorder
    }
}
