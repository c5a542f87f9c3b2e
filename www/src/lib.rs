//! What the games' wasm files share. In a worker each hosts its game; on the main thread it draws it and fills its panels.

pub mod camera;
pub mod chart;
pub mod debugger;
mod deprecated;
pub mod labels;
pub mod livery;
pub mod playhead;
pub mod simulation;
pub mod surface;
pub mod theme;
mod worker;
mod worker_clock;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[allow(deprecated)]
pub use self::deprecated::deck;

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

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("panels hold plain data")
}
