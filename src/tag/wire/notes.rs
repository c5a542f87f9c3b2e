//! What the wire inspector says about commands that are valid, but do less than they ask.

use crate::console::{Note, Verdict};
use crate::tag::RobotId;
use crate::tag::round::{Command, Round};

pub fn command_notes(
    commands: &[Result<(RobotId, Command), String>],
    round: &Round,
) -> impl Iterator<Item = Note> {
    commands.iter().flatten().flat_map(|&(id, command)| {
        let cooldown = round.robots.get(id).map_or(0, |robot| robot.cooldown);
        let early = || format!("a shot by robot {id}, whose laser needs {cooldown} more ticks");
        let notes = [
            Note::on_range("driveForward", command.drive, -1.0),
            Note::on_range("turnRate", command.turn, -1.0),
            (command.shoot && cooldown > 0).then(|| Note::new(Verdict::Ignored, early())),
        ];
        notes.into_iter().flatten()
    })
}
