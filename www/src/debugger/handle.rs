//! A debugger as the page's scripts reach it, which is the same for every game.

use std::cell::RefCell;
use std::rc::Rc;

use botyard_core::replay::file::{self, Label};
use wasm_bindgen::prelude::*;

use super::Debugger;
use crate::to_js;

/// A game's view and its debugger share one.
pub type Shared<G> = Rc<RefCell<Debugger<G>>>;

/// Defines a game's `DebuggerHandle`, since wasm-bindgen exports no generic type.
#[macro_export]
macro_rules! export_debugger {
    ($game:ty) => {
        #[wasm_bindgen(js_name = Debugger)]
        pub struct DebuggerHandle($crate::debugger::Shared<$game>);

        #[wasm_bindgen(js_class = Debugger)]
        impl DebuggerHandle {
            #[wasm_bindgen(js_name = setPage)]
            pub fn set_page(&self, page: f64, may_control: bool) {
                let debugger = &mut *self.0.borrow_mut();
                (debugger.page, debugger.may_control) =
                    (Some(botyard_core::link::ConnId(page as u64)), may_control);
            }

            /// Forgets the game on show, since the next feed is of another.
            pub fn reset(&self) {
                self.0.borrow_mut().reset();
            }

            /// Returns why it was refused, if it was.
            pub fn act(
                &self,
                #[wasm_bindgen(unchecked_param_type = "DebuggerAction")] action: JsValue,
            ) -> Result<Option<String>, JsError> {
                let action = serde_wasm_bindgen::from_value(action)?;
                Ok(self.0.borrow_mut().obey(action).err())
            }

            #[wasm_bindgen(js_name = timePanel, unchecked_return_type = "TimePanel")]
            pub fn time_panel(&self) -> JsValue {
                $crate::to_js(&self.0.borrow().time_panel())
            }

            #[wasm_bindgen(js_name = wirePanel, unchecked_return_type = "WirePanel")]
            pub fn wire_panel(&self) -> JsValue {
                $crate::to_js(&self.0.borrow().wire_panel())
            }

            #[wasm_bindgen(unchecked_return_type = "FeedLine[]")]
            pub fn lines(&self) -> JsValue {
                $crate::to_js(&self.0.borrow().lines())
            }

            #[wasm_bindgen(js_name = drawMarks)]
            pub fn draw_marks(&self, canvas: web_sys::HtmlCanvasElement, rem: f64) {
                self.0.borrow().draw_marks(&$crate::surface::Surface::fitted(canvas), rem);
            }

            #[wasm_bindgen(js_name = markAt, unchecked_return_type = "FeedLine | undefined")]
            pub fn mark_at(&self, canvas: web_sys::HtmlCanvasElement, x: f64, rem: f64) -> JsValue {
                $crate::to_js(&self.0.borrow().mark_at(&$crate::surface::Surface::fitted(canvas), x, rem))
            }

            /// The names and values that the chosen player's bot plots.
            #[wasm_bindgen(unchecked_return_type = "[string, string][]")]
            pub fn plotted(&self) -> JsValue {
                $crate::to_js(&self.0.borrow().plotted())
            }

            #[wasm_bindgen(js_name = drawPlot)]
            pub fn draw_plot(&self, canvas: web_sys::HtmlCanvasElement, name: &str, rem: f64) {
                self.0.borrow().draw_plot(&$crate::surface::Surface::fitted(canvas), name, rem);
            }

            /// Throws a clause about "it", the file.
            #[wasm_bindgen(js_name = openReplay)]
            pub fn open_replay(&self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
                self.0.borrow_mut().open(name, bytes).map_err(|cause| JsError::new(&cause))
            }

            /// The race or match on show as a file, if the timeline has its start.
            #[wasm_bindgen(js_name = saveReplay)]
            pub fn save_replay(&self) -> Option<Vec<u8>> {
                let debugger = self.0.borrow();
                debugger.timeline()?.save(debugger.tick())
            }

            #[wasm_bindgen(js_name = telemetryCsv)]
            pub fn telemetry_csv(&self, player: botyard_core::replay::Player) -> Option<String> {
                Some(self.0.borrow().timeline()?.telemetry_csv(player))
            }

            #[wasm_bindgen(js_name = sourceOfMissingStart)]
            pub fn source_of_missing_start(&self) -> Option<u32> {
                self.0.borrow().source_of_missing_start()
            }

            #[wasm_bindgen(js_name = telemetryFile, unchecked_return_type = "TelemetryFile | undefined")]
            pub fn telemetry_file(
                &self,
                player: botyard_core::replay::Player,
                recording: Option<Vec<u8>>,
            ) -> JsValue {
                $crate::to_js(&self.0.borrow().telemetry_file(player, recording.as_deref()))
            }
        }
    };
}

/// What the list of replays says about one file.
#[derive(serde::Serialize, tsify::Tsify)]
pub struct ReplayLabel {
    game: String,
    place: String,
    players: String,
    /// A name for its file.
    stem: String,
}

/// Reads the start of a file, or throws a clause about "it".
#[wasm_bindgen(js_name = replayLabel, unchecked_return_type = "ReplayLabel")]
pub fn replay_label(start: &[u8]) -> Result<JsValue, JsError> {
    let label = Label::read(start).map_err(|cause| JsError::new(&cause))?;
    Ok(to_js(&ReplayLabel {
        stem: label.file_stem(),
        game: label.game,
        place: label.place,
        players: label.players,
    }))
}

#[wasm_bindgen(js_name = isReplay)]
pub fn is_replay(start: &[u8]) -> bool {
    file::is_replay(start)
}

#[wasm_bindgen(js_name = isFinishedReplay)]
pub fn is_finished_replay(end: &[u8]) -> bool {
    file::is_finished(end)
}

/// The bytes that hold a replay's label, the most that a replay has, and the bytes that hold its end.
#[wasm_bindgen(js_name = replayLimits)]
pub fn replay_limits() -> Vec<usize> {
    vec![file::LABEL_BYTES, file::MAX_BYTES, file::END_BYTES]
}
