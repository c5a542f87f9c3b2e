//! A deck as the page's scripts reach it, which is the same for every game.

use std::cell::RefCell;
use std::rc::Rc;

use botyard_core::link::ConnId;
use botyard_core::replay::Player;
use botyard_core::replay::file::{self, Label};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::Deck;
use super::orders::Order;
use crate::surface::Surface;
use crate::to_js;

/// A game's view and its debugger share one.
pub type Shared<G> = Rc<RefCell<Deck<G>>>;

/// wasm-bindgen exports no generic type.
enum AnyDeck {
    Race(Shared<botyard_core::race::venue::RacePlayback>),
    Tag(Shared<botyard_core::tag::venue::TagPlayback>),
}

macro_rules! with {
    ($debugger:expr, |$deck:ident| $work:expr) => {
        match &$debugger.0 {
            AnyDeck::Race(shared) => {
                let $deck = &mut *shared.borrow_mut();
                $work
            }
            AnyDeck::Tag(shared) => {
                let $deck = &mut *shared.borrow_mut();
                $work
            }
        }
    };
}

#[wasm_bindgen]
pub struct Debugger(AnyDeck);

impl Debugger {
    pub fn of_race(deck: &Shared<botyard_core::race::venue::RacePlayback>) -> Self {
        Self(AnyDeck::Race(deck.clone()))
    }

    pub fn of_tag(deck: &Shared<botyard_core::tag::venue::TagPlayback>) -> Self {
        Self(AnyDeck::Tag(deck.clone()))
    }
}

#[wasm_bindgen]
impl Debugger {
    #[wasm_bindgen(js_name = setPage)]
    pub fn set_page(&self, page: f64, may_control: bool) {
        with!(self, |deck| (deck.page, deck.may_control) = (Some(ConnId(page as u64)), may_control));
    }

    /// Forgets the game on show, since the next feed is of another.
    pub fn reset(&self) {
        with!(self, |deck| deck.reset());
    }

    /// Returns why it was refused, if it was.
    pub fn order(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Order")] order: JsValue,
    ) -> Result<Option<String>, JsError> {
        let order: Order = serde_wasm_bindgen::from_value(order)?;
        Ok(with!(self, |deck| deck.obey(order)).err())
    }

    #[wasm_bindgen(js_name = timePanel, unchecked_return_type = "TimePanel")]
    pub fn time_panel(&self) -> JsValue {
        to_js(&with!(self, |deck| deck.time_panel()))
    }

    #[wasm_bindgen(js_name = wirePanel, unchecked_return_type = "WirePanel")]
    pub fn wire_panel(&self) -> JsValue {
        to_js(&with!(self, |deck| deck.wire_panel()))
    }

    #[wasm_bindgen(unchecked_return_type = "FeedLine[]")]
    pub fn lines(&self) -> JsValue {
        to_js(&with!(self, |deck| deck.lines()))
    }

    #[wasm_bindgen(js_name = drawMarks)]
    pub fn draw_marks(&self, canvas: HtmlCanvasElement, rem: f64) {
        with!(self, |deck| deck.draw_marks(&Surface::fitted(canvas), rem));
    }

    #[wasm_bindgen(js_name = markAt, unchecked_return_type = "FeedLine | undefined")]
    pub fn mark_at(&self, canvas: HtmlCanvasElement, x: f64, rem: f64) -> JsValue {
        to_js(&with!(self, |deck| deck.mark_at(&Surface::fitted(canvas), x, rem)))
    }

    /// The names and values that the chosen player's bot plots.
    #[wasm_bindgen(unchecked_return_type = "[string, string][]")]
    pub fn plotted(&self) -> JsValue {
        to_js(&with!(self, |deck| deck.plotted()))
    }

    #[wasm_bindgen(js_name = drawPlot)]
    pub fn draw_plot(&self, canvas: HtmlCanvasElement, name: &str, rem: f64) {
        with!(self, |deck| deck.draw_plot(&Surface::fitted(canvas), name, rem));
    }

    /// Throws a clause about "it", the file.
    #[wasm_bindgen(js_name = openReplay)]
    pub fn open_replay(&self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        with!(self, |deck| deck.open(name, bytes)).map_err(|cause| JsError::new(&cause))
    }

    /// The race or match on show as a file, if the timeline has its start.
    #[wasm_bindgen(js_name = saveReplay)]
    pub fn save_replay(&self) -> Option<Vec<u8>> {
        with!(self, |deck| deck.tape()?.save(deck.tick()))
    }

    #[wasm_bindgen(js_name = telemetryCsv)]
    pub fn telemetry_csv(&self, player: Player) -> Option<String> {
        with!(self, |deck| Some(deck.tape()?.telemetry_csv(player)))
    }
}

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

/// The bytes that hold a replay's label, and the most that a replay has.
#[wasm_bindgen(js_name = replayLimits)]
pub fn replay_limits() -> Vec<usize> {
    vec![file::LABEL_BYTES, file::MAX_BYTES]
}
