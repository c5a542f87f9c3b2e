//! A seated agent's requests. The protocol cannot tell it what was ignored, so people are told.

use super::seat::{Agent, Player, Seat};
use super::{Outgoing, Request, Room, Topic, Wait};
use crate::console::{Note, Verdict};
use crate::draw::DrawingLayers;
use crate::tag::round::Command;
use crate::tag::shop::Order;
use crate::tag::{RobotId, TEAM_SIZE, Team, robots_of};

impl Room {
    pub(super) fn handle(&mut self, team: Team, request: Request) {
        match (request, self.wait(), self.seats[team].is_awaited()) {
            (Request::Buy(orders), Wait::Orders, true) => self.take_orders(team, orders),
            (Request::Buy(_), Wait::Orders, false) => {
                self.ignore(team, "a second buy: the first is final".into())
            }
            (Request::Buy(_), ..) => self.report(team, Verdict::Late, "a buy outside the buy phase".into()),
            (Request::Commands(commands), Wait::Commands, true) => self.take_commands(team, commands),
            (Request::Commands(_), Wait::Commands | Wait::Step, _) => {
                self.ignore(
                    team,
                    "a second commands for one tick: send all five robots' in one message".into(),
                );
            }
            (Request::Commands(_), ..) => {
                self.report(team, Verdict::Late, "commands that answer no tick".into())
            }
            (Request::Register { .. }, ..) => self.ignore(team, "a second register".into()),
            (Request::Draw(Err(cause)), ..) => self.ignore(team, format!("a draw: {cause}")),
            (Request::Draw(Ok(drawing)), ..) => {
                if !self.draw(team, drawing) {
                    self.note(team, Note::new(Verdict::Ignored, DrawingLayers::OVERDRAWN));
                }
            }
            (Request::Invalid(what), ..) => self.ignore(team, what),
        }
    }

    fn take_orders(&mut self, team: Team, orders: Vec<Result<Order, String>>) {
        self.agent(team).answered = true;
        for order in orders {
            let bought = order.and_then(|order| {
                let describe = |why| {
                    format!("an order of {} for robot {}: {why}", order.item.display_name(), order.robot)
                };
                self.contest.buy(team, order).map_err(describe)
            });
            bought.unwrap_or_else(|what| self.ignore(team, what));
        }
        if !self.seats.iter().any(Seat::is_awaited) {
            self.start_round();
        }
    }

    fn take_commands(&mut self, team: Team, commands: Vec<Result<(RobotId, Command), String>>) {
        let mut given = [None; TEAM_SIZE];
        for entry in commands {
            let taken = entry.and_then(|(id, command)| self.take_command(team, id, command, &mut given));
            taken.unwrap_or_else(|what| self.ignore(team, what));
        }
        let agent = self.agent(team);
        (agent.commands, agent.answered) = (given.map(Option::unwrap_or_default), true);
    }

    /// An error names what is ignored, which may be less than the whole command.
    fn take_command(
        &self,
        team: Team,
        id: RobotId,
        command: Command,
        given: &mut [Option<Command>],
    ) -> Result<(), String> {
        let (own, round) = (robots_of(team), self.contest.round());
        if !own.contains(&id) {
            return Err(format!("a command for robot {id}: this team has {} to {}", own.start, own.end - 1));
        } else if !round.robots[id].alive() {
            return Err("commands for dead robots".into());
        } else if given[id - own.start].replace(command).is_some() {
            return Err(format!("all but the last command for robot {id} in one tick"));
        }
        let fault = command.deploy.and_then(|deploy| round.deploy_fault(self.contest.arena(), id, deploy));
        fault.map_or(Ok(()), |why| Err(format!("a deploy by robot {id}: {why}")))
    }

    fn ignore(&mut self, team: Team, what: String) {
        self.report(team, Verdict::Ignored, what);
    }

    fn note(&mut self, team: Team, note: Note) {
        let conn = self.agent(team).conn;
        self.outbox.push_back(Outgoing::Note(conn, note));
    }

    fn report(&mut self, team: Team, verdict: Verdict, what: String) {
        self.note(team, Note::new(verdict, &what));
        if let Some(what) = self.agent(team).reported.report(&what) {
            self.say(Topic::Fault, None, format!("{}: ignored {what}", self.seats[team].name));
        }
    }

    fn agent(&mut self, team: Team) -> &mut Agent {
        let Player::Agent(agent) = &mut self.seats[team].player else {
            unreachable!("only agents send requests")
        };
        agent
    }
}
