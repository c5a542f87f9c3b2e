//! The race as the page shows it, and as its scripts reach it.

mod action_camera;
mod camera_control;
mod ideal;
mod incident;
mod laps;
mod panels;
mod picture;
mod plots;
mod workshop;

use std::cell::RefCell;
use std::rc::Rc;

use botyard_core::link::{self, ConnId};
use botyard_core::math::Vec2;
use botyard_core::race::car::Controls;
use botyard_core::race::feed::{CarFrame, Command, Feed, Frame, Results, VenueSetup};
use botyard_core::race::settings::Setup;
use botyard_core::race::venue::{DriverKind, Entry, Lab, RacePlayback};
use botyard_core::race::wheel::WheelInput;
use botyard_core::race::{CarId, host};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::camera_control::{CameraControl, CameraMode};
use self::ideal::IdealLap;
use self::incident::Incident;
use self::laps::Laps;
use self::panels::{RaceNews, RacePanels, RecordsPanel, ResultsCard, SetupForm, Warning};
use self::picture::{Overlay, Picture};
use self::plots::Plots;
use botyard_web::debugger::{Debugger, Shared, Shown};
use botyard_web::playhead::Playhead;
use botyard_web::simulation::{Simulation, ToBot};
use botyard_web::surface::Surface;
use botyard_web::to_js;

/// Racing on the page's main thread: it takes the host's feed, draws it, and fills the panels.
#[wasm_bindgen]
pub struct RaceView {
    debugger: Shared<RacePlayback>,
    /// Of the live venue.
    live_setup: Option<VenueSetup>,
    board: Vec<Entry>,
    /// Of another track or car than the live one, with its name.
    other_board: (String, Vec<Entry>),
    /// Of the live venue's last race.
    results: Option<Results>,
    camera_control: CameraControl,
    picture: Picture,
    plots: Plots,
    laps: Laps,
    incident: Incident,
    ideal: Option<IdealLap>,
    /// Until the visitor says, the racing line shows for a car with grip.
    shows_line: Option<bool>,
}

#[wasm_bindgen]
impl RaceView {
    /// `plots` are for speed, pedals, steering, offset, tyre use and g-g. `send` takes commands to the worker.
    #[wasm_bindgen(constructor)]
    pub fn new(
        ground: HtmlCanvasElement,
        cars: HtmlCanvasElement,
        minimap: HtmlCanvasElement,
        plots: Vec<HtmlCanvasElement>,
        #[wasm_bindgen(unchecked_param_type = "(command: Uint8Array) => void")] send: Function,
    ) -> Self {
        let (live_setup, board, other_board, results, camera_control, laps, incident) = Default::default();
        let (picture, plots) = (Picture::new(ground, cars, minimap), Plots::new(plots));
        Self {
            debugger: Rc::new(RefCell::new(Debugger::new(send))),
            live_setup,
            board,
            other_board,
            results,
            camera_control,
            picture,
            plots,
            laps,
            incident,
            ideal: None,
            shows_line: None,
        }
    }

    #[wasm_bindgen(js_name = debuggerHandle)]
    pub fn debugger_handle(&self) -> DebuggerHandle {
        DebuggerHandle(self.debugger.clone())
    }

    /// The next feed is of another game, so its setup is no change of this one's.
    #[wasm_bindgen(js_name = forgetSetup)]
    pub fn forget_setup(&mut self) {
        self.live_setup = None;
    }

    /// Takes one message from the worker, and returns what the panels should do about it.
    #[wasm_bindgen(unchecked_return_type = "RaceNews | undefined")]
    pub fn receive(&mut self, bytes: &[u8], now_ms: f64) -> Result<JsValue, JsError> {
        let feed: Feed = link::decode(bytes).map_err(|cause| JsError::new(&cause))?;
        let (mut news, debugger) = (RaceNews::of(&feed), &mut *self.debugger.borrow_mut());
        match feed {
            Feed::Stage(live_setup) => {
                let (old, new) = (self.live_setup.as_ref().map(|old| &old.setup), &live_setup.setup);
                let new_track = old.is_none_or(|old| old.track != new.track);
                if new_track {
                    debugger.playhead = Playhead::default();
                }
                let closed_bots = old.is_some_and(|old| old.closes_bots(new).is_some());
                news = Some(RaceNews::Setup { new_track, closed_bots });
                (self.live_setup, self.results) = (Some(live_setup), None);
            }
            Feed::Frame(frame) => {
                let tick = frame.tick;
                debugger.playhead.push(frame, tick, now_ms);
            }
            Feed::Board(board) => self.board = board,
            Feed::BoardOf(track, board) => self.other_board = (track, board),
            Feed::Results(results) => self.results = Some(results),
            Feed::Console(feed) => debugger.receive(feed).map_err(|cause| JsError::new(&cause))?,
            _ => {}
        }
        Ok(to_js(&news))
    }

    /// `rem` is the page's type size in pixels.
    pub fn draw(&mut self, now_ms: f64, rem: f64) {
        self.debugger.borrow_mut().advance(now_ms);
        self.direct();
        let debugger = &*self.debugger.borrow();
        let (Some(setup), Some(frames)) = (shown_setup(debugger, &self.live_setup), debugger.frames()) else {
            return;
        };
        if self.picture.set_track(&setup.track) {
            self.camera_control.cut();
        }
        let (chosen, (from, to, share)) = (self.camera_control.chosen, frames);
        let seats = debugger.state().into_iter().flat_map(|venue| venue.seats());
        let shows = |car| {
            debugger.drawings == Shown::All || (debugger.drawings == Shown::Chosen && Some(car) == chosen)
        };
        let behind = (1.0 - share) * to.tick.saturating_sub(from.tick) as f64;
        let overlay = Overlay {
            line: self
                .ideal
                .as_ref()
                .filter(|_| self.shows_line.unwrap_or(!setup.car.is_kinematic()))
                .map(IdealLap::art),
            skids: setup.car.grip_car().map(|_| debugger.history()),
            drawings: seats.filter(|seat| shows(seat.car)).map(|seat| (seat.layers(), seat.livery)).collect(),
            laps: [0, 1].map(|slot| self.laps.trace(slot, &setup.track).filter(|_| self.laps.open)),
            ghost: chosen.and_then(|car| self.laps.ghost(&setup.track, to.car(car)?, behind)),
            explanation: self.incident.explanation_at(Some(to.tick)),
        };
        self.picture.draw(frames, setup, &overlay, &mut self.camera_control, rem, now_ms);
        self.plots.draw(
            debugger.history(),
            chosen,
            (setup.track.half_width(), to.conditions.car(setup.car)),
            rem,
        );
    }

    #[wasm_bindgen(unchecked_return_type = "RacePanels | undefined")]
    pub fn panels(&mut self) -> JsValue {
        self.direct();
        let debugger = &*self.debugger.borrow();
        let (Some(setup), Some(frame)) = (shown_setup(debugger, &self.live_setup), debugger.newest_frame())
        else {
            return JsValue::UNDEFINED;
        };
        if let Some(sources) = debugger.timeline().zip(self.ideal.as_ref()) {
            self.laps.refresh(sources, setup, frame.tick, self.camera_control.chosen);
        }
        let live = self
            .live_setup
            .as_ref()
            .filter(|_| debugger.is_live())
            .map(|live_setup| (live_setup, debugger.pace));
        let mut panels = RacePanels::of(setup, live, frame, &self.camera_control, own_car(debugger, frame));
        panels.connected = debugger.playhead.newest().map_or(0, panels::connected);
        panels.guests = debugger.playhead.newest().map_or(0, panels::guests);
        let results =
            if debugger.is_live() { self.results.clone() } else { debugger.state().and_then(Results::of) };
        panels.results = results.as_ref().map(ResultsCard::of);
        panels.ghost = self.laps.gap(&setup.track, self.camera_control.chosen.and_then(|car| frame.car(car)));
        panels.shows_line = self.shows_line.unwrap_or(panels.has_grip);
        panels.incident = self.incident.card();
        to_js(&panels)
    }

    /// Of the track on show. If that is not the live one, `ask` sends for its records, which come as news.
    #[wasm_bindgen(unchecked_return_type = "RecordsPanel | undefined")]
    pub fn records(&self, ask: bool) -> JsValue {
        let debugger = &*self.debugger.borrow();
        to_js(&shown_setup(debugger, &self.live_setup).map(|setup| {
            let board = setup.board();
            if self.live_setup.as_ref().is_some_and(|live| live.setup.board() == board) {
                return RecordsPanel::of(setup, &self.board);
            } else if ask {
                debugger.send(&link::encode(&Command::ShowBoard(board.clone())));
            }
            RecordsPanel::of(setup, if self.other_board.0 == board { &self.other_board.1 } else { &[] })
        }))
    }

    #[wasm_bindgen(js_name = showLine)]
    pub fn show_line(&mut self, shows: bool) {
        self.shows_line = Some(shows);
        self.picture.redraw_ground();
    }

    /// The live venue's car, as a venue file has it.
    #[wasm_bindgen(js_name = liveCar)]
    pub fn live_car(&self) -> String {
        self.live_setup.as_ref().map(|live| live.setup.car).unwrap_or_default().to_json().to_string()
    }

    #[wasm_bindgen(js_name = setCamera)]
    pub fn set_camera(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "CameraMode")] mode: JsValue,
    ) -> Result<(), JsError> {
        self.incident.dismiss();
        self.camera_control.set_mode(serde_wasm_bindgen::from_value::<CameraMode>(mode)?);
        Ok(())
    }

    pub fn pan(&mut self, dx: f64, dy: f64) {
        self.camera_control.pan(Vec2::new(dx, dy));
    }

    /// Zooms about a point of the canvas.
    pub fn zoom(&mut self, factor: f64, x: f64, y: f64) {
        self.camera_control.zoom(factor, Vec2::new(x, y) - self.picture.size() / 2.0);
    }

    pub fn choose(&mut self, car: CarId) {
        self.camera_control.choose(car);
    }

    /// Chooses the car at a point of the canvas, if there is one.
    pub fn tap(&mut self, x: f64, y: f64) {
        self.picture.car_at(Vec2::new(x, y)).into_iter().for_each(|car| self.choose(car));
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
        let debugger = &*self.debugger.borrow();
        to_js(&shown_setup(debugger, &self.live_setup).map(|setup| {
            let s = self.camera_control.chosen.and_then(|car| Some(debugger.newest_frame()?.car(car)?.you.s));
            self.laps.draw_charts(
                &Vec::from_iter(canvases.into_iter().map(Surface::fitted)),
                &setup.track,
                s,
                rem,
            );
            self.laps.panel(debugger.timeline(), &setup.track)
        }))
    }

    /// For the chosen car, on the branch if there is one.
    #[wasm_bindgen(js_name = setLab)]
    pub fn set_lab(&mut self, delay_ms: u32, jitter_ms: u32, drop_percent: u32) {
        let (lab, Some(car)) = (Lab { delay_ms, jitter_ms, drop_percent }, self.camera_control.chosen) else {
            return;
        };
        self.camera_control.picked = true;
        let debugger = &mut *self.debugger.borrow_mut();
        if debugger.in_branch(false, |branch| branch.venue.set_lab(car, lab)).is_none() {
            debugger.send(&link::encode(&Command::SetLab(car, lab)));
        }
    }

    #[wasm_bindgen(js_name = setupForm, unchecked_return_type = "[SetupForm, SetupChoices] | undefined")]
    pub fn setup_form(&self) -> JsValue {
        to_js(&self.live_setup.as_ref().map(SetupForm::of))
    }

    /// Applies a form, or throws what is wrong with it. If that would close bots or end a race, it returns a warning
    /// and changes nothing, unless `warned`.
    #[wasm_bindgen(js_name = changeSetup, unchecked_return_type = "Warning | undefined")]
    pub fn change_setup(
        &self,
        #[wasm_bindgen(unchecked_param_type = "SetupForm")] form: JsValue,
        warned: bool,
    ) -> Result<JsValue, JsError> {
        let Some(live_setup) = &self.live_setup else { return Ok(JsValue::UNDEFINED) };
        let form: SetupForm = serde_wasm_bindgen::from_value(form)?;
        let setup = form.setup(live_setup).map_err(|cause| JsError::new(&cause))?;
        let warn = |frame| Warning::of(&live_setup.setup, &setup, frame);
        let warning = self.debugger.borrow().playhead.newest().and_then(warn).filter(|_| !warned);
        if warning.is_none() && setup != live_setup.setup {
            self.command(Command::ChangeSetup(setup));
        } else if warning.is_none() {
            self.debugger.borrow_mut().go_live();
        }
        Ok(to_js(&warning))
    }

    /// The setup of a lesson that gives the live race again, for bots with these names.
    pub fn describe(&self, bots: Vec<String>) -> Option<String> {
        Some(host::describe(
            &self.live_setup.as_ref()?.setup,
            self.debugger.borrow().playhead.newest()?,
            &bots,
        ))
    }

    #[wasm_bindgen(js_name = startRace)]
    pub fn start_race(&self) {
        self.command(Command::StartRace);
    }

    #[wasm_bindgen(js_name = setDriving)]
    pub fn set_driving(&self, driving: bool) {
        self.command(if driving { Command::TakeWheel } else { Command::LeaveWheel });
    }

    /// Takes back the car that this page had, under this id, before a reload.
    #[wasm_bindgen(js_name = resumeDriving)]
    pub fn resume_driving(&self, page: f64) {
        self.command(Command::ResumeWheel(ConnId(page as u64)));
    }

    /// Whether this page has a car in the live venue, whatever is on show.
    #[wasm_bindgen(js_name = hasLiveCar)]
    pub fn has_live_car(&self) -> Option<bool> {
        let debugger = &*self.debugger.borrow();
        Some(own_car(debugger, debugger.playhead.newest()?).is_some())
    }

    #[wasm_bindgen(js_name = turnWheel)]
    pub fn turn_wheel(&self, throttle: f64, brake: f64, steer: f64, assist: bool) {
        let (controls, debugger) = (Controls { throttle, brake, steer }, &mut *self.debugger.borrow_mut());
        let (input, Some(page)) = (WheelInput { controls, assist }, debugger.page) else { return };
        let touched = controls != Controls::default();
        // A car of this page in the live game coasts while the page drives a branch.
        let live = debugger.in_branch(touched, |branch| branch.venue.turn_wheel(page, input)).is_none();
        debugger.send(&link::encode(&Command::TurnWheel(if live { input } else { WheelInput::default() })));
    }

    /// Returns why a branch refused.
    pub fn rescue(&self) -> Option<String> {
        let debugger = &mut *self.debugger.borrow_mut();
        let page = debugger.page?;
        let outcome = debugger.in_branch(false, |branch| branch.venue.rescue(page));
        if outcome.is_none() {
            debugger.send(&link::encode(&Command::Rescue));
        }
        outcome?.err()
    }

    /// A change to the live venue takes the page back to it.
    fn command(&self, command: Command) {
        let debugger = &mut *self.debugger.borrow_mut();
        debugger.go_live();
        debugger.send(&link::encode(&command));
    }

    fn direct(&mut self) {
        let debugger = &mut *self.debugger.borrow_mut();
        if let Some(frame) = debugger.newest_frame() {
            self.camera_control.bots(frame, own_car(debugger, frame).map(|car| car.you.car_id));
        }
        self.incident.follow(debugger, &mut self.camera_control);
        debugger.focus = self.camera_control.chosen;
        if shown_setup(debugger, &self.live_setup)
            .is_some_and(|it| IdealLap::follow(&mut self.ideal, &it.track, it.car))
        {
            self.picture.redraw_ground();
        }
    }
}

fn shown_setup<'a>(
    debugger: &'a Debugger<RacePlayback>,
    live_setup: &'a Option<VenueSetup>,
) -> Option<&'a Setup> {
    if debugger.is_live() {
        Some(&live_setup.as_ref()?.setup)
    } else {
        Some(&debugger.state()?.settings().setup)
    }
}

fn own_car<'a>(debugger: &Debugger<RacePlayback>, frame: &'a Frame) -> Option<&'a CarFrame> {
    let page = debugger.page?;
    frame.cars.iter().find(|car| car.driver == DriverKind::Person { page })
}

/// The summary of the golden race, which must equal the native build's.
#[wasm_bindgen(js_name = goldenRace)]
pub fn golden_race() -> JsValue {
    to_js(&botyard_core::race::golden::run())
}

/// The same, with grip.
#[wasm_bindgen(js_name = goldenRaceWithGrip)]
pub fn golden_race_with_grip() -> JsValue {
    to_js(&botyard_core::race::golden::run_with_grip())
}

botyard_web::export_debugger!(RacePlayback);

/// Starts the game in a worker. A fault in the lesson reaches the page as a refusal. `to_bot` must not call back.
#[wasm_bindgen]
pub fn simulate(link_url: Option<String>, lesson: JsValue, to_bot: ToBot) -> Result<Simulation, JsError> {
    Simulation::start::<botyard_core::race::host::Host>(link_url, lesson, to_bot)
}
