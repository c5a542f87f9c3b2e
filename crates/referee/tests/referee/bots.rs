//! A plain driver and a plain agent, each with one fault by name.

use botyard_core::math::{Vec2, angle_of, wrap_angle};
use botyard_core::race::car::{pursuit_curvature, steer_for};
use botyard_core::race::track::Track;
use botyard_referee::turn_clock::{BotEvent, Exit};
use serde_json::{Value, json};

use crate::support::Bot;

fn start(fault: &str, first_message: Value) -> Vec<BotEvent> {
    let sent = |text: String| vec![BotEvent::Connected, BotEvent::Sent(Some(text))];
    match fault {
        "absent" => vec![],
        "exits at once" => vec![BotEvent::Exited],
        "mute" => vec![BotEvent::Connected],
        "wrong greeting" => sent(r#"{"type":"hi"}"#.into()),
        _ => sent(first_message.to_string()),
    }
}

fn exit(fault: &str) -> Exit {
    match fault {
        "fails on close" => Exit::Failed("exit code 1".into()),
        "never exits" => Exit::Lingered,
        _ => Exit::Clean,
    }
}

#[derive(Default)]
pub struct Driver {
    fault: String,
    cruise: f64,
    track: Option<Track>,
    answers: u64,
    halted: bool,
    offset_sum: f64,
}

pub fn driver(fault: &str) -> Box<dyn Bot> {
    driver_at(fault, 25.0)
}

pub fn driver_at(fault: &str, cruise: f64) -> Box<dyn Bot> {
    Box::new(Driver { fault: fault.into(), cruise, ..Driver::default() })
}

impl Driver {
    fn steer(&mut self, you: &Value) -> f64 {
        let number = |key: &str| you[key].as_f64().unwrap();
        let (track, pos) =
            (self.track.as_ref().unwrap(), serde_json::from_value::<Vec2>(you["pos"].clone()).unwrap());
        let (file, s) = (track.file(), number("s") + 5.0 + 0.25 * number("speed"));
        let point = |index: usize| file.centerline[index % file.centerline.len()];
        let target = match &*self.fault {
            "ignores startFinish" => point((s / 2.5) as usize),
            "counts points" => point(file.start_finish + (s / 2.5) as usize),
            "looks too far" => track.pose(s + 50.0, 0.0).0,
            "keeps to a wide lane" => track.pose(s, 4.2).0,
            _ => track.pose(s, 0.0).0,
        };
        let steer = steer_for(pursuit_curvature(pos, number("heading"), target));
        match &*self.fault {
            "reversed" => -steer,
            "never steers" => 0.0,
            "steers too little" => steer / 12.0,
            "only turns left" if file.name.contains("clockwise") => steer.abs(),
            "does not wrap" => (angle_of(target - pos) - number("heading")).clamp(-1.0, 1.0),
            "Stanley without a wrap" => {
                let error = angle_of(track.pose(number("s") + 2.0, 0.0).1) - number("heading");
                (1.6 * (error - angle_of(Vec2::new(number("speed") + 0.1, number("d"))))).clamp(-1.0, 1.0)
            }
            "winds up" => {
                self.offset_sum += number("d") * 0.02;
                let error = wrap_angle(angle_of(track.pose(number("s") + 3.0, 0.0).1) - number("heading"));
                (1.5 * error - 0.1 * number("d") - 0.03 * self.offset_sum).clamp(-1.0, 1.0)
            }
            _ => steer,
        }
    }

    fn answer(&mut self, state: &Value) -> Result<Vec<String>, ()> {
        let (you, session, tick) = (&state["you"], state["session"].as_str().unwrap(), &state["tick"]);
        let throttle = !self.halted && you["speed"].as_f64().unwrap() < self.cruise;
        let mut control = json!({"type": "control", "tick": tick, "throttle": u8::from(throttle), "brake": 0, "steer": self.steer(you)});
        self.answers += 1;
        match &*self.fault {
            "crashes" if self.answers > 200 => return Err(()),
            "hangs" if self.answers > 200 => return Ok(vec![]),
            "every other state" if self.answers.is_multiple_of(2) => return Ok(vec![]),
            "silent in the countdown" if session == "countdown" => return Ok(vec![]),
            "silent in practice" if session == "open" => return Ok(vec![]),
            "crashes while serving" if you["flags"][0] == "serving" => return Err(()),
            "strict" if you.get("humidity").is_some() => return Err(()),
            "indexes cars" if state["cars"].get(you["carId"].as_u64().unwrap() as usize).is_none() => {
                return Err(());
            }
            "goes home" if you["lap"] == 1 && session == "racing" => return Err(()),
            "no echo" => control["tick"] = Value::Null,
            "counts ticks" => control["tick"] = json!(150 + self.answers),
            "strings" => control["throttle"] = json!("1"),
            "NaN" => return Ok(vec![control.to_string().replace(r#""brake":0"#, r#""brake":NaN"#)]),
            "misspelt" => return Ok(vec![control.to_string().replace("steer", "steering")]),
            "wrong type" => control["type"] = json!("controls"),
            "no throttle" => control["throttle"] = json!(0),
            "only practises" if session != "open" => control["throttle"] = json!(0),
            "only races" if session == "open" => control["throttle"] = json!(0),
            "out of range" => control["brake"] = json!(-3),
            "changes its mind" => {
                let second = json!({"type": "control", "tick": tick, "steer": 1});
                return Ok(vec![control.to_string(), second.to_string()]);
            }
            _ => {}
        }
        control["brake"] = if self.halted { json!(1) } else { control["brake"].take() };
        Ok(vec![control.to_string()])
    }
}

impl Bot for Driver {
    fn start(&mut self) -> Vec<BotEvent> {
        start(&self.fault, json!({"type": "hello", "protocol": 0, "role": "driver", "name": "Candidate"}))
    }

    fn receive(&mut self, message: &Value) -> Result<Vec<String>, ()> {
        let kind = message["event"].as_str().or(message["type"].as_str()).unwrap();
        match (&*self.fault, kind) {
            ("crashes on welcome", "welcome")
            | ("crashes on error", "error")
            | ("crashes on weather", "weather")
            | ("crashes on safety_car", "safety_car")
            | ("crashes on leaderboard", "leaderboard")
            | ("crashes on car_joined", "car_joined")
            | ("crashes on finish", "finish") => return Err(()),
            ("crashes on own lap", "lap") if message["carId"] == 0 => return Err(()),
            ("stays frozen", "countdown")
            | ("parks for a penalty", "penalty")
            | ("parks on error", "error") => {
                self.halted = true;
            }
            (_, "welcome") => self.track = Some(Track::from_json(&message.to_string()).unwrap()),
            (_, "state") => return self.answer(message),
            _ => {}
        }
        Ok(vec![])
    }

    fn thinks_ms(&self) -> f64 {
        match &*self.fault {
            "thinks long" => 400.0,
            "plans long" if self.answers == 1 => 20_000.0,
            _ => 1.0,
        }
    }

    fn quits_cleanly(&self) -> bool {
        self.fault == "goes home"
    }

    fn patience_ms(&self) -> f64 {
        if self.fault == "impatient" { 1000.0 } else { f64::INFINITY }
    }

    fn exit(&self) -> Exit {
        exit(&self.fault)
    }
}

pub struct Agent(String);

pub fn agent(fault: &str) -> Box<dyn Bot> {
    Box::new(Agent(fault.into()))
}

impl Agent {
    fn answer(&self, sensors: &Value) -> Result<Vec<String>, ()> {
        let robots = sensors["robots"].as_array().unwrap();
        let command = |(n, robot): (usize, &Value)| {
            let id = if self.0 == "assumes slot 0" { json!(n) } else { robot["robotId"].clone() };
            json!({"robotId": id, "driveForward": 1, "turnRate": 0, "aimYaw": robot["yaw"], "shoot": robot["cooldownTicks"] == 0})
        };
        let commands =
            Vec::from_iter(robots.iter().enumerate().filter(|it| it.1["alive"] == true).map(command));
        let message = |commands: &[Value]| json!({"type": "commands", "commands": commands}).to_string();
        Ok(match &*self.0 {
            "crashes" if sensors["tick"] == 50 => return Err(()),
            "hangs" if sensors["tick"] == 50 => vec![],
            "crashes on a loss" if commands.len() < 5 => return Err(()),
            "strict" if sensors.get("humidity").is_some() => return Err(()),
            "one message a robot" => commands.chunks(1).map(message).collect(),
            "misspelt" => vec![message(&commands).replace("driveForward", "drive")],
            "null for false" => vec![message(&commands).replace("false", "null").replace("turnRate", "mood")],
            "idle" => vec![message(&[])],
            _ => vec![message(&commands)],
        })
    }
}

impl Bot for Agent {
    fn start(&mut self) -> Vec<BotEvent> {
        start(&self.0, json!({"type": "register", "name": "Candidate"}))
    }

    fn receive(&mut self, message: &Value) -> Result<Vec<String>, ()> {
        let buy = |orders: Value| Ok(vec![json!({"type": "buy", "orders": orders}).to_string()]);
        match (&*self.0, message["type"].as_str().unwrap()) {
            ("crashes on welcome", "welcome") | ("crashes on weather", "weather") => Err(()),
            ("crashes with money", "buy_phase") if message["money"] != 0 => Err(()),
            ("wrong item", "buy_phase") if message["money"] != 0 => {
                buy(json!([{"robotId": 0, "item": "smoke"}]))
            }
            ("never buys", "buy_phase") => Ok(vec![]),
            (_, "buy_phase") => buy(json!([])),
            (_, "tick") => self.answer(&message["sensors"]),
            _ => Ok(vec![]),
        }
    }

    fn exit(&self) -> Exit {
        exit(&self.0)
    }
}
