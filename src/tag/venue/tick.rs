//! One tick of a room, from its teams' commands to what they are told next.

use super::seat::Player;
use super::{Message, Room, Topic, commentary};
use crate::replay::file::End;
use crate::tag::contest::Phase;
use crate::tag::robots_of;
use crate::tag::round::{Command, Commands};

const HOUSE_DRAWS_EVERY: u64 = 20;

impl Room {
    pub(super) fn step(&mut self) {
        let commands = self.gather_commands(self.recorder.is_on());
        self.play(commands);
    }

    /// All that a playback runs.
    pub(super) fn play(&mut self, commands: Commands) {
        self.run_round(commands);
        self.record_tick();
        self.comment_on_tick();
        match self.contest.phase() {
            Phase::Playing => self.send_tick(),
            Phase::Buying => {
                self.end_round();
                self.open_shop();
            }
            Phase::Over => {
                self.end_round();
                self.end_match();
            }
        }
    }

    /// A recorded team's are left empty. House teams draw only if that can be `seen`.
    pub(super) fn gather_commands(&mut self, seen: bool) -> Commands {
        let (mut commands, arena) = (Commands::default(), self.contest.arena().clone());
        let draws = seen && self.ticks.is_multiple_of(HOUSE_DRAWS_EVERY);
        for team in 0..self.seats.len() {
            let (given, drawing) = match &mut self.seats[team].player {
                Player::Agent(agent) => (std::mem::take(&mut agent.commands).map(Command::clamped), None),
                Player::House(house) => {
                    let sensors = self.contest.sensors(team);
                    let given = house
                        .play_with_zones(&arena, &sensors, self.contest.zones())
                        .map(|command| command.clamped().coarse());
                    (given, draws.then(|| house.draw(&sensors)))
                }
                Player::Recorded { .. } => continue,
            };
            commands[robots_of(team)].copy_from_slice(&given);
            drawing.into_iter().for_each(|drawing| _ = self.draw(team, drawing));
        }
        for steered in self.steering.values_mut() {
            commands[steered.robot] =
                steered.take_command(&self.contest.round().robots[steered.robot]).clamped().coarse();
        }
        commands
    }

    fn run_round(&mut self, commands: Commands) {
        self.contest.step(&commands);
        (self.ticks, self.applied) = (self.ticks + 1, commands);
    }

    fn comment_on_tick(&mut self) {
        for (topic, robot, text) in commentary::on_step(self.contest.round(), &self.names()) {
            self.say(topic, Some(robot), text);
        }
    }

    fn end_round(&mut self) {
        self.say(
            Topic::Results,
            None,
            commentary::on_round_with_zones(self.contest.tally(), self.contest.zones(), &self.names()),
        );
        self.send_each(|room, slot| {
            room.with_zones(Message::RoundEnd { slot, tally: room.contest.tally().clone() })
        });
    }

    fn end_match(&mut self) {
        self.send_each(|room, _| Message::MatchEnd {
            names: room.names(),
            tally: room.contest.tally().clone(),
        });
        self.recorder.end_file(End::Finished);
        self.end(Topic::Results, commentary::on_match(self.contest.tally(), &self.names()));
    }
}
