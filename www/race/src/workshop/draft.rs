//! The track being drawn, its history, and the form in which both are stored.

use std::collections::{BTreeMap, BTreeSet};

use botyard_core::math::Vec2;
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::sketch::Sketch;
use serde::{Deserialize, Serialize};

const MAX_STEPS: usize = 100;
const VERSION: u32 = 2;
/// Version 1 had one picture, which was stored under this key.
const ONLY_PICTURE: &str = "picture";

/// One state of a drawing, to which Undo can return.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub sketch: Sketch,
    pub picture: Option<Tracing>,
    /// The id of the kept track that this is a later state of.
    pub kept_as: Option<String>,
}

/// A picture to trace, and where it lies. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracing {
    /// Under which the browser stores the picture.
    pub key: String,
    pub centre: Vec2,
    pub height: f64,
}

/// A drawing and its earlier states.
#[derive(Debug, PartialEq)]
pub struct Draft {
    /// It may be in the middle of a change, which `commit` ends.
    pub now: Step,
    steps: Vec<Step>,
    at: usize,
    /// The picture that each kept track was drawn over, by the track's fingerprint.
    tracings: BTreeMap<String, Tracing>,
}

/// A draft as the browser's storage holds it.
#[derive(Serialize, Deserialize)]
pub struct StoredDraft {
    version: u32,
    steps: Vec<StoredStep>,
    at: usize,
    #[serde(default)]
    tracings: Vec<(String, Tracing)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredStep {
    code: String,
    picture: Option<(Vec2, f64)>,
    picture_key: Option<String>,
    kept_as: Option<String>,
}

impl Default for Draft {
    fn default() -> Self {
        Self { now: Step::default(), steps: vec![Step::default()], at: 0, tracings: BTreeMap::new() }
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

    /// Earlier states of the same drawing belong to the kept track too.
    pub fn note_kept(&mut self, id: &str) {
        let before = self.now.kept_as.replace(id.into());
        let states = self.steps.iter_mut().enumerate();
        for (_, step) in
            states.filter(|(n, step)| *n == self.at || before.is_some() && step.kept_as == before)
        {
            step.kept_as = Some(id.into());
        }
        if let Ok(road) = self.now.sketch.track().map(|track| track.fingerprint()) {
            self.tracings.remove(&road);
            self.tracings.extend(self.now.picture.clone().map(|picture| (road, picture)));
        }
    }

    pub fn tracing_of(&self, fingerprint: &str) -> Option<Tracing> {
        self.tracings.get(fingerprint).cloned()
    }

    /// Of the pictures that an undo or an edit of a kept track could still bring back.
    pub fn picture_keys(&self) -> BTreeSet<String> {
        let pictures = self.steps.iter().flat_map(|step| &step.picture).chain(self.tracings.values());
        pictures.map(|picture| picture.key.clone()).collect()
    }

    pub fn stored(&self) -> StoredDraft {
        let store = |Step { sketch, picture, kept_as }: &Step| StoredStep {
            code: Recipe::Drawn(sketch.clone()).code(),
            picture: picture.as_ref().map(|it| (it.centre, it.height)),
            picture_key: picture.as_ref().map(|it| it.key.clone()),
            kept_as: kept_as.clone(),
        };
        let (steps, tracings) =
            (self.steps.iter().map(store).collect(), self.tracings.clone().into_iter().collect());
        StoredDraft { version: VERSION, steps, at: self.at, tracings }
    }

    pub fn restore(StoredDraft { version, steps, at, tracings }: StoredDraft) -> Result<Self, String> {
        if !(1..=VERSION).contains(&version) {
            return Err("it is from a newer Botyard".into());
        }
        let open = |StoredStep { code, picture, picture_key, kept_as }| {
            let Recipe::Drawn(sketch) = Recipe::from_code(&code)? else {
                return Err("it is damaged".to_string());
            };
            let key = picture_key.unwrap_or(ONLY_PICTURE.into());
            Ok(Step {
                sketch,
                picture: picture.map(|(centre, height)| Tracing { key, centre, height }),
                kept_as,
            })
        };
        let steps: Vec<Step> = steps.into_iter().map(open).collect::<Result<_, _>>()?;
        let mut tracings = BTreeMap::from_iter(tracings);
        if version == 1 {
            // Every id then ended in its track's fingerprint.
            let road = |step: &Step| Some(step.kept_as.as_ref()?.rsplit('-').next()?.to_string());
            tracings.extend(steps.iter().filter_map(|step| road(step).zip(step.picture.clone())));
        }
        Ok(Self { now: steps.get(at).ok_or("it is damaged")?.clone(), steps, at, tracings })
    }
}
