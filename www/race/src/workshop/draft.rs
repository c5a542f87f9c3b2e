//! The track being drawn, its history, and the form in which both are stored.

use botyard_core::math::Vec2;
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::sketch::Sketch;
use serde::{Deserialize, Serialize};

const MAX_STEPS: usize = 100;
const VERSION: u32 = 1;

/// One state of a drawing, to which Undo can return.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub sketch: Sketch,
    /// The centre and the height of the picture to trace, in metres.
    pub picture: Option<(Vec2, f64)>,
    /// The id of the kept track that this is a later state of.
    pub kept_as: Option<String>,
}

/// A drawing and its earlier states.
#[derive(Debug, PartialEq)]
pub struct Draft {
    /// It may be in the middle of a change, which `commit` ends.
    pub now: Step,
    steps: Vec<Step>,
    at: usize,
}

/// A draft as the browser's storage holds it.
#[derive(Serialize, Deserialize)]
pub struct StoredDraft {
    version: u32,
    steps: Vec<StoredStep>,
    at: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredStep {
    code: String,
    picture: Option<(Vec2, f64)>,
    kept_as: Option<String>,
}

impl Default for Draft {
    fn default() -> Self {
        Self { now: Step::default(), steps: vec![Step::default()], at: 0 }
    }
}

impl Draft {
    pub fn commit(&mut self) {
        if self.now != self.steps[self.at] {
            self.steps.truncate(self.at + 1);
            self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS));
            self.steps.push(self.now.clone());
            self.at = self.steps.len() - 1;
        }
    }

    /// Where an undo of -1 or a redo of 1 would lead, if anywhere.
    pub fn step_by(&self, offset: isize) -> Option<usize> {
        self.at.checked_add_signed(offset).filter(|at| *at < self.steps.len())
    }

    /// With 0, it drops a change that is not committed.
    pub fn travel(&mut self, offset: isize) {
        self.at = self.step_by(offset).unwrap_or(self.at);
        self.now = self.steps[self.at].clone();
    }

    /// Earlier states of the same track replace the kept one too.
    pub fn note_kept(&mut self, id: &str) {
        let before = self.now.kept_as.replace(id.into());
        let states = self.steps.iter_mut().enumerate();
        for (_, step) in
            states.filter(|(n, step)| *n == self.at || before.is_some() && step.kept_as == before)
        {
            step.kept_as = Some(id.into());
        }
    }

    pub fn stored(&self) -> StoredDraft {
        let store = |Step { sketch, picture, kept_as }: &Step| StoredStep {
            code: Recipe::Drawn(sketch.clone()).code(),
            picture: *picture,
            kept_as: kept_as.clone(),
        };
        StoredDraft { version: VERSION, steps: self.steps.iter().map(store).collect(), at: self.at }
    }

    pub fn restore(StoredDraft { version, steps, at }: StoredDraft) -> Result<Self, String> {
        if version != VERSION {
            return Err("it is from a newer Botyard".into());
        }
        let open = |StoredStep { code, picture, kept_as }| match Recipe::from_code(&code)? {
            Recipe::Drawn(sketch) => Ok(Step { sketch, picture, kept_as }),
            _ => Err("it is damaged".to_string()),
        };
        let steps: Vec<Step> = steps.into_iter().map(open).collect::<Result<_, _>>()?;
        Ok(Self { now: steps.get(at).ok_or("it is damaged")?.clone(), steps, at })
    }
}
