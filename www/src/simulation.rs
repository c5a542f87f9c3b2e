//! A worker's game as its script reaches it: for the page's own bots, and the records that the browser keeps.

use botyard_core::lesson::LessonHost;
use botyard_core::link::{ConnId, Inbound};
use wasm_bindgen::prelude::*;

use crate::worker::run;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(
        typescript_type = r#"(bot: number, kind: "newest" | "reliable" | "close", text: string) => void"#
    )]
    pub type ToBot;
}

/// Its methods act only while the page hosts without a bridge.
#[wasm_bindgen]
pub struct Simulation(Box<dyn Fn(Inbound)>);

impl Simulation {
    pub fn start<H: LessonHost + 'static>(
        link_url: Option<String>,
        lesson: JsValue,
        to_bot: ToBot,
    ) -> Result<Self, JsError> {
        let lesson = serde_wasm_bindgen::from_value(lesson)?;
        Ok(Self(run::<H>(link_url, lesson, to_bot.unchecked_into())))
    }
}

#[wasm_bindgen]
impl Simulation {
    /// Bots count from 1.
    pub fn open(&self, bot: u32) {
        self.0(Inbound::local_bot_opened(ConnId(bot.into())));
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
