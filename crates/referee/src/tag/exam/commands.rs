//! Judges each frame that an agent sends.

use botyard_core::tag::venue::Request;
use botyard_core::tag::{RobotId, Team, robots_of};

use crate::exam::{Duty, Examiner, Failure, Flaw, quote};

const NUMBERS: [&str; 4] = ["robotId", "driveForward", "turnRate", "aimYaw"];
const COMMANDS: &str = r#"{"type": "commands", "commands": [{"robotId": 0, "driveForward": 1, "turnRate": 0, "aimYaw": 0, "shoot": false}]}"#;
const BUY: &str = r#"{"type": "buy", "orders": [{"robotId": 0, "item": "SMOKE"}]}"#;

pub fn judge(
    frame: Option<&str>,
    request: &Request,
    team: Team,
    examiner: &mut Examiner,
) -> Result<(), Failure> {
    let failure = |duty, what: &str, cause: String| {
        Failure::new(duty, format!("It sent {}\n{what}.", quote(frame)), cause)
    };
    let malformed = |duty, what: &str, example| {
        failure(duty, &format!("The server ignores {what}"), format!("The message must be like {example}."))
    };
    let own = robots_of(team);
    let foreign = |duty, id: RobotId| {
        let cause = format!(
            "It assumes its robots' ids. Slot {team} has {} to {}, as the sensors say.",
            own.start,
            own.end - 1
        );
        failure(duty, &format!("Robot {id} is not its own"), cause)
    };
    let json = Flaw::read(frame.unwrap_or_default());
    match request {
        Request::Commands(entries) => {
            let flawed = |Flaw { what, cause }| failure(Duty::Answers, &what, cause);
            let json = json.map_err(flawed)?;
            let list = json["commands"].as_array().filter(|list| list.iter().all(|entry| entry.is_object()));
            let list = list
                .ok_or_else(|| malformed(Duty::Answers, "commands that are no list of objects", COMMANDS))?;
            list.iter()
                .try_for_each(|entry| Flaw::find(entry, &NUMBERS, &["shoot", "deploy"]))
                .map_err(flawed)?;
            let duty = if team == 0 { Duty::Answers } else { Duty::Play };
            let stranger = entries.iter().flatten().find(|(id, _)| !own.contains(id));
            stranger.map_or(Ok(()), |&(id, _)| Err(foreign(duty, id)))
        }
        Request::Buy(orders) => orders.iter().try_for_each(|order| match order {
            Ok(order) if own.contains(&order.robot) => Ok(()),
            Ok(order) => Err(foreign(Duty::Sessions, order.robot)),
            Err(what) => Err(malformed(Duty::Sessions, what, BUY)),
        }),
        Request::Invalid(_) if json.is_ok_and(|json| json["type"].is_string()) => {
            examiner.heard_other(frame, r#"The type of an answer to a tick is "commands"."#);
            Ok(())
        }
        Request::Invalid(what) => Err(malformed(Duty::Answers, what, COMMANDS)),
        _ => Ok(()),
    }
}
