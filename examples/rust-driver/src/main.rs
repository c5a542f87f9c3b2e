//! A starter driver for Botyard. In this folder: cargo run --release -- --name "My driver"

mod driver;
mod protocol;

use std::process::ExitCode;

use clap::Parser;
use serde_json::json;

use crate::driver::Driver;
use crate::protocol::Message;

/// A starter driver for Botyard
#[derive(Parser)]
struct Options {
    #[arg(long, default_value = "ws://localhost:7350/session")]
    server: String,
    #[arg(long, default_value = "Rust starter")]
    name: String,
}

type Socket = tungstenite::WebSocket<tungstenite::stream::MaybeTlsStream<std::net::TcpStream>>;

fn main() -> ExitCode {
    let Options { server, name } = Options::parse();
    match tungstenite::connect(&server) {
        Ok((socket, _)) => {
            // However the connection ends, that is a normal exit.
            let Err(end) = race(socket, &name);
            println!("Stopped. {end}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!(
                "Cannot connect to {server}: {error}. Botyard prints the drivers' address as it starts."
            );
            ExitCode::FAILURE
        }
    }
}

fn race(mut socket: Socket, name: &str) -> tungstenite::Result<std::convert::Infallible> {
    socket
        .send(json!({"type": "hello", "protocol": 0, "role": "driver", "name": name}).to_string().into())?;
    let mut driver = None;
    loop {
        let tungstenite::Message::Text(text) = socket.read()? else { continue };
        match (serde_json::from_str(&text), &driver) {
            (Ok(Message::Welcome { car, track }), _) => driver = Some(Driver::new(car, track)),
            (Ok(Message::State { tick, you, cars }), Some(driver)) => {
                let (push, steer) = driver.drive(&you, &cars);
                let (throttle, brake) = (push.max(0.0), (-push).max(0.0));
                let control = json!({"type": "control", "tick": tick, "throttle": throttle, "brake": brake, "steer": steer});
                socket.send(control.to_string().into())?;
            }
            (Ok(Message::Error { message }), _) => println!("The server says: {message}"),
            (Ok(_), _) => {}
            (Err(error), _) => eprintln!("A message could not be read: {error}"),
        }
    }
}
