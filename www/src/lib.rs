//! The page's wasm. In a worker it hosts a game; on the main thread it draws one and fills its panels.

mod camera;
mod chart;
mod deck;
mod labels;
mod livery;
mod playhead;
mod race;
mod simulation;
mod surface;
mod tag;
mod theme;
mod worker;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: js_sys::Error);
}

/// A bare trap says only "unreachable", so the page's error handler gets the panic's own words first.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        report_error(js_sys::Error::new(&panic.to_string()));
    }));
}

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("panels hold plain data")
}
