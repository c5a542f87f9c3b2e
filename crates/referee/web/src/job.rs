//! An assignment or a tournament, and its results so far.

use botyard_referee::marking::{Assignment, Marking, Marks};
use botyard_referee::schedule::{BotTrace, RESULT_FILE, Runs, Schedule, game_file};
use botyard_referee::tournament::{Bot, Entrant, Outcome, Plan, Standings};
use js_sys::{Map, Uint8Array};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::inputs::Inputs;
use crate::{refusal, results_to_map, to_map};

enum Kind {
    Marking(Marking),
    Tournament(Plan),
}

/// The games to be played, and the outcomes of those that have been.
#[wasm_bindgen]
pub struct Job {
    kind: Kind,
    outcomes: Vec<Option<Outcome>>,
}

/// A bot that the page is to run.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SeatedBot {
    seat: usize,
    name: String,
    #[tsify(type = r#""js" | "python""#)]
    language: Option<botyard_referee::handins::Language>,
    entry: String,
    has_library: bool,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Map<string, Uint8Array>")]
    files: Map,
}

/// What a bot printed, and whether its code failed.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    seat: usize,
    output: String,
    has_failed: bool,
}

/// A line about the whole assignment, and one for each task. It needs no hand-ins.
#[wasm_bindgen(js_name = describeAssignment)]
pub fn describe_assignment(text: &str, inputs: &Inputs) -> Result<Vec<String>, JsError> {
    let assignment = Assignment::read(text, "", inputs).map_err(refusal)?;
    Ok([vec![assignment.size()], assignment.describe_tasks()].concat())
}

#[wasm_bindgen]
impl Job {
    /// `title` is for a file that has none.
    #[wasm_bindgen(constructor)]
    pub fn new(is_tournament: bool, text: &str, title: &str, inputs: &Inputs) -> Result<Self, JsError> {
        let kind = if is_tournament {
            Kind::Tournament(Plan::read(text, title, inputs).map_err(refusal)?)
        } else {
            let assignment = Assignment::read(text, title, inputs).map_err(refusal)?;
            let handins = inputs.handins.clone().ok_or_else(|| refusal("there are no hand-ins yet"))?;
            Kind::Marking(Marking::new(assignment, handins, inputs, true))
        };
        Ok(Self { kind, outcomes: Vec::new() })
    }

    pub fn size(&self) -> String {
        match &self.kind {
            Kind::Marking(marking) => marking.size(),
            Kind::Tournament(plan) => plan.size(),
        }
    }

    /// Each student or entrant, with a line about their bot.
    #[wasm_bindgen(unchecked_return_type = "[string, string][]")]
    pub fn students(&self) -> Result<JsValue, JsError> {
        let students = match &self.kind {
            Kind::Marking(marking) => marking.bots(),
            Kind::Tournament(plan) => {
                let file = |it: &Entrant| {
                    if let Bot::Program(program) = &it.bot {
                        program.words.join(" ")
                    } else {
                        "A house bot".into()
                    }
                };
                let left_out =
                    plan.not_entered().iter().map(|(name, why)| (&**name, format!("Not entered: {why}")));
                plan.entrants.iter().map(|it| (&*it.name, file(it))).chain(left_out).collect()
            }
        };
        Ok(serde_wasm_bindgen::to_value(&students)?)
    }

    pub fn game(&self) -> String {
        self.schedule().sport().name.into()
    }

    #[wasm_bindgen(js_name = gamesInAll)]
    pub fn games_in_all(&self) -> usize {
        match &self.kind {
            Kind::Marking(marking) => marking.games(),
            Kind::Tournament(plan) => plan.games_in_all(),
        }
    }

    /// The games that have become known. Call it again once each of them has a result, until there are none.
    #[wasm_bindgen(js_name = nextGames)]
    pub fn next_games(&mut self) -> Vec<usize> {
        let (earlier, outcomes) = (self.outcomes.len(), self.played());
        let known = match &mut self.kind {
            Kind::Marking(marking) => marking.games(),
            Kind::Tournament(plan) => {
                _ = outcomes.len() == plan.schedule.len() && plan.extend(&outcomes);
                plan.schedule.len()
            }
        };
        self.outcomes.resize(known, None);
        (earlier..known).collect()
    }

    #[wasm_bindgen(js_name = gameId)]
    pub fn game_id(&self, game: usize) -> String {
        self.schedule().game_id(game).into()
    }

    #[wasm_bindgen(unchecked_return_type = "SeatedBot[]")]
    pub fn bots(&self, game: usize) -> Result<JsValue, JsError> {
        let bots = self.schedule().participants(game).into_iter().enumerate().filter_map(|(seat, it)| {
            let Runs::Code { code, has_library } = it.runs else { return None };
            let files = to_map(code.files.iter().map(|(path, bytes)| (path, &bytes[..])));
            let (language, entry) = (code.runner.language(), code.entry.clone());
            Some(SeatedBot { seat, name: it.name.into(), language, entry, has_library, files })
        });
        Ok(serde_wasm_bindgen::to_value(&Vec::from_iter(bots))?)
    }

    pub fn start(&self, game: usize) -> Game {
        Game::start(self.schedule(), game)
    }

    /// The files to store for a game that is over.
    #[wasm_bindgen(unchecked_return_type = "Map<string, Uint8Array>")]
    pub fn conclude(
        &self,
        game: usize,
        played: &mut Game,
        #[wasm_bindgen(unchecked_param_type = "Trace[]")] traces: JsValue,
    ) -> Result<Map, JsError> {
        let mut by_seat = Vec::from_iter(self.schedule().participants(game).iter().map(|_| None));
        for Trace { seat, output, has_failed } in serde_wasm_bindgen::from_value::<Vec<_>>(traces)? {
            by_seat[seat] = Some(BotTrace { output, failed_with: has_failed.then(|| "an error".into()) });
        }
        Ok(results_to_map(&self.schedule().conclude(game, &mut *played.game, by_seat).1))
    }

    /// Takes a game's result from its stored files, and tells whether a bot forfeited it.
    pub fn enter(
        &mut self,
        game: usize,
        #[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map,
    ) -> Result<bool, JsError> {
        let bytes = read(files, &game_file(&self.game_id(game), RESULT_FILE)).unwrap_or_default();
        let outcome = self.schedule().read_outcome(game, &String::from_utf8_lossy(&bytes));
        Ok(self.outcomes[game]
            .insert(outcome.map_err(|why| refusal(format!("a stored result {why}")))?)
            .has_forfeit())
    }

    /// The reports, given the files of all the games. `viewer` is for a tournament's show.
    #[wasm_bindgen(unchecked_return_type = "Map<string, Uint8Array>")]
    pub fn report(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map,
        viewer: &str,
    ) -> Map {
        let (outcomes, stored) = (self.played(), |path: &str| read(files, path));
        results_to_map(&match &self.kind {
            Kind::Marking(marking) => Marks::new(marking, &outcomes).files(&stored),
            Kind::Tournament(plan) => Standings::new(plan, &outcomes).files(&stored, viewer),
        })
    }

    fn schedule(&self) -> &dyn Schedule {
        match &self.kind {
            Kind::Marking(marking) => marking,
            Kind::Tournament(plan) => plan,
        }
    }

    fn played(&self) -> Vec<Outcome> {
        self.outcomes.iter().flatten().cloned().collect()
    }
}

fn read(files: &Map, path: &str) -> Option<Vec<u8>> {
    files.get(&path.into()).dyn_ref().map(Uint8Array::to_vec)
}
