//! Judges each frame that a driver sends.

use botyard_core::race::Tick;
use botyard_core::race::venue::Request;

use crate::exam::{Duty, Examiner, Failure, Flaw, quote};

const EXAMPLE: &str = r#"{"type": "control", "tick": 12, "throttle": 1.0, "brake": 0.0, "steer": -0.3}"#;

/// `now` is the tick of the last state.
pub fn judge(
    frame: Option<&str>,
    request: &Request,
    now: Tick,
    examiner: &mut Examiner,
) -> Result<(), Failure> {
    let failure = |what: &str, cause: String| {
        Failure::new(Duty::Answers, format!("At tick {now} it sent {}\n{what}.", quote(frame)), cause)
    };
    let json = Flaw::read(frame.unwrap_or_default());
    match request {
        &Request::Control { controls, tick } => {
            let checked = json.and_then(|json| Flaw::find(&json, &["throttle", "brake", "steer"], &["tick"]));
            checked.map_err(|Flaw { what, cause }| failure(&what, cause))?;
            if controls.clamped() != controls {
                examiner.note("Some controls are out of range, and the server clamps them.".into());
            }
            match tick {
                Some(tick) if tick == now => {}
                Some(_) => examiner.heard_other(
                    frame,
                    "It echoes the wrong tick. Take tick from the state that it answers, and do not count.",
                ),
                None => examiner.heard_other(
                    frame,
                    "It does not echo the state's tick as a number, so lockstep waits for it in vain.",
                ),
            }
        }
        Request::Invalid(cause) if json.is_ok_and(|json| json["type"] == "say") => {
            examiner.note(format!("A say was refused: {cause}."));
        }
        Request::Invalid(cause) => {
            return Err(failure(
                &format!("The server refuses it: {cause}"),
                format!("A control is a text frame like {EXAMPLE}."),
            ));
        }
        Request::Unknown => examiner.heard_other(frame, r#"The type of a control is "control"."#),
        Request::Draw(Err(cause)) => examiner.note(format!("A draw was refused: {cause}.")),
        _ => {}
    }
    Ok(())
}
