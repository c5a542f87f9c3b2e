//! A running bridge, and clients for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use botyard_core::link::{self, FromPage, ToPage};
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn botyard() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_botyard"));
    command.env_remove("BOTYARD_API_KEYS");
    command
}

/// Whether the command succeeded, and all that it printed.
pub fn run_in(folder: &Path, args: &str) -> (bool, String) {
    let output =
        botyard().args(["--data-dir", "."]).args(args.split(' ')).current_dir(folder).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

pub struct Bridge {
    pub process: Child,
    pub port: u16,
    pub page_port: u16,
    lines: Receiver<String>,
    scratch: Option<TempDir>,
}

impl Bridge {
    pub fn start(args: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut bridge = Self::with_data_dir(args, scratch.path());
        bridge.scratch = Some(scratch);
        bridge
    }

    pub fn with_data_dir(args: &str, folder: &Path) -> Self {
        Self::spawn(botyard(), args, folder)
    }

    pub fn spawn(mut command: Command, args: &str, folder: &Path) -> Self {
        command
            .args(args.split(' '))
            .args(["--port", "0", "--page-port", "0", "--no-open", "--data-dir"])
            .arg(folder);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut bridge = Self { process, port: 0, page_port: 0, lines, scratch: None };
        let port =
            |line: String| line.rsplit(':').next().unwrap().split('/').next().unwrap().parse().unwrap();
        (bridge.page_port, bridge.port) = (port(bridge.says("http://")), port(bridge.says("ws://")));
        bridge
    }

    /// The next line of the terminal that has these words.
    #[track_caller]
    pub fn says(&self, words: &str) -> String {
        let line =
            std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()).find(|line| line.contains(words));
        line.unwrap_or_else(|| panic!("the terminal never said {words}"))
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("kill").args([name, &self.process.id().to_string()]).status().unwrap().success()
        );
    }

    /// Ends the bridge, and gives the rest of what the terminal said.
    pub fn last_words(mut self) -> String {
        self.process.kill().unwrap();
        self.lines.iter().collect()
    }

    /// A driver's socket that has sent nothing.
    pub fn socket(&self) -> Client {
        Client::open(self.port, "/session", &[]).unwrap()
    }

    /// A driver that has said hello.
    pub fn driver(&self, name: &str) -> Client {
        let mut driver = self.socket();
        driver.send(json!({"type": "hello", "name": name}));
        driver
    }

    pub fn page(&self) -> Client {
        Client::open(
            self.page_port,
            "/link/race",
            &[("origin", &format!("http://127.0.0.1:{}", self.page_port))],
        )
        .unwrap()
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

pub fn tcp(port: u16) -> TcpStream {
    let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
    stream
}

/// The whole response to a request, which is given without its blank line.
pub fn http(port: u16, head: &str, body: &str) -> String {
    let (mut stream, mut response) = (tcp(port), Vec::new());
    write!(stream, "{head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_end(&mut response).unwrap();
    String::from_utf8_lossy(&response).into()
}

/// A request to the page's port.
pub fn ask(bridge: &Bridge, request: &str, origin: Option<&str>, body: &str) -> String {
    let origin = origin.map_or(String::new(), |origin| format!("\r\nOrigin: http://{origin}"));
    http(bridge.page_port, &format!("{request} HTTP/1.1\r\nHost: localhost{origin}"), body)
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    /// A refusal gives its status.
    pub fn open(port: u16, path: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let mut request = format!("ws://127.0.0.1:{port}{path}").into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match tungstenite::client(request, tcp(port)) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn send(&mut self, message: Value) {
        self.0.send(message.to_string().into()).unwrap();
    }

    /// The next message of this type.
    #[track_caller]
    pub fn next(&mut self, kind: &str) -> Value {
        let started = Instant::now();
        loop {
            assert!(started.elapsed() < PATIENCE, "no {kind} came");
            let Message::Text(text) = self.0.read().unwrap() else { panic!("closed before any {kind}") };
            let message: Value = serde_json::from_str(&text).unwrap();
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// Reads on to the close, and gives its code and reason.
    pub fn close_frame(&mut self) -> String {
        loop {
            if let Message::Close(Some(frame)) = self.0.read().unwrap() {
                return format!("{} {}", frame.code, frame.reason);
            }
        }
    }

    /// As a page: the next message that `pick` takes.
    pub fn link_message<T>(&mut self, mut pick: impl FnMut(ToPage) -> Option<T>) -> T {
        loop {
            if let Some(picked) = pick(link::decode(&self.0.read().unwrap().into_data()).unwrap()) {
                return picked;
            }
        }
    }

    pub fn send_on_link(&mut self, message: &FromPage) {
        self.0.send(link::encode(message).into()).unwrap();
    }
}
