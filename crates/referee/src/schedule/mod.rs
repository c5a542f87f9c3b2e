//! Games that are played once each and then stored: those of a tournament, or of an assignment. The bridge and the
//! page both play them through this.

mod failure;

use botyard_core::replay::file::{End, Replay};

use crate::handins::Code;
use crate::tournament::{Outcome, Program, REPLAY_FILE, Sport, TournamentGame, output_file};
use crate::turn_clock::Limits;

pub use self::failure::CAUSE_PREFIX;

pub const RESULT_FILE: &str = "result.json";

/// A path from the folder of the results, and what the file holds.
pub type ResultFile = (String, Vec<u8>);
/// Gives a file from the folder of the results.
pub type ReadStored<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// Numbered games, from 0.
pub trait Schedule: Sync {
    fn sport(&self) -> &'static Sport;

    fn limits(&self) -> Limits;

    /// It ends in a hash of all that the result depends on.
    fn game_id(&self, game: usize) -> &str;

    /// By seat.
    fn participants(&self, game: usize) -> Vec<Participant<'_>>;

    fn start(&self, game: usize) -> Box<dyn TournamentGame>;

    /// From the text of a game's [`RESULT_FILE`].
    fn read_outcome(&self, game: usize, text: &str) -> Result<Outcome, String> {
        Outcome::read(text, self.participants(game).iter().map(|it| it.name))
    }

    /// A game's outcome and its files, given what each seat's bot left behind. The result is the last file, and is to
    /// be stored last, so that a stored game always has the others.
    fn conclude(
        &self,
        game: usize,
        played: &mut dyn TournamentGame,
        traces: Vec<Option<BotTrace>>,
    ) -> (Outcome, Vec<ResultFile>) {
        let (mut outcome, replay) = (Outcome::new(played.placings()), played.take_replay());
        outcome.replay_cut_off = Replay::read(&replay).is_ok_and(|replay| replay.end == Some(End::TooLong));
        let mut files = vec![(REPLAY_FILE.to_string(), replay)];
        for (seat, (participant, trace)) in self.participants(game).into_iter().zip(traces).enumerate() {
            let (Some(trace), placing) = (trace, &mut outcome.placings[seat]) else { continue };
            if placing.forfeit {
                failure::explain(placing, &participant.runs, &trace);
            }
            files.push((output_file(seat, participant.name), trace.output.into()));
        }
        files.push((RESULT_FILE.into(), outcome.to_json().into()));
        let placed = |(name, bytes): ResultFile| (game_file(self.game_id(game), &name), bytes);
        (outcome, files.into_iter().map(placed).collect())
    }
}

/// Who has one seat.
pub struct Participant<'a> {
    pub name: &'a str,
    pub runs: Runs<'a>,
}

/// What is to be started for a seat.
#[non_exhaustive]
pub enum Runs<'a> {
    House,
    Program(&'a Program),
    Code { code: &'a Code, has_library: bool },
}

/// What a bot printed, and how it ended if that was a failure, such as "exit code 1".
pub struct BotTrace {
    pub output: String,
    pub failed_with: Option<String>,
}

/// The path of one of a game's files, from the folder of the results.
pub fn game_file(game_id: &str, file: &str) -> String {
    format!("games/{game_id}/{file}")
}
