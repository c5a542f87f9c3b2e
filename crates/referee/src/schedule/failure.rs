//! Finds in a bot's output why it stopped, and at which line of its own code.

use serde_json::json;

use super::{BotTrace, Runs};
use crate::handins::Code;
use crate::pattern;
use crate::tournament::Placing;

/// Starts a line that Botyard adds to a bot's output, to say why it ended the bot.
pub const CAUSE_PREFIX: &str = "Botyard ended it: ";
const MAX_CHARS: usize = 300;

/// Improves the summary of a forfeit, which so far tells only what the game saw.
pub fn explain(placing: &mut Placing, runs: &Runs, BotTrace { output, failed_with }: &BotTrace) {
    let short = |text: &str| String::from_iter(text.trim().chars().take(MAX_CHARS));
    let cause = output.lines().last().and_then(|line| line.strip_prefix(CAUSE_PREFIX));
    match (cause, runs, failed_with) {
        (Some(cause), ..) => placing.summary = format!("It {}", short(cause)),
        (_, Runs::Code { code, .. }, Some(_)) if error_in(output).is_some() => {
            let (error, before) = error_in(output).unwrap_or_default();
            let place = place_in(before, &output[before.len()..], code);
            let at = place.map(|(file, line)| format!(" at line {line} of {file}")).unwrap_or_default();
            placing.summary = format!("It stopped{at}: {}", short(error));
            if let Some((file, line)) = place {
                let text = String::from_utf8_lossy(&code.files[file]);
                let text = short(text.lines().nth(line.saturating_sub(1)).unwrap_or_default());
                placing.figures.insert("errorAt".into(), json!({"file": file, "line": line, "text": text}));
            }
        }
        (.., Some(how)) => placing.summary += &format!(", and ended with {how}"),
        _ => {}
    }
}

/// The last line that names an exception, and all that comes before it.
fn error_in(output: &str) -> Option<(&str, &str)> {
    let named = pattern!(r"(?m)^[\w.]*(Error|Exception|Exit|Interrupt|Iteration)\b.*");
    // Whatever its name, an exception of Python's is the first line after its calls that is not indented.
    let after_calls = pattern!(r#"(?m)^  File ".*\n(?: .*\n)*(\S.*)"#);
    let last = after_calls.captures_iter(output).last().and_then(|it| it.get(1));
    let error = last.or_else(|| named.find_iter(output).last())?;
    Some((error.as_str(), &output[..error.start()]))
}

/// The innermost call in the bot's own files. Python lists its calls before the error, and Node after it. Node puts
/// the place of a syntax error before it.
fn place_in<'a>(before: &str, after: &str, code: &'a Code) -> Option<(&'a str, usize)> {
    let place_of = |line: &str| {
        let in_file = |file: &'a String| {
            let (start, rest) = line.split_once(&**file)?;
            let number = pattern!(r#"^(?:", line |:)(\d+)"#).captures(rest)?[1].parse().ok()?;
            pattern!(r#"(^|["(]|at |file://)$"#).is_match(start).then_some((&**file, number))
        };
        code.files.keys().find_map(in_file)
    };
    after.lines().find_map(place_of).or_else(|| before.lines().rev().find_map(place_of))
}
