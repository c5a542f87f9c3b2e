//! What the workshop's side panel shows.

use botyard_core::race::line::RacingLine;
use botyard_core::race::model::CarModel;
use botyard_core::race::track::MAX_NAME_CHARS;
use botyard_core::race::track::random::Difficulty;
use botyard_core::race::track::shape::HALF_WIDTH_M;
use serde::Serialize;
use tsify::Tsify;

use super::Exhibit;
use super::editor::{Editor, Tool};

const MAX_LISTED: usize = 50;

/// The whole side panel.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WorkshopPanel {
    track: Option<ShownTrack>,
    /// Why the draft gives no track, where that is news.
    failure: Option<String>,
    editor: Option<EditorPanel>,
    max_name_chars: usize,
    difficulties: Vec<&'static str>,
}

/// The facts and problems of the track in the preview.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ShownTrack {
    fingerprint: String,
    name: String,
    file_stem: String,
    length: f64,
    has_obstacles: bool,
    facts: Vec<String>,
    problems: Vec<String>,
    /// For a link.
    code: Option<String>,
}

/// The state of the editor's controls.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EditorPanel {
    name: String,
    tool: Tool,
    hint: &'static str,
    width: f64,
    widths: [f64; 2],
    can_undo: bool,
    can_redo: bool,
    has_selection: bool,
    /// The length and the angle of the one that is selected.
    barrier: Option<[f64; 2]>,
    /// The key of the picture to trace.
    picture: Option<String>,
    kept_as: Option<String>,
}

/// What the racing line says about the track.
#[derive(Serialize, Tsify)]
pub struct LinePanel {
    title: String,
    facts: Vec<String>,
    /// At the two ends of the colours' scale.
    speeds: [String; 2],
}

impl LinePanel {
    pub fn of(line: &RacingLine, car: &CarModel) -> Self {
        let fastest = line.points().iter().map(|point| point.speed).fold(0.0, f64::max);
        let speeds = [line.slowest().speed, fastest].map(|speed| format!("{speed:.0} m/s"));
        Self { title: format!("Racing line, {}", car.describe()), facts: line.findings(), speeds }
    }
}

impl WorkshopPanel {
    pub fn of(exhibit: Option<&Exhibit>, failure: Option<&String>, editor: Option<&Editor>) -> Self {
        Self {
            track: exhibit.map(ShownTrack::of),
            failure: failure.map(|cause| format!("This is no track yet: {cause}.")),
            editor: editor.map(EditorPanel::of),
            max_name_chars: MAX_NAME_CHARS / 2,
            difficulties: Difficulty::ALL.map(Difficulty::name).into(),
        }
    }
}

impl ShownTrack {
    fn of(Exhibit { ground, recipe, findings }: &Exhibit) -> Self {
        let texts = |problem: bool| {
            findings
                .iter()
                .filter(|it| it.is_problem() == problem)
                .take(MAX_LISTED)
                .map(|it| it.text.clone())
                .collect()
        };
        Self {
            fingerprint: ground.track.fingerprint(),
            name: ground.track.name().into(),
            file_stem: ground.track.file_stem(),
            length: ground.track.length().round(),
            has_obstacles: !ground.track.obstacles().is_empty(),
            facts: texts(false),
            problems: texts(true),
            code: recipe.as_ref().map(|recipe| recipe.code()),
        }
    }
}

impl EditorPanel {
    fn of(editor: &Editor) -> Self {
        Self {
            name: editor.sketch().name.clone(),
            tool: editor.tool,
            hint: editor.hint(),
            width: 2.0 * editor.sketch().half_width,
            widths: [2.0 * HALF_WIDTH_M.start(), 2.0 * HALF_WIDTH_M.end()],
            can_undo: editor.draft.step_by(-1).is_some(),
            can_redo: editor.draft.step_by(1).is_some(),
            has_selection: editor.selected.is_some(),
            barrier: editor.selected_barrier(),
            picture: editor.draft.now.picture.as_ref().map(|picture| picture.key.clone()),
            kept_as: editor.draft.now.kept_as.clone(),
        }
    }
}
