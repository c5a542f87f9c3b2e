//! The track workshop: shows one imported, random, shared or drawn track, and edits the drawn one.

mod draft;
mod editor;
mod freehand;
mod keeping;
mod obstacles;
mod panel;
mod preview;
#[cfg(test)]
mod tests;

use botyard_core::math::Vec2;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::random::Seed;
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::survey::Finding;
use botyard_core::race::track::{MAX_FILE_BYTES, Track};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, ImageBitmap};

use self::draft::{Draft, Step, Tracing};
use self::editor::{Edit, Editor};
use self::panel::{LinePanel, WorkshopPanel};
use self::preview::Preview;
use super::ideal::IdealLap;
use super::picture::Ground;
use botyard_web::camera::{Bounds, Shot};
use botyard_web::surface::Surface;
use botyard_web::to_js;

/// What an empty preview shows, in metres each way from the origin.
const EMPTY_REACH_M: f64 = 170.0;
/// Pixels a metre.
const SCALES: (f64, f64) = (0.005, 40.0);

struct Exhibit {
    ground: Ground,
    recipe: Option<Recipe>,
    findings: Vec<Finding>,
}

/// The workshop as the page's scripts reach it.
#[wasm_bindgen]
pub struct Workshop {
    surface: Surface,
    /// `None` shows everything, whatever the size of the canvas.
    shot: Option<Shot>,
    rem: f64,
    exhibit: Option<Exhibit>,
    failure: Option<String>,
    editor: Editor,
    editing: bool,
    /// The one that was loaded last, with its key.
    picture: Option<(String, ImageBitmap)>,
    /// While the drawing changes, it is of an earlier state until the next one has been found.
    ideal: Option<IdealLap>,
}

fn thrown<T>(result: Result<T, String>) -> Result<T, JsError> {
    result.map_err(|cause| JsError::new(&cause))
}

#[wasm_bindgen]
impl Workshop {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: HtmlCanvasElement) -> Self {
        let (shot, rem, exhibit, failure, editor, editing, picture) = Default::default();
        Self {
            surface: Surface::new(canvas),
            shot,
            rem,
            exhibit,
            failure,
            editor,
            editing,
            picture,
            ideal: None,
        }
    }

    #[wasm_bindgen(js_name = maxFileBytes)]
    pub fn max_file_bytes() -> usize {
        MAX_FILE_BYTES
    }

    #[wasm_bindgen(js_name = showNothing)]
    pub fn show_nothing(&mut self) {
        (self.exhibit, self.failure, self.editing, self.shot) = (None, None, false, None);
        self.ideal = None;
    }

    #[wasm_bindgen(js_name = showFile)]
    pub fn show_file(&mut self, json: &str) -> Result<(), JsError> {
        self.show_nothing();
        let track = thrown(Track::from_json(json))?;
        self.exhibit(Recipe::in_file(json, &track), track);
        Ok(())
    }

    #[wasm_bindgen(js_name = showCode)]
    pub fn show_code(&mut self, code: &str) -> Result<(), JsError> {
        self.show_recipe(Recipe::from_code(code))
    }

    #[wasm_bindgen(js_name = showRandom)]
    pub fn show_random(&mut self, seed: &str, difficulty: &str, obstacles: &str) -> Result<(), JsError> {
        self.show_recipe(Seed::typed(seed, Some(difficulty)).and_then(|seed| {
            let count = obstacles::typed_number("the number of obstacles", obstacles)?;
            Ok(if count == 0 { Recipe::Random(seed) } else { Recipe::RandomWithObstacles(seed, count) })
        }))
    }

    #[wasm_bindgen(js_name = showDraft)]
    pub fn show_draft(&mut self) {
        self.show_nothing();
        self.editing = true;
        self.rebuild();
    }

    /// Makes the track on show the draft. A drawn one that is kept under `kept_as` is edited in place.
    #[wasm_bindgen(js_name = copyToDraft)]
    pub fn copy_to_draft(&mut self, kept_as: Option<String>) {
        let Some(Exhibit { ground, recipe, .. }) = &self.exhibit else { return };
        self.editor.start(match recipe {
            Some(Recipe::Drawn(sketch)) => {
                let draft = &self.editor.draft;
                let own = draft.now.picture.clone().filter(|_| draft.now.sketch == *sketch);
                let picture = own.or(draft.tracing_of(&ground.track.fingerprint()));
                Step { sketch: sketch.clone(), picture, kept_as }
            }
            _ => Step { sketch: editor::copy_of(&ground.track), ..Step::default() },
        });
    }

    /// The draft as a track file, if it is a track.
    #[wasm_bindgen(js_name = draftJson)]
    pub fn draft_json(&self) -> Option<String> {
        let sketch = self.editor.sketch();
        Some(sketch.track().ok()?.to_json(Some(&Recipe::Drawn(sketch.clone()))))
    }

    pub fn rename(&mut self, name: String) -> Result<(), JsError> {
        if self.editing {
            self.editor.draft.now.sketch.name = name;
            self.editor.draft.commit();
            self.rebuild();
        } else if let Some(Exhibit { ground, recipe, .. }) = &mut self.exhibit {
            if let Some(Recipe::Drawn(sketch)) = recipe {
                sketch.name.clone_from(&name);
            }
            ground.track = thrown(ground.track.renamed(&name))?.into();
        }
        Ok(())
    }

    pub fn edit(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Edit")] edit: JsValue,
    ) -> Result<(), JsError> {
        let edit: Edit = serde_wasm_bindgen::from_value(edit)?;
        let reframes = matches!(edit, Edit::New | Edit::Length(_) | Edit::Undo | Edit::Redo);
        let before = self.bounds();
        self.change(|editor, shot| editor.apply(edit, 1.0 / shot.scale).err())
            .map_or(Ok(()), |cause| Err(JsError::new(&cause)))?;
        let (after, size) = (self.bounds(), before.size().length());
        if reframes && after.min.distance(before.min) + after.max.distance(before.max) > size / 4.0 {
            self.fit();
        }
        Ok(())
    }

    /// Supplies the picture that the draft has under this key.
    #[wasm_bindgen(js_name = loadPicture)]
    pub fn load_picture(&mut self, key: String, picture: ImageBitmap) {
        self.picture = Some((key, picture));
    }

    /// Lays the loaded picture over what the preview shows now, or takes the draft's picture away.
    #[wasm_bindgen(js_name = tracePicture)]
    pub fn trace_picture(&mut self, traces: bool) {
        let (shot, room) = (self.shot(), self.room());
        let tracing = self.picture.as_ref().filter(|_| traces).map(|(key, it)| {
            let height = room.y.min(room.x * f64::from(it.height()) / f64::from(it.width())) / shot.scale;
            Tracing { key: key.clone(), centre: shot.centre, height }
        });
        self.change(|editor, _| {
            editor.draft.now.picture = tracing;
            editor.draft.commit();
        });
    }

    #[wasm_bindgen(js_name = pictureKeys)]
    pub fn picture_keys(&self) -> Vec<String> {
        self.editor.draft.picture_keys().into_iter().collect()
    }

    #[wasm_bindgen(js_name = noteKept)]
    pub fn note_kept(&mut self, id: &str) {
        self.editor.draft.note_kept(id);
    }

    #[wasm_bindgen(js_name = storedDraft, unchecked_return_type = "object")]
    pub fn stored_draft(&self) -> JsValue {
        to_js(&self.editor.draft.stored())
    }

    #[wasm_bindgen(js_name = restoreDraft)]
    pub fn restore_draft(&mut self, stored: JsValue) -> Result<(), JsError> {
        self.editor = Editor::of(thrown(Draft::restore(serde_wasm_bindgen::from_value(stored)?))?);
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "WorkshopPanel")]
    pub fn panel(&self) -> JsValue {
        let editor = self.editing.then_some(&self.editor);
        to_js(&WorkshopPanel::of(self.exhibit.as_ref(), self.failure.as_ref(), editor))
    }

    /// Finds the racing line of the track on show, for the car of a venue file if that has grip, or else for the
    /// usual one with grip. It takes a while, so the preview does not wait for it.
    #[wasm_bindgen(js_name = findLine, unchecked_return_type = "LinePanel | undefined")]
    pub fn find_line(&mut self, car: &str) -> Result<JsValue, JsError> {
        let car = thrown(CarModel::from_json(car).and_then(|car| car.switched_to("grip")))?;
        match &self.exhibit {
            Some(exhibit) => _ = IdealLap::follow(&mut self.ideal, &exhibit.ground.track, car),
            None => self.ideal = None,
        }
        Ok(to_js(&self.ideal.as_ref().map(|ideal| LinePanel::of(ideal.line(), &car))))
    }

    pub fn json(&self) -> String {
        self.exhibit.as_ref().map(|it| it.ground.track.to_json(it.recipe.as_ref())).unwrap_or_default()
    }

    pub fn csv(&self) -> String {
        self.exhibit.as_ref().map(|it| it.ground.track.to_tumftm_csv()).unwrap_or_default()
    }

    pub fn fit(&mut self) {
        self.shot = None;
    }

    pub fn pan(&mut self, dx: f64, dy: f64) {
        self.shot = Some(self.shot().panned(Vec2::new(dx, dy)));
    }

    pub fn zoom(&mut self, factor: f64, x: f64, y: f64) {
        let (shot, offset) = (self.shot(), Vec2::new(x, y) - self.surface.size / 2.0);
        self.shot = Some(shot.zoomed((shot.scale * factor).clamp(SCALES.0, SCALES.1), offset));
    }

    pub fn tap(&mut self, x: f64, y: f64) {
        let at = self.place(x, y);
        self.change(|editor, _| editor.tap(at));
    }

    pub fn grab(&mut self, x: f64, y: f64) -> bool {
        let at = self.place(x, y);
        self.change(|editor, shot| editor.grab(at, 1.0 / shot.scale))
    }

    pub fn drag(&mut self, x: f64, y: f64) {
        let to = self.place(x, y);
        self.change(|editor, _| editor.drag(to));
    }

    pub fn release(&mut self, keep: bool) {
        self.change(|editor, shot| if keep { editor.release(1.0 / shot.scale) } else { editor.cancel() });
    }

    /// `rem` is the page's type size in pixels.
    pub fn draw(&mut self, rem: f64) {
        self.surface.fit();
        self.rem = rem;
        if self.surface.is_hidden() {
            return;
        }
        let preview = Preview { surface: &self.surface, shot: self.shot(), rem };
        let picture = self.shown_picture();
        preview.grass();
        picture.into_iter().for_each(|(picture, place)| preview.picture(picture, place));
        if let Some(exhibit) = &self.exhibit {
            preview.road(exhibit, picture.is_some());
            self.ideal.iter().for_each(|ideal| ideal.art().draw(&self.surface, preview.shot, Vec2::ZERO));
            preview.direction(exhibit);
            preview.problems(exhibit);
        }
        if self.editing {
            preview.handles(&self.editor, self.exhibit.as_ref().map(|it| &*it.ground.track));
        }
        preview.scale_bar();
    }

    fn show_recipe(&mut self, recipe: Result<Recipe, String>) -> Result<(), JsError> {
        self.show_nothing();
        let recipe = thrown(recipe)?;
        let track = thrown(recipe.track())?;
        self.exhibit(Some(recipe), track);
        Ok(())
    }

    fn exhibit(&mut self, recipe: Option<Recipe>, track: Track) {
        let findings = track.survey().findings();
        self.exhibit = Some(Exhibit { ground: Ground::new(track.into()), recipe, findings });
    }

    /// The view holds still from the first change on, or it would slide under the pointer.
    fn change<T: Default>(&mut self, change: impl FnOnce(&mut Editor, Shot) -> T) -> T {
        if !self.editing {
            return T::default();
        }
        let (before, shot) = (self.editor.sketch().clone(), self.shot());
        let outcome = change(&mut self.editor, *self.shot.insert(shot));
        if *self.editor.sketch() != before {
            self.rebuild();
        }
        outcome
    }

    fn rebuild(&mut self) {
        let sketch = self.editor.sketch().clone();
        (self.exhibit, self.failure) = (None, None);
        match sketch.track() {
            Ok(track) => self.exhibit(Some(Recipe::Drawn(sketch)), track),
            Err(cause) => self.failure = Some(cause).filter(|_| sketch.points.len() >= 3),
        }
    }

    /// With its centre and its height.
    fn shown_picture(&self) -> Option<(&ImageBitmap, (Vec2, f64))> {
        let ((key, picture), tracing) = self.picture.as_ref().zip(self.editor.draft.now.picture.as_ref())?;
        (self.editing && *key == tracing.key).then_some((picture, (tracing.centre, tracing.height)))
    }

    fn bounds(&self) -> Bounds {
        let road = self
            .exhibit
            .iter()
            .flat_map(|it| [it.ground.bounds.min, it.ground.bounds.max].map(|at| at + it.ground.origin));
        let picture = self.shown_picture();
        let picture = picture.into_iter().flat_map(|(it, (centre, height))| {
            let half = Vec2::new(f64::from(it.width()) / f64::from(it.height()), 1.0) * height / 2.0;
            [centre - half, centre + half]
        });
        let points =
            self.editor.sketch().points.iter().copied().filter(|_| self.editing && self.failure.is_some());
        let corners: Vec<Vec2> = road.chain(picture).chain(points).collect();
        if corners.is_empty() {
            Bounds::around([Vec2::ZERO], EMPTY_REACH_M)
        } else {
            Bounds::around(corners, 1.0)
        }
    }

    /// The pixels that the tools and the hint leave free.
    fn room(&self) -> Vec2 {
        self.surface.size - Vec2::new(3.0, 6.0) * self.rem
    }

    fn shot(&self) -> Shot {
        self.shot.unwrap_or_else(|| Shot::fitting(self.bounds(), self.room()))
    }

    fn place(&self, x: f64, y: f64) -> Vec2 {
        self.shot().to_screen(self.surface.size).inverse().transform_point2(Vec2::new(x, y))
    }
}
