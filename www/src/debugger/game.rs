//! What the debugger needs to know of a game.

use botyard_core::console::ConsoleCommand;
use botyard_core::draw::DrawingLayers;
use botyard_core::link::ConnId;
use botyard_core::replay::{Playback, Player};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::livery::Livery;

/// A recorded game that the debugger can show, plot and branch from.
pub trait Debuggable: Playback + 'static {
    /// What a playback and a branch both run.
    type State;
    type Frame;
    type Branch;
    /// What the game's own plots show of a player.
    type Reading;

    fn state(&self) -> &Self::State;
    fn frame(&self) -> Self::Frame;

    fn branch(&self, player: Player, page: Option<ConnId>) -> Result<Self::Branch, String>;
    fn step_branch(branch: &mut Self::Branch, recorded: Option<&Self>, lines: &mut Vec<Self::Line>);
    fn branch_state(branch: &Self::Branch) -> &Self::State;
    fn branch_frame(branch: &Self::Branch) -> Self::Frame;

    fn tick_in(state: &Self::State) -> u64;
    fn readings(state: &Self::State) -> impl Iterator<Item = (Player, Self::Reading, &DrawingLayers)>;

    /// The `source` of the replay file that records this state's race or match, and the tick at which that starts.
    fn recording_of(_state: &Self::State) -> Option<(u32, u64)> {
        None
    }

    /// As [`Playback::telemetry`], which a branch does not have.
    fn telemetry_in(_state: &Self::State, _player: Player) -> Option<Vec<String>> {
        None
    }

    fn describe(line: &Self::Line) -> FeedLine;
    fn mark(line: &Self::Line) -> Option<Mark>;
    /// As the game's host takes it.
    fn encode(command: ConsoleCommand) -> Vec<u8>;
}

/// One line of the event feed, and the moment that a click on it goes to.
#[derive(Serialize, Tsify)]
pub struct FeedLine {
    pub topic: String,
    pub livery: Option<Livery>,
    pub text: String,
    pub cue: Moment,
}

impl FeedLine {
    /// As the page's styles name it.
    pub fn topic(topic: impl std::fmt::Debug) -> String {
        format!("{topic:?}").to_lowercase()
    }
}

/// The moment that a line is about.
#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
pub struct Moment {
    pub tick: u64,
    #[tsify(type = "number | undefined")]
    pub player: Option<Player>,
    /// Whether there is a collision to explain.
    pub incident: bool,
}

/// How the timeline shows a line. Where marks meet, the later kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Lap,
    /// A start or a finish.
    Boundary,
    Contact,
    Kill(usize),
    Penalty,
}
