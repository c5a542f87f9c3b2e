//! Whether the page is light, for a projector. The page's styles have the rest of each theme.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

thread_local!(static LIGHT: Cell<bool> = const { Cell::new(false) });

/// A colour for the dark theme, and one for the light.
#[derive(Clone, Copy)]
pub struct Themed(pub &'static str, pub &'static str);

pub const TEXT: Themed = Themed("#f0f3f6", "#14181f");
pub const MUTED: Themed = Themed("#a3afbd", "#4a5563");

impl Themed {
    pub fn get(self) -> &'static str {
        if LIGHT.get() { self.1 } else { self.0 }
    }
}

#[wasm_bindgen(js_name = setLightTheme)]
pub fn set_light_theme(light: bool) {
    LIGHT.set(light);
}
