//! The names of earlier releases, which keep working.
#![allow(deprecated)]

use botyard_core::replay::Timeline;

use crate::debugger::{Debuggable, Debugger, History};

impl<G: Debuggable> Debugger<G> {
    #[deprecated = "use `timeline`"]
    pub fn tape(&self) -> Option<&Timeline<G>> {
        self.timeline()
    }

    #[deprecated = "use `history`"]
    pub fn trail(&self) -> &History<G> {
        self.history()
    }
}

#[deprecated = "use `debugger`"]
pub mod deck {
    pub use crate::debugger::{
        Debuggable as Game, FeedLine, Mark, Reading, Shared, Shown, Step, draw_layers as draw_easel,
    };

    #[deprecated = "use `debugger::Debugger`"]
    pub type Deck<G> = crate::debugger::Debugger<G>;

    #[deprecated = "use `debugger::Moment`"]
    pub type Cue = crate::debugger::Moment;

    #[deprecated = "use `debugger::History`"]
    pub type Trail<G> = crate::debugger::History<G>;
}
