//! What every game's host is built from. A game implements [`HostedGame`], and a [`Journal`] runs it.

mod dispatch;
mod journal;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::journal::Journal;
use crate::console::{ConsoleCommand, ConsoleFeed, MessageLog, Note};
use crate::link::{self, Batch, Class, ConnId, Record, RoomChoice};
use crate::pace::Pace;

/// The part of a host that depends on its inputs alone, so that another host can replay them and go on.
pub trait HostedGame: Serialize + DeserializeOwned {
    /// What the host's clock makes happen, such as a tick.
    type Due: Serialize + DeserializeOwned;
    /// A bot's message.
    type Request;
    /// A page's message.
    type Command: DeserializeOwned;
    type Feed: PageFeed;

    fn run_due(&mut self, due: &Self::Due, batch: &mut Batch);

    /// Sends out what the last input caused.
    fn flush(&mut self, log: &mut MessageLog, batch: &mut Batch);

    fn open_bot(&mut self, bot: ConnId, token: &str, room: Option<&RoomChoice>);

    /// `frame` is `None` if it was binary.
    fn read_request(frame: Option<&str>) -> Self::Request;

    /// Whether a bot sends such a request on every tick.
    fn is_routine(request: &Self::Request) -> bool;

    /// What the wire inspector should say about a request that is valid.
    fn notes_on(&self, bot: ConnId, text: &str, request: &Self::Request) -> Vec<Note>;

    fn handle_request(&mut self, bot: ConnId, request: Self::Request);

    /// The tick of the game that this bot is in, if it is in one.
    fn tick_of(&self, bot: ConnId) -> Option<u64>;

    /// What the wire inspector calls this bot, once it has a name.
    fn name_of(&self, bot: ConnId) -> Option<String>;

    /// Whether a bot plays in the game that a page watches. `None` if it plays in no game, as when it was refused.
    fn is_on_show(&self, _bot: ConnId, _page: ConnId) -> Option<bool> {
        Some(true)
    }

    fn pages(&self) -> impl Iterator<Item = ConnId>;

    fn open_page(&mut self, page: ConnId, batch: &mut Batch);

    /// The console's commands are the same in every game, and never reach [`Self::obey`].
    fn for_console(command: &Self::Command) -> Option<ConsoleCommand>;

    /// An error is shown to the page that sent the command.
    fn obey(&mut self, page: ConnId, command: Self::Command, batch: &mut Batch) -> Result<(), String>;

    /// Whether a command changes only what its own page sees, so that any page may send it.
    fn only_changes_view(_command: &Self::Command) -> bool {
        false
    }

    fn change_pace(&mut self, _pace: Pace, _batch: &mut Batch) {}

    fn load_records(&mut self, _records: &[Record]) {}

    /// The socket of a bot or of a page has ended.
    fn close(&mut self, conn: ConnId, batch: &mut Batch);
}

/// What a game sends to pages.
pub trait PageFeed: Serialize {
    fn console(feed: ConsoleFeed) -> Self;

    fn refusal(cause: String) -> Self;

    /// A page that is behind gets only the newest frame.
    fn is_frame(&self) -> bool;
}

pub fn show(pages: Vec<ConnId>, feed: &impl PageFeed, batch: &mut Batch) {
    let class = if feed.is_frame() { Class::Newest } else { Class::Reliable };
    batch.send(pages, class, |out| out.extend(link::encode(feed)));
}
