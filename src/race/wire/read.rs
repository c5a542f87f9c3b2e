//! Turns a bot's text frame into a request.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::PROTOCOL;
use crate::draw::read_drawing;
use crate::json::standardise;
use crate::race::Tick;
use crate::race::car::Controls;
use crate::race::venue::{Hello, Request, Role};

/// Each field stays unread until the message's type says that it matters. `null` counts as absent.
#[derive(Deserialize)]
#[rustfmt::skip]
struct Fields<'a> {
    #[serde(borrow)] r#type: Option<&'a RawValue>,
    #[serde(borrow)] protocol: Option<&'a RawValue>,
    #[serde(borrow)] role: Option<&'a RawValue>,
    #[serde(borrow)] name: Option<&'a RawValue>,
    #[serde(borrow)] token: Option<&'a RawValue>,
    #[serde(borrow)] tick: Option<&'a RawValue>,
    #[serde(borrow)] throttle: Option<&'a RawValue>,
    #[serde(borrow)] brake: Option<&'a RawValue>,
    #[serde(borrow)] steer: Option<&'a RawValue>,
    #[serde(borrow)] text: Option<&'a RawValue>,
}

pub fn binary_request() -> Request {
    Request::Invalid("send text frames, not binary ones".into())
}

pub fn read_request(frame: &str) -> Request {
    try_read(frame).unwrap_or_else(Request::Invalid)
}

fn try_read(frame: &str) -> Result<Request, String> {
    if !frame.trim_start().starts_with('{') {
        return Err("a message must be one JSON object".into());
    }
    let json = standardise(frame, "null")?;
    let fields: Fields = serde_json::from_str(&json).map_err(|error| format!("invalid JSON: {error}"))?;
    match string("type", fields.r#type)?.as_deref() {
        Some("hello") => hello(&fields).map(Request::Hello),
        Some("control") => control(&fields),
        Some("say") => Ok(Request::Say(string("text", fields.text)?.ok_or("say needs a text")?)),
        Some("draw") => Ok(Request::Draw(read_drawing(frame))),
        Some(_) => Ok(Request::Unknown),
        None => Err("a message needs a type".into()),
    }
}

fn hello(fields: &Fields) -> Result<Hello, String> {
    if number("protocol", fields.protocol)? != f64::from(PROTOCOL) {
        return Err(format!("this server speaks protocol {PROTOCOL} only"));
    }
    let role = match string("role", fields.role)?.as_deref() {
        None | Some("driver") => Role::Driver,
        Some("spectator") => Role::Spectator,
        Some(_) => return Err(r#"role must be "driver" or "spectator""#.into()),
    };
    // Whatever is no token of ours gets a new car.
    let token = string("token", fields.token).unwrap_or(None);
    Ok(Hello { role, name: string("name", fields.name)?, token })
}

fn control(fields: &Fields) -> Result<Request, String> {
    let controls = Controls {
        throttle: number("throttle", fields.throttle)?,
        brake: number("brake", fields.brake)?,
        steer: number("steer", fields.steer)?,
    };
    let tick = fields.tick.and_then(|raw| raw.get().parse::<f64>().ok());
    let tick = tick.filter(|tick| *tick >= 0.0 && tick.fract() == 0.0).map(|tick| tick as Tick);
    Ok(Request::Control { controls, tick })
}

/// 0 when absent. Unlike serde_json, `parse` reads a number beyond `f64` as infinity.
fn number(field: &str, raw: Option<&RawValue>) -> Result<f64, String> {
    raw.map_or(Ok(0.0), |raw| raw.get().parse().map_err(|_| format!("{field} must be a number")))
}

fn string(field: &str, raw: Option<&RawValue>) -> Result<Option<String>, String> {
    raw.map(|raw| serde_json::from_str(raw.get()).map_err(|_| format!("{field} must be a string")))
        .transpose()
}
