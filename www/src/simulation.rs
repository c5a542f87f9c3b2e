//! A worker's game as its script reaches it: for the page's own bots, and the records that the browser keeps.

use botyard_core::link::{ConnId, Inbound};
use botyard_core::{race, tag};
use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::worker::run;

/// Its methods act only while the page hosts without a bridge.
#[wasm_bindgen]
pub struct Simulation(Box<dyn Fn(Inbound)>);

#[wasm_bindgen]
impl Simulation {
    /// Throws what is wrong with the scene. `to_bot` must not call back.
    #[wasm_bindgen(constructor)]
    pub fn new(
        game: &str,
        #[wasm_bindgen(unchecked_param_type = "string | undefined")] link_url: Option<String>,
        scene: JsValue,
        #[wasm_bindgen(
            unchecked_param_type = r#"(bot: number, kind: "newest" | "reliable" | "close", text: string) => void"#
        )]
        to_bot: Function,
    ) -> Result<Self, JsError> {
        let scene = serde_wasm_bindgen::from_value(scene)?;
        let inlet = match game {
            "race" => run::<race::host::Host>(link_url, scene, to_bot),
            "tag" => run::<tag::host::Host>(link_url, scene, to_bot),
            _ => Err(format!("there is no game called {game}")),
        };
        inlet.map(Self).map_err(|cause| JsError::new(&cause))
    }

    /// Bots count from 1.
    pub fn open(&self, bot: u32) {
        self.0(Inbound::BotOpened { conn: ConnId(bot.into()), token: format!("{bot:032}"), room: None });
    }

    pub fn hear(&self, bot: u32, text: String) {
        self.0(Inbound::Text { conn: ConnId(bot.into()), text });
    }

    pub fn close(&self, bot: u32) {
        self.0(Inbound::Closed { conn: ConnId(bot.into()) });
    }

    #[wasm_bindgen(js_name = loadRecords)]
    pub fn load_records(&self, records: JsValue) -> Result<(), JsError> {
        self.0(Inbound::Records(serde_wasm_bindgen::from_value(records)?));
        Ok(())
    }
}
