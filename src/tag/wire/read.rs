//! Turns an agent's text frame into a request. Each error completes the words "ignored …".

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::casts::{self, number, truthy, uncast_number};
use crate::draw::read_drawing;
use crate::json::standardise;
use crate::math::Vec2;
use crate::tag::RobotId;
use crate::tag::round::{Command, Deploy};
use crate::tag::shop::{Item, Order};
use crate::tag::venue::Request;

/// The first four are numbers.
const FIELDS: [&str; 6] = ["robotId", "driveForward", "turnRate", "aimYaw", "shoot", "deploy"];
const MAX_QUOTED_CHARS: usize = 40;

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object whose fields are still unread, since `null` and a missing field cast differently.
#[derive(Deserialize)]
struct Object<'a>(#[serde(borrow)] BTreeMap<Key<'a>, &'a RawValue>);

impl<'a> Object<'a> {
    fn get(&self, key: &'static str) -> Option<&'a RawValue> {
        self.0.get(&Key(key.into())).copied()
    }

    fn parse<T: Deserialize<'a>>(&self, key: &'static str) -> Option<T> {
        serde_json::from_str(self.get(key)?.get()).ok()
    }

    /// The start of a field as it was written, for a report.
    fn quote(&self, key: &'static str) -> String {
        self.get(key).map_or("missing", RawValue::get).chars().take(MAX_QUOTED_CHARS).collect()
    }

    fn list(&self, key: &'static str) -> Vec<Result<Self, String>> {
        let Some(entries) = self.parse::<Vec<&RawValue>>(key) else {
            return vec![Err(format!("{key} that are not a list"))];
        };
        let object = |entry: &'a RawValue| {
            serde_json::from_str(entry.get()).map_err(|_| format!("an entry of {key} that is no object"))
        };
        entries.into_iter().map(object).collect()
    }

    fn robot_id(&self) -> Result<RobotId, String> {
        let id = self.get("robotId").map(number).filter(|id| !id.is_nan()).unwrap_or(0.0);
        let whole = (0.0..1e9).contains(&id) && id.fract() == 0.0;
        whole
            .then_some(id as RobotId)
            .ok_or_else(|| format!("an entry whose robotId is {}", self.quote("robotId")))
    }
}

pub fn binary_request() -> Request {
    Request::Invalid("a binary frame".into())
}

pub fn read_request(frame: &str) -> Request {
    try_read(frame).unwrap_or_else(Request::Invalid)
}

fn try_read(frame: &str) -> Result<Request, String> {
    let json = standardise(frame, casts::NAN).map_err(|cause| format!("a frame in which {cause}"))?;
    let message: Object = serde_json::from_str(&json).map_err(|_| "a frame that is not one JSON object")?;
    match message.parse::<String>("type").as_deref() {
        Some("register") => {
            let numeral = || message.parse::<serde_json::Number>("name").map(|number| number.to_string());
            Ok(Request::Register { name: message.parse("name").or_else(numeral) })
        }
        Some("buy") => {
            Ok(Request::Buy(message.list("orders").into_iter().map(|entry| order(&entry?)).collect()))
        }
        Some("commands") => {
            let mut commands = Vec::new();
            for entry in message.list("commands") {
                let read = entry.and_then(|entry| command(&entry, &mut commands));
                commands.push(read);
            }
            Ok(Request::Commands(commands))
        }
        Some("draw") => Ok(Request::Draw(read_drawing(frame))),
        _ => Err(format!("a message whose type is {}", message.quote("type"))),
    }
}

fn order(entry: &Object) -> Result<Order, String> {
    let unknown = || {
        format!(
            "an order whose item is {}, not DECOY, SMOKE, INVISIBILITY or LASER_TRACK",
            entry.quote("item")
        )
    };
    Ok(Order { robot: entry.robot_id()?, item: entry.parse("item").ok_or_else(unknown)? })
}

/// The rest of a command applies without a bad field, which is added to `entries` as an error.
fn command<T>(entry: &Object, entries: &mut Vec<Result<T, String>>) -> Result<(RobotId, Command), String> {
    let (id, cast) = (entry.robot_id()?, |key| entry.get(key).map(number));
    entries.extend(slips(entry).map(Err));
    let deploy = entry.get("deploy").filter(|deploy| truthy(deploy)).map(|_| deploy(entry)).transpose();
    let deploy = deploy.unwrap_or_else(|why| {
        entries.push(Err(format!("a deploy by robot {id}: {why}")));
        None
    });
    let (drive, turn) = (cast("driveForward").unwrap_or(0.0), cast("turnRate").unwrap_or(0.0));
    Ok((
        id,
        Command { drive, turn, aim: cast("aimYaw"), shoot: entry.get("shoot").is_some_and(truthy), deploy },
    ))
}

/// The fields that the protocol passes over in silence, but that no author means.
fn slips(entry: &Object) -> impl Iterator<Item = String> {
    let unknown = entry.0.keys().filter(|key| !FIELDS.contains(&&*key.0)).map(|Key(key)| {
        let key: String = key.chars().take(MAX_QUOTED_CHARS).collect();
        format!("the field {key:?}: a command has {}", FIELDS.join(", "))
    });
    let not_numbers =
        FIELDS[..4].iter().filter(|key| entry.get(key).is_some_and(|value| number(value).is_nan()));
    unknown.chain(not_numbers.map(|key| format!("a value of {key} that is not a number")))
}

fn deploy(entry: &Object) -> Result<Deploy, &'static str> {
    let deploy: Object = entry.parse("deploy").ok_or("it is no object")?;
    let item = match deploy.parse::<String>("type").as_deref() {
        Some("smoke") => Item::Smoke,
        Some("decoy") => Item::Decoy,
        _ => return Err(r#"its type must be "smoke" or "decoy""#),
    };
    let coordinate = |key| deploy.get(key).and_then(uncast_number).ok_or("its x and z must be numbers");
    Ok(Deploy { item, at: Vec2::new(coordinate("x")?, coordinate("z")?) })
}
