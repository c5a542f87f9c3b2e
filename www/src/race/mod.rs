//! The race as the page shows it, and as its scripts reach it.

mod director;
mod panels;
mod plots;
mod scene;
mod workshop;

use botyard_core::link::{self, ConnId};
use botyard_core::math::Vec2;
use botyard_core::race::CarId;
use botyard_core::race::car::Controls;
use botyard_core::race::feed::{CarFrame, Command, Feed, Frame, Stage};
use botyard_core::race::venue::{DriverKind, Entry};
use botyard_core::race::wheel::WheelInput;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::director::{CameraMode, Director};
use self::panels::{RaceNews, RacePanels, SetupForm, records_csv};
use self::plots::Plots;
use self::scene::Scene;
use crate::playhead::Playhead;
use crate::{send_command, to_js};

#[wasm_bindgen]
pub struct RaceView {
    send: Function,
    page: Option<ConnId>,
    stage: Option<Stage>,
    board: Vec<Entry>,
    playhead: Playhead<Frame>,
    director: Director,
    scene: Scene,
    plots: Plots,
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
        let (page, stage, board, playhead, director) = Default::default();
        let (scene, plots) = (Scene::new(ground, cars, minimap), Plots::new(plots));
        Self { send, page, stage, board, playhead, director, scene, plots }
    }

    #[wasm_bindgen(js_name = setPage)]
    pub fn set_page(&mut self, page: f64) {
        self.page = Some(ConnId(page as u64));
    }

    /// Takes one message from the worker, and returns what the panels should do about it.
    #[wasm_bindgen(unchecked_return_type = "RaceNews | undefined")]
    pub fn receive(&mut self, bytes: &[u8], now_ms: f64) -> Result<JsValue, JsError> {
        let feed: Feed = link::decode(bytes).map_err(|cause| JsError::new(&cause))?;
        let news = RaceNews::of(&feed);
        match feed {
            Feed::Stage(stage) => {
                if self.stage.as_ref().is_none_or(|old| old.setup.track != stage.setup.track) {
                    self.scene.set_track(stage.setup.track.clone());
                    self.playhead = Playhead::default();
                    self.director.cut();
                }
                self.stage = Some(stage);
            }
            Feed::Frame(frame) => {
                self.director.cast(&frame, self.own_car(&frame).map(|car| car.you.car_id));
                self.plots.record(&frame);
                let tick = frame.tick;
                self.playhead.push(frame, tick, now_ms);
            }
            Feed::Board(board) => self.board = board,
            _ => {}
        }
        Ok(to_js(&news))
    }

    /// `rem` is the page's type size in pixels.
    pub fn draw(&mut self, now_ms: f64, rem: f64) {
        self.playhead.advance(now_ms);
        let (Some(stage), Some(frames)) = (&self.stage, self.playhead.between()) else { return };
        self.scene.draw(frames, &stage.setup.sensors, &mut self.director, rem, now_ms);
        self.plots.draw(self.director.chosen, stage.setup.track.half_width(), rem);
    }

    #[wasm_bindgen(unchecked_return_type = "RacePanels | undefined")]
    pub fn panels(&self) -> JsValue {
        let shown = self.stage.as_ref().zip(self.playhead.newest());
        to_js(&shown.map(|(stage, frame)| RacePanels::of(stage, frame, &self.director, self.own_car(frame))))
    }

    /// The record board as a spreadsheet's file.
    #[wasm_bindgen(js_name = recordsCsv)]
    pub fn records_csv(&self) -> String {
        records_csv(self.stage.as_ref().map_or("", |stage| stage.setup.track.name()), &self.board)
    }

    #[wasm_bindgen(js_name = setCamera)]
    pub fn set_camera(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "CameraMode")] mode: JsValue,
    ) -> Result<(), JsError> {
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
        let (Some(stage), Some(frame)) = (&self.stage, self.playhead.newest()) else { return Ok(None) };
        let form: SetupForm = serde_wasm_bindgen::from_value(form)?;
        let setup = form.setup(stage).map_err(|cause| JsError::new(&cause))?;
        let warning = panels::closing_warning(&stage.setup, &setup, frame).filter(|_| !warned);
        if warning.is_none() && setup != stage.setup {
            self.command(Command::ChangeSetup(setup));
        }
        Ok(warning)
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
        self.command(Command::TurnWheel(WheelInput {
            controls: Controls { throttle, brake, steer },
            assist,
        }));
    }

    pub fn rescue(&self) {
        self.command(Command::Rescue);
    }

    fn command(&self, command: Command) {
        send_command(&self.send, &command);
    }

    fn own_car<'a>(&self, frame: &'a Frame) -> Option<&'a CarFrame> {
        let page = self.page?;
        frame.cars.iter().find(|car| car.driver == DriverKind::Person { page })
    }
}

/// The summary of the golden race, which must equal the native build's.
#[wasm_bindgen(js_name = goldenRace)]
pub fn golden_race() -> JsValue {
    to_js(&botyard_core::race::golden::run())
}
