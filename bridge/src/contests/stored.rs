//! Which of a tournament's games have a result that counts, and which are due.

use anyhow::Result;
use botyard_referee::tournament::{Outcome, Plan};

use super::folder::Folder;
use crate::cli::Tournament;

/// The results so far.
#[derive(Default)]
pub struct Stored {
    /// In the order of the schedule.
    pub outcomes: Vec<Option<Outcome>>,
    /// How many of them have no hash of the code.
    pub unhashed: usize,
}

impl Stored {
    /// Loads the results of the games that are new to it, and extends the plan for as long as none is missing.
    pub fn follow(&mut self, plan: &mut Plan, folder: &Folder, options: &Tournament) -> Result<()> {
        loop {
            for game in self.outcomes.len()..plan.schedule.len() {
                let outcome = self.load(plan, game, folder, options)?;
                self.outcomes.push(outcome);
            }
            if !self.outcomes.iter().cloned().collect::<Option<Vec<_>>>().is_some_and(|all| plan.extend(&all))
            {
                return Ok(());
            }
        }
    }

    pub fn due(&self, options: &Tournament) -> Vec<usize> {
        let is_own = |game: usize| options.shard.is_none_or(|shard| shard.has(game));
        (0..self.outcomes.len()).filter(|&game| self.outcomes[game].is_none() && is_own(game)).collect()
    }

    fn load(
        &mut self,
        plan: &mut Plan,
        game: usize,
        folder: &Folder,
        options: &Tournament,
    ) -> Result<Option<Outcome>> {
        let counts = |outcome: &Outcome| !(options.playing.retry_forfeits && outcome.has_forfeit());
        let own = folder.load(plan, game, &plan.schedule[game].id)?;
        if own.is_some() || options.replay_unhashed {
            return Ok(own.filter(counts));
        }
        let earlier = plan.unhashed_id(game).to_owned();
        let outcome = folder.load(plan, game, &earlier)?.filter(counts);
        if outcome.is_some() {
            (plan.schedule[game].id, self.unhashed) = (earlier, self.unhashed + 1);
        }
        Ok(outcome)
    }
}
