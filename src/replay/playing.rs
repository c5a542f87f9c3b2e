//! Playing a replay file from start to end, in the memory of one tick.

use super::file::Replay;
use super::{Fault, Playback, Played};

impl Replay<'_> {
    /// The game before its first tick, under the rules that it was recorded with.
    pub(super) fn start<G: Playback>(&self) -> Result<G, String> {
        if self.label.game != G::GAME {
            return Err(format!("it is of the game {:?}", self.label.game));
        } else if !(1..=G::RULES_VERSION).contains(&self.label.rules) {
            return Err(format!("it has rules version {}, which needs a newer Botyard", self.label.rules));
        }
        G::open(self.opening).map_err(|cause| format!("its opening is damaged: {cause}"))
    }

    /// Shows `visit` the game at its start and after each tick. An error is a clause that names the first fault.
    pub fn walk<G: Playback>(&self, mut visit: impl FnMut(&G)) -> Result<(), String> {
        let mut state = self.start()?;
        visit(&state);
        for mut rest in self.entries.iter().copied() {
            while !rest.is_empty() {
                if play(&mut state, &mut rest, &mut Vec::new()).map_err(|fault| fault.to_string())?
                    == Played::Tick
                {
                    visit(&state);
                }
            }
        }
        Ok(())
    }
}

/// Plays the first entry, and moves `rest` past it.
pub(super) fn play<G: Playback>(
    state: &mut G,
    rest: &mut &[u8],
    lines: &mut Vec<G::Line>,
) -> Result<Played, Fault> {
    let entry;
    (entry, *rest) = postcard::take_from_bytes(rest).map_err(|_| "an unreadable entry")?;
    state.play(entry, lines)
}
