//! A match that goes another way from a recorded tick on. It has no socket and saves no replay.

use super::seat::{Player, SteeredRobot};
use super::{Line, Room, Steering, TagPlayback, Topic, Wait};
use crate::link::ConnId;
use crate::tag::house::HouseTeam;
use crate::tag::{ROBOTS, RobotId, TICK_RATE_HZ, Team, Tick, robots_of, team_of};

/// Long enough to see how the last round ended.
const BUY_PHASE_TICKS: Tick = 2 * TICK_RATE_HZ;

/// A copy of a recorded room in which a person steers one robot.
#[derive(Clone, Debug)]
pub struct Branch {
    room: Room,
    /// By slot, whether the house played in the recording.
    pub(crate) was_house: [bool; 2],
    buying_for: Tick,
}

impl Branch {
    /// Hands a robot's team to the house, and the robot itself to a page if there is one.
    pub fn new(from: &TagPlayback, robot: RobotId, page: Option<ConnId>) -> Result<Self, String> {
        let was_house = [0, 1].map(|team| from.0.is_house(team));
        let mut branch = Self { room: from.0.clone(), was_house, buying_for: 0 };
        if matches!(branch.room.wait(), Wait::Opponent | Wait::Ended) || robot >= ROBOTS {
            return Err("No match is in play at this moment.".into());
        } else if page.is_some() && branch.room.is_out(robot) {
            return Err(format!("Robot {robot} is out at this moment. Go further back, or choose another."));
        }
        branch.room.steering.extend(page.map(|page| (page, SteeredRobot::new(robot))));
        branch.hand_over(team_of(robot));
        Ok(branch)
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    pub fn steer(&mut self, steering: Steering) {
        self.room.steering.values_mut().for_each(|steered| steered.set(steering));
    }

    /// `recorded` is the recording after this tick, if it goes that far. The other team repeats it for as long as
    /// its sensors read as they did then, since its agent would have done the same. Then the house takes it on.
    pub fn step(&mut self, recorded: Option<&TagPlayback>, lines: &mut Vec<Line>) {
        let repeating =
            self.room.seats.iter().position(|seat| matches!(seat.player, Player::Recorded { .. }));
        let mut twin = repeating.and(recorded).map(|recorded| recorded.0.clone());
        match self.room.wait() {
            Wait::Step => {
                let mut commands = self.room.gather_commands(true);
                if let Some((team, twin)) = repeating.zip(twin.as_ref()) {
                    commands[robots_of(team)].copy_from_slice(&twin.applied[robots_of(team)]);
                    self.room.seats[team].layers = twin.seats[team].layers.clone();
                }
                self.room.play(commands);
            }
            Wait::Orders if self.buying_for < BUY_PHASE_TICKS => self.buying_for += 1,
            Wait::Orders => {
                self.buying_for = 0;
                self.room.start_round();
            }
            Wait::Opponent | Wait::Commands | Wait::Ended => {}
        }
        if let Some(team) = repeating
            && twin.as_mut().map(|twin| twin.contest.sensors(team)) != Some(self.room.contest.sensors(team))
        {
            self.hand_over(team);
            let text =
                format!("{} has left its recording, so the house takes over", self.room.seats[team].name);
            self.room.say(Topic::Presence, None, text);
        }
        self.room.take_lines(lines);
    }

    fn hand_over(&mut self, team: Team) {
        let seat = &mut self.room.seats[team];
        (seat.player, seat.layers) = (Player::House(HouseTeam::new(team as u64)), Default::default());
    }
}
