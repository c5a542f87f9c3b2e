//! Laser tag, as the debugger knows it.

use botyard_core::console::ConsoleCommand;
use botyard_core::draw::DrawingLayers;
use botyard_core::link::{self, ConnId};
use botyard_core::replay::Player;
use botyard_core::tag::feed::{Command, Frame};
use botyard_core::tag::venue::{Branch, Line, Room, TagPlayback, Topic};
use botyard_core::tag::{ROBOTS, RobotId, team_of};

use crate::debugger::{Debuggable, FeedLine, Mark, Moment};
use crate::livery::Livery;

impl Debuggable for TagPlayback {
    type State = Room;
    type Frame = Frame;
    type Branch = Branch;
    type Reading = ();

    fn state(&self) -> &Room {
        self.room()
    }

    fn frame(&self) -> Frame {
        Frame::of(self.room())
    }

    fn branch(&self, robot: Player, page: Option<ConnId>) -> Result<Branch, String> {
        Branch::new(self, robot as RobotId, page)
    }

    fn step_branch(branch: &mut Branch, recorded: Option<&Self>, lines: &mut Vec<Line>) {
        branch.step(recorded, lines);
    }

    fn branch_state(branch: &Branch) -> &Room {
        branch.room()
    }

    fn branch_frame(branch: &Branch) -> Frame {
        branch.frame()
    }

    fn tick_in(room: &Room) -> u64 {
        room.ticks()
    }

    fn readings(room: &Room) -> impl Iterator<Item = (Player, (), &DrawingLayers)> {
        (0..ROBOTS).filter_map(|robot| Some((robot as Player, (), room.layers(team_of(robot))?)))
    }

    fn recording_of(room: &Room) -> Option<(u32, u64)> {
        Some((room.number(), 0))
    }

    fn telemetry_in(room: &Room, robot: Player) -> Option<Vec<String>> {
        room.telemetry(robot)
    }

    fn describe(line: &Line) -> FeedLine {
        FeedLine {
            topic: FeedLine::topic(line.topic),
            livery: line.robot.map(Livery::of_robot),
            text: line.text.clone(),
            cue: Moment { tick: line.tick, player: line.robot.map(|robot| robot as Player), incident: false },
        }
    }

    fn mark(line: &Line) -> Option<Mark> {
        match line.topic {
            Topic::Kill => Some(Mark::Kill(team_of(line.robot?))),
            Topic::Results => Some(Mark::Boundary),
            _ => None,
        }
    }

    fn encode(command: ConsoleCommand) -> Vec<u8> {
        link::encode(&Command::Console(command))
    }
}
