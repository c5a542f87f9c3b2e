//! One game's worker: its link to the bridge, and its host and timer while this page is hosting.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use botyard_core::lesson::{Grade, Grader, LessonHost, LessonSetup};
use botyard_core::link::{
    self, Batch, Checkpoint, Class, ConnId, FailedOn, FromPage, Greeting, Inbound, Record, ToPage,
};
use botyard_core::pace::AwakeClock;
use botyard_core::replay::FilePart;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, DedicatedWorkerGlobalScope, MessageChannel, MessageEvent, WebSocket};

use crate::worker_clock::WorkerClock;

/// At full speed, the worker looks at its messages this often.
const SLICE_MS: f64 = 12.0;
/// With more than this unsent, the game waits for the link.
const MAX_BUFFERED_BYTES: u32 = 1 << 20;
const LINK_DRAIN_MS: f64 = 4.0;
const GRADE_INTERVAL_MS: f64 = 100.0;

/// What the worker posts, besides bytes for the view. All but the first are for a page that hosts alone.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Report<'a> {
    Status(&'a LinkStatus),
    ReplayPart(&'a FilePart),
    Records(&'a [Record]),
    Grade(&'a Grade),
    /// What is wrong with a lesson's setup.
    Refusal(&'a str),
}

/// Where this page stands.
#[derive(Clone, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LinkStatus {
    role: Role,
    /// The id by which the game knows this page.
    page: u64,
    may_control: bool,
    bot_port: Option<u16>,
    /// How other machines reach the bridge.
    hosts: Vec<String>,
    needs_key: bool,
    headless: bool,
    warning: Option<String>,
}

/// This page's part in running the game.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Connecting,
    Hosting,
    Watching,
    /// Nobody hosts, and this page may not.
    Unhosted,
    /// Hosting without a bridge.
    Alone,
    /// Hosting a lesson, which no bridge knows of.
    Lesson,
    Lost,
}

struct Worker<H> {
    scope: DedicatedWorkerGlobalScope,
    clock: WorkerClock,
    socket: Option<WebSocket>,
    host: Option<H>,
    status: LinkStatus,
    /// With the time that it is set for.
    timer: Option<(f64, Timeout)>,
    /// A message through it comes after those that are waiting now. With whether one is on its way.
    wake_up: (MessageChannel, bool),
    to_bot: Function,
    /// With the time at which it last reported.
    grader: Option<(Grader<H>, f64)>,
    /// How many of the bridge's messages the host has taken in since its last batch.
    unacknowledged: usize,
    /// Set while the host takes one in. It is shared, because a panic leaves this worker borrowed.
    in_hand: Rc<Cell<Option<FailedOn>>>,
}

type Shared<H> = Rc<RefCell<Worker<H>>>;

/// Starts a game in this worker. Without a link that opens, the page hosts it alone. Returns the way in for its bots.
pub fn run<H: LessonHost + 'static>(
    link_url: Option<String>,
    lesson: Option<LessonSetup>,
    to_bot: Function,
) -> Box<dyn Fn(Inbound)> {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let socket = link_url.and_then(|url| WebSocket::new(&url).ok());
    let (host, status, timer, grader, unacknowledged) = Default::default();
    let wake_up = (MessageChannel::new().expect("a worker has channels"), false);
    let (wake_up_port, in_hand) = (wake_up.0.port1(), Rc::new(Cell::new(None)));
    let worker = Worker::<H> {
        scope: scope.clone(),
        clock: WorkerClock::new(scope.performance().expect("a worker has a clock")),
        socket: socket.clone(),
        host,
        status,
        timer,
        wake_up,
        to_bot,
        grader,
        unacknowledged,
        in_hand: in_hand.clone(),
    };
    let worker = Rc::new(RefCell::new(worker));
    let listen =
        |target: &web_sys::EventTarget, event: &'static str, handle: fn(&mut Worker<H>, Option<Vec<u8>>)| {
            let worker = worker.clone();
            let listener = EventListener::new(target, event, move |event| {
                let data = event.dyn_ref::<MessageEvent>().map(MessageEvent::data);
                let bytes = data.filter(|data| {
                    data.is_instance_of::<Uint8Array>() || data.is_instance_of::<js_sys::ArrayBuffer>()
                });
                handle(&mut worker.borrow_mut(), bytes.map(|bytes| Uint8Array::new(&bytes).to_vec()));
                worker.borrow_mut().pump_soon();
                worker.borrow().in_hand.set(None);
            });
            listener.forget();
        };
    let woken = worker.clone();
    let wake = move |_: &_| {
        woken.borrow_mut().wake_up.1 = false;
        pump(&woken);
    };
    EventListener::new(&wake_up_port, "message", wake).forget();
    wake_up_port.start();
    // Whatever is not bytes is for the worker's script.
    listen(&scope, "message", |worker, bytes| bytes.into_iter().for_each(|bytes| worker.on_command(bytes)));
    match (socket, lesson) {
        (Some(socket), _) => {
            socket.set_binary_type(BinaryType::Arraybuffer);
            listen(&socket, "message", |worker, bytes| worker.on_link_message(bytes.unwrap_or_default()));
            listen(&socket, "close", |worker, _| worker.on_link_closed());
            EventListener::new(&scope, "error", move |_| close_after_failure(&socket, in_hand.take()))
                .forget();
        }
        (None, Some(lesson)) => worker.borrow_mut().start_lesson(&lesson),
        (None, None) => worker.borrow_mut().on_link_closed(),
    }
    pump(&worker);
    Box::new(move |inbound| {
        let state = &mut *worker.borrow_mut();
        if let (Role::Alone | Role::Lesson, Some(host)) = (state.status.role, &mut state.host) {
            host.handle_local(inbound);
        }
        state.pump_soon();
    })
}

/// Lets another page take over at once. If a message was the cause, the bridge is told which.
fn close_after_failure(link: &WebSocket, cause: Option<FailedOn>) {
    _ = match cause.map(FailedOn::to_close_frame) {
        Some((code, data)) => link.close_with_code_and_reason(code, &data),
        None => link.close(),
    };
}

/// Runs what is due, and sets the timer for what comes next.
fn pump<H: LessonHost + 'static>(shared: &Shared<H>) {
    let mut worker = shared.borrow_mut();
    let Some(due_ms) = worker.run_due_ticks() else { return };
    let due_ms = due_ms.min(worker.clock.now_ms() + AwakeClock::BEAT_MS);
    // A timer that fires early costs one idle poll, which is cheaper than setting one for each message.
    if worker.timer.as_ref().is_none_or(|(set_for, _)| due_ms < *set_for) {
        let (shared, delay_ms) = (shared.clone(), (due_ms - worker.clock.now_ms()).ceil().max(0.0));
        let timeout = Timeout::new(delay_ms as u32, move || {
            let _running = shared.borrow_mut().timer.take();
            pump(&shared);
        });
        worker.timer = Some((due_ms, timeout));
    }
}

impl<H: LessonHost> Worker<H> {
    /// Ticks bring answers. If each answer ran more ticks, a worker that is behind would fall ever further behind.
    fn pump_soon(&mut self) {
        if self.host.is_some() && !std::mem::replace(&mut self.wake_up.1, true) {
            self.wake_up.0.port2().post_message(&JsValue::NULL).expect("null can be posted");
        }
    }

    fn run_due_ticks(&mut self) -> Option<f64> {
        let started_ms = self.clock.wall_ms();
        loop {
            let now_ms = self.clock.now_ms();
            if self.socket.as_ref().is_some_and(|socket| socket.buffered_amount() > MAX_BUFFERED_BYTES) {
                return Some(now_ms + LINK_DRAIN_MS);
            }
            if self.clock.wall_ms() - started_ms > SLICE_MS {
                return Some(now_ms);
            }
            match self.host.as_mut()?.poll(now_ms) {
                Some(batch) => self.dispatch(batch),
                None => return self.host.as_ref()?.deadline_ms(),
            }
        }
    }

    fn dispatch(&mut self, batch: Batch) {
        self.unacknowledged -= batch.acknowledged;
        let own = batch.items.iter().filter(|item| item.to.contains(&ConnId(self.status.page)));
        let feeds: Vec<Vec<u8>> = own.filter_map(|item| batch.message(item)).collect();
        if self.status.role == Role::Alone {
            batch.replays.iter().for_each(|part| self.report(&Report::ReplayPart(part)));
            if !batch.records.is_empty() {
                self.report(&Report::Records(&batch.records));
            }
        }
        if self.socket.is_none() {
            self.send_to_own_bots(&batch);
        }
        // Bots first: their latency is what counts.
        self.send(&FromPage::Batch(batch));
        feeds.iter().for_each(|feed| self.show(feed));
        self.grade();
    }

    fn send_to_own_bots(&self, batch: &Batch) {
        for item in &batch.items {
            let kind = match item.class {
                Class::Newest => "newest",
                Class::Reliable => "reliable",
                Class::Close(_) => "close",
            };
            for bot in item.to.iter().filter(|conn| conn.0 != self.status.page) {
                let text =
                    String::from_utf8(batch.message(item).unwrap_or_default()).expect("bots are sent JSON");
                let sent =
                    self.to_bot.call3(&JsValue::NULL, &(bot.0 as f64).into(), &kind.into(), &text.into());
                sent.expect("a bot's relay only queues");
            }
        }
    }

    /// A verdict pauses the game, so that the moment can be looked into.
    fn grade(&mut self) {
        let now_ms = self.clock.now_ms();
        let (Some(host), Some((grader, reported_at_ms))) = (&mut self.host, &mut self.grader) else {
            return;
        };
        let grade = grader(host);
        if grade.passed.is_some() {
            host.pause(ConnId(self.status.page));
            self.grader = None;
        } else if now_ms - *reported_at_ms >= GRADE_INTERVAL_MS {
            *reported_at_ms = now_ms;
        } else {
            return;
        }
        self.report(&Report::Grade(&grade));
    }

    fn start_lesson(&mut self, lesson: &LessonSetup) {
        let (host, grader) = match H::start_lesson(lesson, self.clock.now_ms()) {
            Ok(started) => started,
            Err(cause) => return self.report(&Report::Refusal(&cause)),
        };
        (self.host, self.status.role) = (Some(host), Role::Lesson);
        self.grader = grader.map(|grader| (grader, f64::NEG_INFINITY));
        self.admit_own_page();
    }

    fn admit_own_page(&mut self) {
        let conn = ConnId(self.status.page);
        self.host.iter_mut().for_each(|host| host.handle_local(Inbound::PageOpened { conn }));
        self.status.may_control = true;
        self.report(&Report::Status(&self.status));
    }

    fn on_link_message(&mut self, bytes: Vec<u8>) {
        self.clock.heard_bridge();
        match link::decode(&bytes).expect("the page and the bridge are of one build; reload the page") {
            ToPage::Inbound(inbound) => {
                let Some(host) = &mut self.host else { return };
                self.in_hand.set(Some(FailedOn { index: self.unacknowledged }));
                self.unacknowledged += 1;
                return host.handle(inbound);
            }
            ToPage::Feed(feed) => return self.show(&feed),
            ToPage::Greeting(Greeting { conn, doors: bots, trusted, headless }) => {
                self.status = LinkStatus {
                    page: conn.0,
                    may_control: trusted,
                    bot_port: Some(bots.port),
                    hosts: bots.hosts,
                    needs_key: bots.needs_key,
                    headless,
                    ..LinkStatus::default()
                };
            }
            ToPage::Host(checkpoint) => self.start_hosting(&checkpoint, Role::Hosting),
            ToPage::Hosted(_) if self.host.is_some() => return,
            ToPage::Hosted(hosted) => self.status.role = if hosted { Role::Watching } else { Role::Unhosted },
            ToPage::Warning(warning) => self.status.warning = warning,
        }
        self.report(&Report::Status(&self.status));
    }

    fn on_link_closed(&mut self) {
        (self.socket, self.host) = (None, None);
        self.clock.go_on_without_bridge();
        if self.status.bot_port.is_some() {
            (self.status.role, self.status.may_control) = (Role::Lost, false);
            self.report(&Report::Status(&self.status));
        } else {
            self.start_hosting(&H::default_opening(), Role::Alone);
            self.admit_own_page();
        }
    }

    /// An empty command says to go on without the lost bridge.
    fn on_command(&mut self, bytes: Vec<u8>) {
        if self.status.role == Role::Lost && bytes.is_empty() {
            self.status = LinkStatus::default();
            self.on_link_closed();
        }
        if bytes.is_empty() {
            return;
        }
        let (conn, command) = (ConnId(self.status.page), bytes.into());
        match &mut self.host {
            Some(host) => host.handle_local(Inbound::Command { conn, command }),
            None => self.send(&FromPage::Command(command)),
        }
    }

    fn start_hosting(&mut self, checkpoint: &Checkpoint, role: Role) {
        let host = H::resume(checkpoint, role == Role::Hosting, self.clock.now_ms());
        (self.host, self.status.role) = (Some(host.expect("the checkpoint is of this build")), role);
    }

    fn send(&self, message: &FromPage) {
        if let Some(socket) = &self.socket {
            // If the link is going down, its close event follows.
            let _ = socket.send_with_u8_array(&link::encode(message));
        }
    }

    fn show(&self, feed: &[u8]) {
        self.post(&Uint8Array::from(feed));
    }

    fn report(&self, report: &Report) {
        self.post(&crate::to_js(report));
    }

    fn post(&self, message: &JsValue) {
        self.scope.post_message(message).expect("bytes and plain data can be posted");
    }
}
