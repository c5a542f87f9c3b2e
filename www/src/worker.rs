//! One game's worker: its link to the bridge, and its host and timer while this page is hosting.

use std::cell::RefCell;
use std::rc::Rc;

use botyard_core::link::{self, Batch, Checkpoint, ConnId, FromPage, Greeting, Hosting, Inbound, ToPage};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::Uint8Array;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, DedicatedWorkerGlobalScope, MessageEvent, WebSocket};

/// At full speed, the worker looks at its messages this often.
const SLICE_MS: f64 = 12.0;
/// With more than this unsent, the game waits for the link.
const MAX_BUFFERED_BYTES: u32 = 1 << 20;
const LINK_DRAIN_MS: f64 = 4.0;

/// Where this page stands. The worker posts one of these on each change, bytes for the view, and
/// without a bridge the parts of replay files.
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
    Lost,
}

struct Worker<H> {
    scope: DedicatedWorkerGlobalScope,
    socket: Option<WebSocket>,
    host: Option<H>,
    status: LinkStatus,
    /// With the time that it is set for.
    timer: Option<(f64, Timeout)>,
}

type Shared<H> = Rc<RefCell<Worker<H>>>;

/// Runs the worker of the game with this name. Without a link that opens, the page hosts it alone.
#[wasm_bindgen(js_name = runWorker)]
pub fn run_worker(game: &str, link_url: Option<String>) {
    match game {
        "race" => run::<botyard_core::race::host::Host>(link_url),
        "tag" => run::<botyard_core::tag::host::Host>(link_url),
        _ => panic!("there is no game called {game}"),
    }
}

fn run<H: Hosting + 'static>(link_url: Option<String>) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let socket = link_url.and_then(|url| WebSocket::new(&url).ok());
    let (host, status, timer) = Default::default();
    let worker = Rc::new(RefCell::new(Worker::<H> {
        scope: scope.clone(),
        socket: socket.clone(),
        host,
        status,
        timer,
    }));
    let listen = |target: &web_sys::EventTarget, event: &'static str, handle: fn(&mut Worker<H>, Vec<u8>)| {
        let worker = worker.clone();
        let listener = EventListener::new(target, event, move |event| {
            let bytes = event.dyn_ref::<MessageEvent>().map(|event| Uint8Array::new(&event.data()).to_vec());
            handle(&mut worker.borrow_mut(), bytes.unwrap_or_default());
            pump(&worker);
        });
        listener.forget();
    };
    listen(&scope, "message", Worker::on_command);
    if let Some(socket) = socket {
        socket.set_binary_type(BinaryType::Arraybuffer);
        listen(&socket, "message", Worker::on_link_message);
        listen(&socket, "close", |worker, _| worker.on_link_closed());
    } else {
        worker.borrow_mut().on_link_closed();
        pump(&worker);
    }
}

/// Runs what is due, and sets the timer for what comes next.
fn pump<H: Hosting + 'static>(shared: &Shared<H>) {
    let mut worker = shared.borrow_mut();
    let Some(due_ms) = worker.run_due_ticks() else { return };
    // A timer that fires early costs one idle poll, which is cheaper than setting one for each message.
    if worker.timer.as_ref().is_none_or(|(set_for, _)| due_ms < *set_for) {
        let (shared, delay_ms) = (shared.clone(), (due_ms - worker.now_ms()).ceil().max(0.0));
        let timeout = Timeout::new(delay_ms.min(60_000.0) as u32, move || {
            let _running = shared.borrow_mut().timer.take();
            pump(&shared);
        });
        worker.timer = Some((due_ms, timeout));
    }
}

impl<H: Hosting> Worker<H> {
    fn run_due_ticks(&mut self) -> Option<f64> {
        let started_ms = self.now_ms();
        loop {
            let now_ms = self.now_ms();
            if self.socket.as_ref().is_some_and(|socket| socket.buffered_amount() > MAX_BUFFERED_BYTES) {
                return Some(now_ms + LINK_DRAIN_MS);
            }
            if now_ms - started_ms > SLICE_MS {
                return Some(now_ms);
            }
            match self.host.as_mut()?.poll(now_ms) {
                Some(batch) => self.dispatch(batch),
                None => return self.host.as_ref()?.deadline_ms(),
            }
        }
    }

    fn dispatch(&self, batch: Batch) {
        let own = batch.items.iter().filter(|item| item.to.contains(&ConnId(self.status.page)));
        let feeds: Vec<Vec<u8>> = own.filter_map(|item| batch.message(item)).collect();
        if self.status.role == Role::Alone {
            batch.replays.iter().for_each(|part| self.post(&crate::to_js(part)));
        }
        // Bots first: their latency is what counts.
        self.send(&FromPage::Batch(batch));
        feeds.iter().for_each(|feed| self.show(feed));
    }

    fn on_link_message(&mut self, bytes: Vec<u8>) {
        match link::decode(&bytes).expect("the page and the bridge are of one build; reload the page") {
            ToPage::Inbound(inbound) => {
                return self.host.iter_mut().for_each(|host| host.handle(inbound.clone()));
            }
            ToPage::Feed(feed) => return self.show(&feed),
            ToPage::Greeting(Greeting { conn, doors, trusted, headless }) => {
                self.status = LinkStatus {
                    page: conn.0,
                    may_control: trusted,
                    bot_port: Some(doors.port),
                    hosts: doors.hosts,
                    needs_key: doors.needs_key,
                    headless,
                    ..LinkStatus::default()
                };
            }
            ToPage::Host(checkpoint) => self.start_hosting(&checkpoint, Role::Hosting),
            ToPage::Hosted(_) if self.host.is_some() => {}
            ToPage::Hosted(hosted) => self.status.role = if hosted { Role::Watching } else { Role::Unhosted },
            ToPage::Warning(warning) => self.status.warning = warning,
        }
        self.post(&crate::to_js(&self.status));
    }

    fn on_link_closed(&mut self) {
        (self.socket, self.host) = (None, None);
        if self.status.bot_port.is_some() {
            (self.status.role, self.status.may_control) = (Role::Lost, false);
        } else {
            self.status.may_control = true;
            self.start_hosting(&H::default_opening(), Role::Alone);
            let conn = ConnId(self.status.page);
            self.host.iter_mut().for_each(|host| host.handle_local(Inbound::PageOpened { conn }));
        }
        self.post(&crate::to_js(&self.status));
    }

    /// An empty command says to go on without the lost bridge.
    fn on_command(&mut self, bytes: Vec<u8>) {
        if bytes.is_empty() && self.status.role == Role::Lost {
            self.status = LinkStatus::default();
            return self.on_link_closed();
        }
        let (conn, command) = (ConnId(self.status.page), bytes.into());
        match &mut self.host {
            Some(host) => host.handle_local(Inbound::Command { conn, command }),
            None => self.send(&FromPage::Command(command)),
        }
    }

    fn start_hosting(&mut self, checkpoint: &Checkpoint, role: Role) {
        let host = H::resume(checkpoint, role == Role::Hosting, self.now_ms());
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

    fn post(&self, message: &JsValue) {
        self.scope.post_message(message).expect("bytes and plain data can be posted");
    }

    fn now_ms(&self) -> f64 {
        self.scope.performance().expect("a worker has a clock").now()
    }
}
