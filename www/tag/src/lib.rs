//! Laser tag as the page shows it, and as its scripts reach it.

mod arena;
mod framing;
mod grid;
mod panels;
mod robots;
mod shots;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use botyard_core::link;
use botyard_core::math::Vec2;
use botyard_core::replay::file::Replay;
use botyard_core::replay::{Playback, Timeline};
use botyard_core::tag::feed::{Command, Feed};
use botyard_core::tag::house::Level;
use botyard_core::tag::sensors::Scanner;
use botyard_core::tag::venue::{RoomNumber, Steering, TagPlayback, Topic, Wait};
use botyard_core::tag::{Arena, ROBOTS, RobotId, TEAM_SIZE, Team, robots_of, team_of};
use js_sys::Function;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::arena::ArenaPicture;
use self::framing::Framing;
use self::panels::{LiveRoom, TagNews, TagPanels};
use self::shots::ShotLog;
use botyard_web::debugger::{Debugger, Shared, Shown, draw_layers};
use botyard_web::playhead::Playhead;
use botyard_web::simulation::{Simulation, ToBot};
use botyard_web::surface::Surface;
use botyard_web::to_js;

const MAX_WATCHED: usize = 3;

/// Whose knowledge the picture shows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase")]
pub enum Viewpoint {
    #[default]
    Everything,
    Team(#[tsify(type = "number")] Team),
    Robot(#[tsify(type = "number")] RobotId),
}

/// Laser tag on the page's main thread: it takes the host's feed, draws it, and fills the panels.
#[wasm_bindgen]
pub struct TagView {
    debugger: Shared<TagPlayback>,
    surface: Surface,
    /// The one on show.
    shown_arena: Option<(Arc<Arena>, ArenaPicture)>,
    /// The live room's wait in hand, by its frame's `beat`.
    beat: Option<u64>,
    /// How long that wait has lasted, and when this was counted.
    silence_ms: (f64, f64),
    /// The timelines of the matches that this page watched last, oldest first.
    watched: Vec<Timeline<TagPlayback>>,
    scanner: Scanner,
    shots: ShotLog,
    viewpoint: Viewpoint,
    framing: Framing,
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
        let (shown_arena, silence_ms, scanner, viewpoint, framing, own, pointer) = Default::default();
        let (beat, watched) = Default::default();
        let (debugger, surface) = (Rc::new(RefCell::new(Debugger::new(send))), Surface::new(canvas));
        Self {
            debugger,
            surface,
            shown_arena,
            beat,
            silence_ms,
            watched,
            scanner,
            shots: ShotLog::default(),
            viewpoint,
            framing,
            own,
            pointer,
        }
    }

    #[wasm_bindgen(js_name = debuggerHandle)]
    pub fn debugger_handle(&self) -> DebuggerHandle {
        DebuggerHandle(self.debugger.clone())
    }

    /// Takes one message from the worker, and returns what the panels should do about it.
    #[wasm_bindgen(unchecked_return_type = "TagNews | undefined")]
    pub fn receive(&mut self, bytes: &[u8], now_ms: f64) -> Result<JsValue, JsError> {
        let feed: Feed = link::decode(bytes).map_err(|cause| JsError::new(&cause))?;
        let news = TagNews::of(&feed);
        self.count_silence(now_ms);
        let debugger = &mut *self.debugger.borrow_mut();
        match feed {
            Feed::Stage => {
                (debugger.playhead, self.beat) = (Playhead::default(), None);
                let is_over = |it: &Timeline<TagPlayback>| it.head().room().ending().is_some();
                self.watched.extend(debugger.take_timeline().filter(is_over));
                self.watched.drain(..self.watched.len().saturating_sub(MAX_WATCHED));
            }
            Feed::Line(line) if line.topic == Topic::Fault => debugger.add_remark(line),
            Feed::Waited { beat, ms } => (self.beat, self.silence_ms.0) = (Some(beat), ms),
            Feed::Frame(frame) => {
                let beat = frame.beat;
                debugger.playhead.push(*frame, beat, now_ms);
                if self.beat.replace(beat) != Some(beat) {
                    self.silence_ms.0 = 0.0;
                }
            }
            Feed::Console(feed) => debugger.receive(feed).map_err(|cause| JsError::new(&cause))?,
            _ => {}
        }
        Ok(to_js(&news))
    }

    /// `rem` is the page's type size in pixels.
    pub fn draw(&mut self, now_ms: f64, rem: f64) {
        self.debugger.borrow_mut().advance(now_ms);
        self.direct();
        self.surface.fit();
        let debugger = &*self.debugger.borrow();
        let (Some((arena, picture)), Some(frames)) = (&self.shown_arena, debugger.frames()) else { return };
        let (surface, round) = (&self.surface, &frames.1.round);
        // A picture that moves would spoil a person's aim, and give away what a team does not know.
        self.framing.aim(
            Some(round).filter(|_| self.viewpoint == Viewpoint::Everything && self.own.is_none()),
            now_ms,
        );
        let to_screen = self.framing.to_screen(surface.size, rem);
        let mut sensors = |team| self.scanner.read(arena, round, team, 0);
        surface.clear();
        match self.viewpoint {
            _ if surface.is_hidden() => return,
            Viewpoint::Robot(id) => {
                return grid::draw(surface, &sensors(team_of(id)).robots[id % TEAM_SIZE], rem);
            }
            Viewpoint::Team(team) => {
                picture.draw(surface, arena, frames, Some(&sensors(team)), self.own, to_screen)
            }
            Viewpoint::Everything => picture.draw(surface, arena, frames, None, self.own, to_screen),
        }
        for team in 0..2 {
            let chosen = debugger.focus.is_some_and(|robot| team_of(robot as RobotId) == team);
            let shown = debugger.drawings != Shown::None && chosen
                || debugger.drawings == Shown::All && self.viewpoint == Viewpoint::Everything;
            if let Some(layers) = debugger.state().and_then(|room| room.layers(team)).filter(|_| shown) {
                draw_layers(surface, to_screen, layers, robots::paint(team), rem);
            }
        }
    }

    #[wasm_bindgen(unchecked_return_type = "TagPanels | undefined")]
    pub fn panels(&mut self, now_ms: f64) -> JsValue {
        self.direct();
        self.count_silence(now_ms);
        let debugger = self.debugger.borrow();
        let (shown, silent_ms) = (
            self.shown_arena.as_ref().zip(debugger.newest_frame()),
            debugger.is_live().then_some(self.silence_ms.0),
        );
        to_js(&shown.map(|((arena, _), frame)| {
            let mut panels = TagPanels::of(arena, frame, self.viewpoint, self.own, silent_ms);
            let first_tick = debugger.timeline().filter(|it| it.head().tick() > 0).map(Timeline::first_tick);
            let is_over = debugger.is_live() && frame.wait == Wait::Ended;
            panels.card.iter_mut().for_each(|card| card.offers_replay = is_over && first_tick == Some(0));
            panels.live = debugger.playhead.newest().map(|live| LiveRoom {
                number: live.room.number,
                steered: live.steered.iter().find(|(page, _)| Some(*page) == debugger.page).map(|it| it.1),
                out: (0..ROBOTS)
                    .filter(|&id| live.wait != Wait::Orders && !live.round.robots[id].alive())
                    .collect(),
                needs_replay: is_over && first_tick > Some(0),
            });
            panels
        }))
    }

    /// What each shot up to the moment on show hit, or why it missed. A branch has those from before it began.
    #[wasm_bindgen(unchecked_return_type = "ShotsPanel | undefined")]
    pub fn shots(&mut self) -> JsValue {
        self.direct();
        let debugger = self.debugger.borrow();
        to_js(&debugger.timeline().map(|timeline| {
            self.shots.follow(timeline, debugger.tick());
            self.shots.panel(debugger.tick(), self.viewpoint, debugger.is_branch())
        }))
    }

    /// For the matches that have not begun.
    pub fn choose(&self, objective: &str, house: &str) -> Result<(), JsError> {
        let choice = objective.parse().and_then(|objective| Ok(Command::Choose(objective, house.parse()?)));
        self.command(&choice.map_err(|cause| JsError::new(&cause))?);
        Ok(())
    }

    /// Gives the timeline of a match that is over its start, from its replay `file` or else from this page's memory.
    #[wasm_bindgen(js_name = completeTimeline)]
    pub fn complete_timeline(&mut self, room: RoomNumber, file: Option<Vec<u8>>) {
        let debugger = &mut *self.debugger.borrow_mut();
        let seen = self.watched.iter().position(|it| it.head().room().number() == room);
        let recorded = file.and_then(|file| Some(Timeline::from_replay(&Replay::read(&file).ok()?).ok()?.0));
        if debugger.playhead.newest().is_some_and(|live| live.room.number == room) {
            seen.map(|index| self.watched.remove(index))
                .into_iter()
                .chain(recorded)
                .for_each(|whole| debugger.replace_timeline(whole));
        }
    }

    /// Shows the grid of the robot that the page is about, or of a living one of its team.
    #[wasm_bindgen(js_name = showGrid)]
    pub fn show_grid(&mut self) {
        let debugger = self.debugger.borrow();
        let focus = debugger.focus.unwrap_or_default() as RobotId;
        let is_alive = |&id: &RobotId| debugger.newest_frame().is_some_and(|it| it.round.robots[id].alive());
        let living = [focus].into_iter().chain(robots_of(team_of(focus))).find(is_alive);
        self.viewpoint = Viewpoint::Robot(living.unwrap_or(focus));
    }

    pub fn take(&self, robot: RobotId) {
        self.command(&Command::Take(robot));
    }

    #[wasm_bindgen(js_name = setViewpoint)]
    pub fn set_viewpoint(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Viewpoint")] viewpoint: JsValue,
    ) -> Result<(), JsError> {
        self.viewpoint = serde_wasm_bindgen::from_value(viewpoint)?;
        Ok(())
    }

    #[wasm_bindgen(js_name = followAction)]
    pub fn follow_action(&mut self, follows: bool) {
        self.framing.follows = follows;
    }

    /// The setup of a lesson that gives the arena on show again.
    pub fn describe(&self) -> Option<String> {
        Some(botyard_core::tag::host::describe(&self.shown_arena.as_ref()?.0))
    }

    /// The house team of the room on show, if it has one.
    #[wasm_bindgen(js_name = shownHouse)]
    pub fn shown_house(&self) -> Option<String> {
        let debugger = self.debugger.borrow();
        let room = &debugger.newest_frame()?.room;
        let name = &room.names[room.house.iter().position(|&is_house| is_house)?];
        Level::ALL.into_iter().find(|level| name.starts_with(level.title())).map(|level| level.name().into())
    }

    pub fn watch(&self, room: RoomNumber) {
        self.command(&Command::Watch(room));
    }

    #[wasm_bindgen(js_name = seatHouse)]
    pub fn seat_house(&self) {
        self.command(&Command::SeatHouse);
    }

    /// Takes the house robot whose grid is on show, or else the first that is alive and free.
    #[wasm_bindgen(js_name = setSteering)]
    pub fn set_steering(&self, steering: bool) {
        let frame = self.debugger.borrow().playhead.newest().filter(|_| steering).cloned();
        let Some(frame) = frame else { return self.command(&Command::Release) };
        let fitness = |&id: &RobotId| {
            let free = frame.room.house[team_of(id)] && frame.steered.iter().all(|&(_, robot)| robot != id);
            (
                free,
                self.viewpoint == Viewpoint::Robot(id),
                frame.round.robots[id].alive(),
                self.viewpoint == Viewpoint::Team(team_of(id)),
            )
        };
        self.take((0..ROBOTS).rev().max_by_key(fitness).unwrap_or_default());
    }

    /// Notes the pointer's place on the canvas.
    pub fn point(&mut self, x: f64, y: f64, rem: f64) {
        let (at, screen) = (Vec2::new(x, y), self.surface.size);
        self.pointer = match (self.viewpoint, self.debugger.borrow().newest_frame()) {
            (Viewpoint::Robot(id), Some(frame)) => {
                Some(grid::to_world(at, screen, frame.round.robots[id].cell(), rem))
            }
            _ => Some(self.framing.to_screen(screen, rem).inverse().transform_point2(at)),
        };
    }

    pub fn steer(&self, drive: f64, turn: f64, shoot: bool, deploy: bool) {
        let (steering, debugger) = (
            Steering { drive, turn, pointer: self.pointer, shoot, deploy },
            &mut *self.debugger.borrow_mut(),
        );
        let touched = drive != 0.0 || turn != 0.0 || shoot || deploy;
        if self.own.is_some() && debugger.in_branch(touched, |branch| branch.steer(steering)).is_none() {
            debugger.send(&link::encode(&Command::Steer(steering)));
        }
    }

    /// A command to the live venue takes the page back to it.
    fn command(&self, command: &Command) {
        let debugger = &mut *self.debugger.borrow_mut();
        debugger.go_live();
        debugger.send(&link::encode(command));
    }

    fn count_silence(&mut self, now_ms: f64) {
        let (silent_ms, counted_at_ms) = self.silence_ms;
        let passed_ms = if self.debugger.borrow().pace.paused { 0.0 } else { now_ms - counted_at_ms };
        self.silence_ms = (silent_ms + passed_ms, now_ms);
    }

    /// Follows the arena on show and the robot that this page steers.
    fn direct(&mut self) {
        let debugger = &mut *self.debugger.borrow_mut();
        let arena = debugger.state().map(|room| room.contest().arena());
        if let Some(arena) =
            arena.filter(|arena| self.shown_arena.as_ref().is_none_or(|(old, _)| !Arc::ptr_eq(old, arena)))
        {
            (self.shown_arena, self.scanner) =
                (Some((arena.clone(), ArenaPicture::new(&arena.map))), Scanner::default());
            self.shots = ShotLog::default();
        }
        let mut steered = debugger.newest_frame().into_iter().flat_map(|frame| &frame.steered);
        let own = steered.find(|(page, _)| Some(*page) == debugger.page).map(|&(_, robot)| robot);
        if own != std::mem::replace(&mut self.own, own) {
            // A player gets no more than the team knows.
            self.viewpoint = own.map_or(Viewpoint::Everything, |robot| Viewpoint::Team(team_of(robot)));
            if !debugger.is_live() && debugger.playhead.newest().is_some_and(|live| !live.steered.is_empty())
            {
                debugger.send(&link::encode(&Command::Steer(Steering::default())));
            }
        }
        let cued = debugger.cue.take().and_then(|cue| cue.player).map(|robot| robot as RobotId);
        let robot = match self.viewpoint {
            Viewpoint::Robot(robot) => robot,
            viewpoint => {
                let kept = self.own.or(cued).or(debugger.focus.map(|robot| robot as RobotId)).unwrap_or(0);
                if let Viewpoint::Team(team) = viewpoint
                    && team != team_of(kept)
                {
                    robots_of(team).start
                } else {
                    kept
                }
            }
        };
        debugger.focus = Some(robot as u32);
    }
}

/// The summary of the golden match, which must equal the native build's.
#[wasm_bindgen(js_name = goldenMatch)]
pub fn golden_match() -> JsValue {
    to_js(&botyard_core::tag::golden::run())
}

#[wasm_bindgen(js_name = goldenMatchForZones)]
pub fn golden_match_for_zones() -> JsValue {
    to_js(&botyard_core::tag::golden::run_for_zones())
}

botyard_web::export_debugger!(TagPlayback);

/// Starts the game in a worker. A fault in the lesson reaches the page as a refusal. `to_bot` must not call back.
#[wasm_bindgen]
pub fn simulate(link_url: Option<String>, lesson: JsValue, to_bot: ToBot) -> Result<Simulation, JsError> {
    Simulation::start::<botyard_core::tag::host::Host>(link_url, lesson, to_bot)
}
