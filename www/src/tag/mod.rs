//! Laser tag as the page shows it, and as its scripts reach it.

mod field;
mod grid;
mod panels;
mod robots;

use std::sync::Arc;

use botyard_core::link::{self, ConnId};
use botyard_core::math::Vec2;
use botyard_core::tag::feed::{Command, Feed, Frame};
use botyard_core::tag::sensors::Scanner;
use botyard_core::tag::venue::{RoomNumber, Steering};
use botyard_core::tag::{Arena, ROBOTS, RobotId, TEAM_SIZE, Team, team_of};
use js_sys::Function;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::field::Field;
use self::panels::{TagNews, TagPanels};
use crate::playhead::Playhead;
use crate::surface::Surface;
use crate::{send_command, to_js};

/// Whose knowledge the picture shows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase")]
pub enum Lens {
    #[default]
    Everything,
    Team(#[tsify(type = "number")] Team),
    Robot(#[tsify(type = "number")] RobotId),
}

#[wasm_bindgen]
pub struct TagView {
    send: Function,
    page: Option<ConnId>,
    surface: Surface,
    stage: Option<(Arc<Arena>, Field)>,
    playhead: Playhead<Frame>,
    heard_at_ms: f64,
    scanner: Scanner,
    lens: Lens,
    /// The robot that this page steers.
    own: Option<RobotId>,
    /// On the field.
    pointer: Option<Vec2>,
}

#[wasm_bindgen]
impl TagView {
    /// `send` takes commands to the worker.
    #[wasm_bindgen(constructor)]
    pub fn new(
        canvas: HtmlCanvasElement,
        #[wasm_bindgen(unchecked_param_type = "(command: Uint8Array) => void")] send: Function,
    ) -> Self {
        let (page, stage, playhead, heard_at_ms, scanner, lens, own, pointer) = Default::default();
        Self {
            send,
            page,
            surface: Surface::new(canvas),
            stage,
            playhead,
            heard_at_ms,
            scanner,
            lens,
            own,
            pointer,
        }
    }

    #[wasm_bindgen(js_name = setPage)]
    pub fn set_page(&mut self, page: f64) {
        self.page = Some(ConnId(page as u64));
    }

    /// Takes one message from the worker, and returns what the panels should do about it.
    #[wasm_bindgen(unchecked_return_type = "TagNews | undefined")]
    pub fn receive(&mut self, bytes: &[u8], now_ms: f64) -> Result<JsValue, JsError> {
        let feed: Feed = link::decode(bytes).map_err(|cause| JsError::new(&cause))?;
        let news = TagNews::of(&feed);
        match feed {
            Feed::Stage(arena) => {
                self.stage = Some((arena.clone(), Field::new(&arena.map)));
                (self.playhead, self.scanner) = Default::default();
            }
            Feed::Frame(frame) => {
                let own =
                    frame.steered.iter().find(|(page, _)| Some(*page) == self.page).map(|&(_, robot)| robot);
                if own != std::mem::replace(&mut self.own, own) {
                    // A player gets no more than the team knows.
                    self.lens = own.map_or(Lens::Everything, |robot| Lens::Team(team_of(robot)));
                }
                let beat = frame.beat;
                self.playhead.push(*frame, beat, now_ms);
                self.heard_at_ms = now_ms;
            }
            _ => {}
        }
        Ok(to_js(&news))
    }

    /// `rem` is the page's type size in pixels.
    pub fn draw(&mut self, now_ms: f64, rem: f64) {
        self.playhead.advance(now_ms);
        self.surface.fit();
        let (Some((arena, field)), Some(frames)) = (&self.stage, self.playhead.between()) else { return };
        let (surface, round) = (&self.surface, &frames.1.round);
        let mut sensors = |team| self.scanner.read(arena, round, team, 0);
        surface.clear();
        match self.lens {
            _ if surface.is_hidden() => {}
            Lens::Robot(id) => grid::draw(surface, &sensors(team_of(id)).robots[id % TEAM_SIZE], rem),
            Lens::Team(team) => field.draw(surface, arena, frames, Some(&sensors(team)), self.own, rem),
            Lens::Everything => field.draw(surface, arena, frames, None, self.own, rem),
        }
    }

    #[wasm_bindgen(unchecked_return_type = "TagPanels | undefined")]
    pub fn panels(&self, now_ms: f64) -> JsValue {
        let (shown, silent_ms) = (self.stage.as_ref().zip(self.playhead.newest()), now_ms - self.heard_at_ms);
        to_js(&shown.map(|((arena, _), frame)| TagPanels::of(arena, frame, self.lens, self.own, silent_ms)))
    }

    #[wasm_bindgen(js_name = setLens)]
    pub fn set_lens(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Lens")] lens: JsValue,
    ) -> Result<(), JsError> {
        self.lens = serde_wasm_bindgen::from_value(lens)?;
        Ok(())
    }

    pub fn watch(&self, room: RoomNumber) {
        send_command(&self.send, &Command::Watch(room));
    }

    #[wasm_bindgen(js_name = seatHouse)]
    pub fn seat_house(&self) {
        send_command(&self.send, &Command::SeatHouse);
    }

    /// Takes the house robot whose grid is on show, or else the first that is alive and free.
    #[wasm_bindgen(js_name = setSteering)]
    pub fn set_steering(&self, steering: bool) {
        let Some(frame) = self.playhead.newest().filter(|_| steering) else {
            return send_command(&self.send, &Command::Release);
        };
        let fitness = |&id: &RobotId| {
            let free = frame.room.house[team_of(id)] && frame.steered.iter().all(|&(_, robot)| robot != id);
            (
                free,
                self.lens == Lens::Robot(id),
                frame.round.robots[id].alive(),
                self.lens == Lens::Team(team_of(id)),
            )
        };
        let robot = (0..ROBOTS).rev().max_by_key(fitness).unwrap_or_default();
        send_command(&self.send, &Command::Take(robot));
    }

    /// Notes the pointer's place on the canvas.
    pub fn point(&mut self, x: f64, y: f64, rem: f64) {
        let (at, screen) = (Vec2::new(x, y), self.surface.size);
        self.pointer = match (self.lens, self.playhead.newest()) {
            (Lens::Robot(id), Some(frame)) => {
                Some(grid::to_world(at, screen, frame.round.robots[id].cell(), rem))
            }
            _ => Some(field::to_screen(screen, rem).inverse().transform_point2(at)),
        };
    }

    pub fn steer(&self, drive: f64, turn: f64, shoot: bool, deploy: bool) {
        if self.own.is_some() {
            send_command(
                &self.send,
                &Command::Steer(Steering { drive, turn, pointer: self.pointer, shoot, deploy }),
            );
        }
    }
}

/// The summary of the golden match, which must equal the native build's.
#[wasm_bindgen(js_name = goldenMatch)]
pub fn golden_match() -> JsValue {
    to_js(&botyard_core::tag::golden::run())
}
