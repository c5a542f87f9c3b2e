//! The race as the page shows it, and as its scripts reach it.

mod action;
mod director;
mod incident;
mod laps;
mod panels;
mod plots;
mod scene;
mod workshop;

use std::cell::RefCell;
use std::rc::Rc;

use botyard_core::link;
use botyard_core::math::Vec2;
use botyard_core::race::car::Controls;
use botyard_core::race::feed::{CarFrame, Command, Feed, Frame, Stage};
use botyard_core::race::settings::Setup;
use botyard_core::race::venue::{DriverKind, Entry, Lab, RacePlayback};
use botyard_core::race::wheel::WheelInput;
use botyard_core::race::{CarId, host};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::director::{CameraMode, Director};
use self::incident::Incident;
use self::laps::Laps;
use self::panels::{RaceNews, RacePanels, SetupForm, records_csv};
use self::plots::Plots;
use self::scene::{Overlay, Scene};
use botyard_web::deck::{Deck, Shared, Shown};
use botyard_web::playhead::Playhead;
use botyard_web::simulation::{Simulation, ToBot};
use botyard_web::surface::Surface;
use botyard_web::to_js;

#[wasm_bindgen]
pub struct RaceView {
    deck: Shared<RacePlayback>,
    /// Of the live venue.
    stage: Option<Stage>,
    board: Vec<Entry>,
    director: Director,
    scene: Scene,
    plots: Plots,
    laps: Laps,
    incident: Incident,
}

#[wasm_bindgen]
impl RaceView {
    /// `plots` are for speed, pedals, steering and offset. `send` takes commands to the worker.
    #[wasm_bindgen(constructor)]
    pub fn new(
        ground: HtmlCanvasElement,
        cars: HtmlCanvasElement,
        minimap: HtmlCanvasElement,
        plots: Vec<HtmlCanvasElement>,
        #[wasm_bindgen(unchecked_param_type = "(command: Uint8Array) => void")] send: Function,
    ) -> Self {
        let (stage, board, director, laps, incident) = Default::default();
        let (scene, plots) = (Scene::new(ground, cars, minimap), Plots::new(plots));
        Self {
            deck: Rc::new(RefCell::new(Deck::new(send))),
            stage,
            board,
            director,
            scene,
            plots,
            laps,
            incident,
        }
    }

    pub fn deck(&self) -> Debugger {
        Debugger(self.deck.clone())
    }

    /// Takes one message from the worker, and returns what the panels should do about it.
    #[wasm_bindgen(unchecked_return_type = "RaceNews | undefined")]
    pub fn receive(&mut self, bytes: &[u8], now_ms: f64) -> Result<JsValue, JsError> {
        let feed: Feed = link::decode(bytes).map_err(|cause| JsError::new(&cause))?;
        let (news, deck) = (RaceNews::of(&feed), &mut *self.deck.borrow_mut());
        match feed {
            Feed::Stage(stage) => {
                if self.stage.as_ref().is_none_or(|old| old.setup.track != stage.setup.track) {
                    deck.playhead = Playhead::default();
                }
                self.stage = Some(stage);
            }
            Feed::Frame(frame) => {
                let tick = frame.tick;
                deck.playhead.push(frame, tick, now_ms);
            }
            Feed::Board(board) => self.board = board,
            Feed::Console(feed) => deck.receive(feed).map_err(|cause| JsError::new(&cause))?,
            _ => {}
        }
        Ok(to_js(&news))
    }

    /// `rem` is the page's type size in pixels.
    pub fn draw(&mut self, now_ms: f64, rem: f64) {
        self.deck.borrow_mut().advance(now_ms);
        self.direct();
        let deck = &*self.deck.borrow();
        let (Some(setup), Some(frames)) = (shown_setup(deck, &self.stage), deck.frames()) else { return };
        if self.scene.set_track(&setup.track) {
            self.director.cut();
        }
        let (chosen, (from, to, share)) = (self.director.chosen, frames);
        let seats = deck.state().into_iter().flat_map(|venue| venue.seats());
        let shows =
            |car| deck.drawings == Shown::All || (deck.drawings == Shown::Chosen && Some(car) == chosen);
        let behind = (1.0 - share) * to.tick.saturating_sub(from.tick) as f64;
        let overlay = Overlay {
            easels: seats.filter(|seat| shows(seat.car)).map(|seat| (&seat.easel, seat.livery)).collect(),
            laps: [0, 1].map(|slot| self.laps.trace(slot, &setup.track).filter(|_| self.laps.open)),
            ghost: chosen.and_then(|car| self.laps.ghost(&setup.track, to.car(car)?, behind)),
            explanation: self.incident.explanation_at(Some(to.tick)),
        };
        self.scene.draw(frames, &setup.sensors, &overlay, &mut self.director, rem, now_ms);
        self.plots.draw(deck.trail(), chosen, setup.track.half_width(), rem);
    }

    #[wasm_bindgen(unchecked_return_type = "RacePanels | undefined")]
    pub fn panels(&mut self) -> JsValue {
        self.direct();
        let deck = &*self.deck.borrow();
        let (Some(setup), Some(frame)) = (shown_setup(deck, &self.stage), deck.newest_frame()) else {
            return JsValue::UNDEFINED;
        };
        deck.tape().into_iter().for_each(|tape| self.laps.refresh(tape, frame.tick, self.director.chosen));
        let live = self.stage.as_ref().filter(|_| deck.is_live()).map(|stage| (stage, deck.pace));
        let mut panels = RacePanels::of(setup, live, frame, &self.director, own_car(deck, frame));
        panels.connected = deck.playhead.newest().map_or(0, panels::connected);
        panels.ghost = self.laps.gap(&setup.track, self.director.chosen.and_then(|car| frame.car(car)));
        panels.incident = self.incident.card();
        to_js(&panels)
    }

    /// The record board as a spreadsheet's file.
    #[wasm_bindgen(js_name = recordsCsv)]
    pub fn records_csv(&self) -> String {
        records_csv(&self.live_track(), &self.board)
    }

    #[wasm_bindgen(js_name = liveTrack)]
    pub fn live_track(&self) -> String {
        self.stage.as_ref().map_or("", |stage| stage.setup.track.name()).into()
    }

    #[wasm_bindgen(js_name = setCamera)]
    pub fn set_camera(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "CameraMode")] mode: JsValue,
    ) -> Result<(), JsError> {
        self.incident.dismiss();
        self.director.set_mode(serde_wasm_bindgen::from_value::<CameraMode>(mode)?);
        Ok(())
    }

    pub fn pan(&mut self, dx: f64, dy: f64) {
        self.director.pan(Vec2::new(dx, dy));
    }

    /// Zooms about a point of the canvas.
    pub fn zoom(&mut self, factor: f64, x: f64, y: f64) {
        self.director.zoom(factor, Vec2::new(x, y) - self.scene.size() / 2.0);
    }

    pub fn choose(&mut self, car: CarId) {
        self.director.choose(car);
    }

    /// Chooses the car at a point of the canvas, if there is one.
    pub fn tap(&mut self, x: f64, y: f64) {
        self.scene.car_at(Vec2::new(x, y)).into_iter().for_each(|car| self.choose(car));
    }

    #[wasm_bindgen(js_name = dismissIncident)]
    pub fn dismiss_incident(&mut self) {
        self.incident.dismiss();
    }

    #[wasm_bindgen(js_name = showLaps)]
    pub fn show_laps(&mut self, ghost: bool, comparison: bool) {
        (self.laps.shows_ghost, self.laps.open) = (ghost, comparison);
    }

    /// Slot 0 is the ghost's.
    #[wasm_bindgen(js_name = pickLap)]
    pub fn pick_lap(&mut self, slot: usize, key: String) {
        self.laps.pick(slot, key);
    }

    /// Draws the comparison of speed, offset and time, and returns the rest of its panel.
    #[wasm_bindgen(js_name = compareLaps, unchecked_return_type = "LapsPanel | undefined")]
    pub fn compare_laps(&self, canvases: Vec<HtmlCanvasElement>, rem: f64) -> JsValue {
        let deck = &*self.deck.borrow();
        to_js(&shown_setup(deck, &self.stage).map(|setup| {
            let s = self.director.chosen.and_then(|car| Some(deck.newest_frame()?.car(car)?.you.s));
            self.laps.draw_charts(
                &Vec::from_iter(canvases.into_iter().map(Surface::fitted)),
                &setup.track,
                s,
                rem,
            );
            self.laps.panel(deck.tape(), &setup.track)
        }))
    }

    /// For the chosen car, on the branch if there is one.
    #[wasm_bindgen(js_name = setLab)]
    pub fn set_lab(&mut self, delay_ms: u32, jitter_ms: u32, drop_percent: u32) {
        let (lab, Some(car)) = (Lab { delay_ms, jitter_ms, drop_percent }, self.director.chosen) else {
            return;
        };
        self.director.picked = true;
        let deck = &mut *self.deck.borrow_mut();
        if deck.in_branch(false, |branch| branch.venue.set_lab(car, lab)).is_none() {
            deck.send(&link::encode(&Command::SetLab(car, lab)));
        }
    }

    #[wasm_bindgen(js_name = setupForm, unchecked_return_type = "[SetupForm, SetupChoices] | undefined")]
    pub fn setup_form(&self) -> JsValue {
        to_js(&self.stage.as_ref().map(SetupForm::of))
    }

    /// Applies a form, or throws what is wrong with it. If that would close bots, it returns a warning
    /// and changes nothing, unless `warned`.
    #[wasm_bindgen(js_name = changeSetup)]
    pub fn change_setup(
        &self,
        #[wasm_bindgen(unchecked_param_type = "SetupForm")] form: JsValue,
        warned: bool,
    ) -> Result<Option<String>, JsError> {
        let Some(stage) = &self.stage else { return Ok(None) };
        let form: SetupForm = serde_wasm_bindgen::from_value(form)?;
        let setup = form.setup(stage).map_err(|cause| JsError::new(&cause))?;
        let warn = |frame| panels::closing_warning(&stage.setup, &setup, frame);
        let warning = self.deck.borrow().playhead.newest().and_then(warn).filter(|_| !warned);
        if warning.is_none() && setup != stage.setup {
            self.command(Command::ChangeSetup(setup));
        }
        Ok(warning)
    }

    /// The setup of a lesson that gives the live race again, for bots with these names.
    pub fn describe(&self, cast: Vec<String>) -> Option<String> {
        Some(host::describe(&self.stage.as_ref()?.setup, self.deck.borrow().playhead.newest()?, &cast))
    }

    #[wasm_bindgen(js_name = startRace)]
    pub fn start_race(&self) {
        self.command(Command::StartRace);
    }

    #[wasm_bindgen(js_name = setDriving)]
    pub fn set_driving(&self, driving: bool) {
        self.command(if driving { Command::TakeWheel } else { Command::LeaveWheel });
    }

    #[wasm_bindgen(js_name = turnWheel)]
    pub fn turn_wheel(&self, throttle: f64, brake: f64, steer: f64, assist: bool) {
        let (controls, deck) = (Controls { throttle, brake, steer }, &mut *self.deck.borrow_mut());
        let (input, Some(page)) = (WheelInput { controls, assist }, deck.page) else { return };
        let touched = controls != Controls::default();
        // A car of this page in the live game coasts while the page drives a branch.
        let live = deck.in_branch(touched, |branch| branch.venue.turn_wheel(page, input)).is_none();
        deck.send(&link::encode(&Command::TurnWheel(if live { input } else { WheelInput::default() })));
    }

    /// Returns why a branch refused.
    pub fn rescue(&self) -> Option<String> {
        let deck = &mut *self.deck.borrow_mut();
        let page = deck.page?;
        let outcome = deck.in_branch(false, |branch| branch.venue.rescue(page));
        if outcome.is_none() {
            deck.send(&link::encode(&Command::Rescue));
        }
        outcome?.err()
    }

    /// A change to the live venue takes the page back to it.
    fn command(&self, command: Command) {
        let deck = &mut *self.deck.borrow_mut();
        deck.go_live();
        deck.send(&link::encode(&command));
    }

    fn direct(&mut self) {
        let deck = &mut *self.deck.borrow_mut();
        if let Some(frame) = deck.newest_frame() {
            self.director.cast(frame, own_car(deck, frame).map(|car| car.you.car_id));
        }
        self.incident.follow(deck, &mut self.director);
        deck.focus = self.director.chosen;
    }
}

fn shown_setup<'a>(deck: &'a Deck<RacePlayback>, stage: &'a Option<Stage>) -> Option<&'a Setup> {
    if deck.is_live() { Some(&stage.as_ref()?.setup) } else { Some(&deck.state()?.settings().setup) }
}

fn own_car<'a>(deck: &Deck<RacePlayback>, frame: &'a Frame) -> Option<&'a CarFrame> {
    let page = deck.page?;
    frame.cars.iter().find(|car| car.driver == DriverKind::Person { page })
}

/// The summary of the golden race, which must equal the native build's.
#[wasm_bindgen(js_name = goldenRace)]
pub fn golden_race() -> JsValue {
    to_js(&botyard_core::race::golden::run())
}

botyard_web::export_debugger!(RacePlayback);

/// Starts the game in a worker. Throws what is wrong with the scene. `to_bot` must not call back.
#[wasm_bindgen]
pub fn simulate(link_url: Option<String>, scene: JsValue, to_bot: ToBot) -> Result<Simulation, JsError> {
    Simulation::start::<botyard_core::race::host::Host>(link_url, scene, to_bot)
}
