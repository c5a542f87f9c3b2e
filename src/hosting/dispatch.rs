//! Hands each link message to the right method of a game, or to its console.

use serde::{Deserialize, Serialize};

use super::{HostedGame, PageFeed, show};
use crate::console::{Console, ConsoleCommand, ConsoleFeed};
use crate::link::{self, Batch, ConnId, Inbound};
use crate::pace::MIN_SPEED;

/// All that can change a game.
#[derive(Debug, Serialize, Deserialize)]
pub enum Input<Due> {
    Inbound(Inbound),
    Due(Due),
}

/// A game and its console, which together are a host's snapshot.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dispatcher<G> {
    pub game: G,
    pub console: Console,
}

impl<G: HostedGame> Dispatcher<G> {
    pub fn apply(&mut self, input: &Input<G::Due>, batch: &mut Batch) {
        let first_item = batch.items.len();
        self.console.log.keeps_routine = self.game.pages().next().is_some();
        match input {
            Input::Inbound(inbound) => self.dispatch(inbound, batch),
            Input::Due(due) => self.game.run_due(due, batch),
        }
        self.game.flush(&mut self.console.log, batch);
        self.console.log.see(batch, first_item, |bot| self.game.tick_of(bot));
    }

    fn dispatch(&mut self, inbound: &Inbound, batch: &mut Batch) {
        match inbound {
            Inbound::BotOpened { conn, token, room } => self.game.open_bot(*conn, token, room.as_ref()),
            Inbound::Text { conn, text } => self.hear(*conn, Some(text)),
            Inbound::Binary { conn } => self.hear(*conn, None),
            Inbound::PageOpened { conn } => self.open_page(*conn, batch),
            Inbound::Command { conn, command } => {
                if let Err(cause) = link::decode(command).and_then(|it| self.obey(*conn, it, batch)) {
                    show(vec![*conn], &G::Feed::refusal(cause), batch);
                }
            }
            Inbound::Choice { conn, choice } => {
                let may_send = |it: &_| {
                    G::only_changes_view(it) || G::for_console(it) == Some(ConsoleCommand::ShowAgain)
                };
                if let Some(command) = link::decode(choice).ok().filter(may_send) {
                    _ = self.obey(*conn, command, batch);
                }
            }
            Inbound::Closed { conn } => {
                self.game.close(*conn, batch);
                self.console.log.close(*conn);
            }
            Inbound::Records(records) => self.game.load_records(records),
        }
    }

    fn open_page(&mut self, page: ConnId, batch: &mut Batch) {
        self.game.open_page(page, batch);
        show(vec![page], &G::Feed::console(ConsoleFeed::Pace(self.console.pace)), batch);
    }

    fn hear(&mut self, bot: ConnId, frame: Option<&str>) {
        let (game, log) = (&mut self.game, &mut self.console.log);
        let (request, text) = (G::read_request(frame), frame.unwrap_or("(binary)"));
        log.hear(bot, text, G::is_routine(&request), game.tick_of(bot));
        if log.keeps_routine {
            game.notes_on(bot, text, &request).into_iter().for_each(|note| log.note(bot, note));
        }
        game.handle_request(bot, request);
        log.name(bot, || game.name_of(bot));
    }

    fn obey(&mut self, page: ConnId, command: G::Command, batch: &mut Batch) -> Result<(), String> {
        let Some(command) = G::for_console(&command) else { return self.game.obey(page, command, batch) };
        let console = &mut self.console;
        match command {
            ConsoleCommand::Pause(paused) => console.pace.paused = paused,
            ConsoleCommand::Step => (console.pace.paused, console.steps) = (true, console.steps + 1),
            ConsoleCommand::Speed(speed) if speed >= MIN_SPEED => console.pace.speed = speed,
            ConsoleCommand::Speed(_) => return Err(format!("The speed must be {MIN_SPEED} or more.")),
            ConsoleCommand::Inspect(wanted) => {
                let report = console.log.report(wanted, |bot| self.game.is_on_show(bot, page));
                show(vec![page], &G::Feed::console(ConsoleFeed::Wire(report)), batch);
                return Ok(());
            }
            ConsoleCommand::ShowAgain => {
                self.open_page(page, batch);
                return Ok(());
            }
        }
        show(self.game.pages().collect(), &G::Feed::console(ConsoleFeed::Pace(console.pace)), batch);
        self.game.change_pace(self.console.pace, batch);
        Ok(())
    }
}
