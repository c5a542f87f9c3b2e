//! Joins bots in memory to a turn clock, and stands in for the disk.

use botyard_core::link::Class;
use botyard_core::race::track::{Track, circuits};
use botyard_core::race::venue::RacePlayback;
use botyard_core::replay::file::Replay;
use botyard_core::replay::{Playback, Timeline};
use botyard_core::tag::map::Map;
use botyard_core::tag::venue::TagPlayback;
use botyard_referee::exam::{Exam, Marks, Verdict};
use botyard_referee::tournament::{Files, Mistake, Plan, Program};
use botyard_referee::turn_clock::{BotEvent, Exit, Limits, RefereedGame, TurnClock};
use serde_json::Value;

pub trait Bot {
    fn start(&mut self) -> Vec<BotEvent>;

    /// `Err` is a crash.
    fn receive(&mut self, message: &Value) -> Result<Vec<String>, ()>;

    fn thinks_ms(&self) -> f64 {
        0.0
    }

    /// Whether what looks like its crash is an exit with code 0.
    fn quits_cleanly(&self) -> bool {
        false
    }

    /// After this much silence it takes the server for dead.
    fn patience_ms(&self) -> f64 {
        f64::INFINITY
    }

    fn exit(&self) -> Exit {
        Exit::Clean
    }
}

/// Plays a game to its end, and tells how each bot's program ended.
pub fn play(game: &mut dyn RefereedGame, bots: &mut [Option<Box<dyn Bot>>], limits: Limits) -> Vec<Exit> {
    let (mut clock, mut now_ms) = (TurnClock::new(bots.iter().map(Option::is_some), limits), 0.0);
    let (mut exits, mut heard_at_ms) = (vec![None; bots.len()], vec![0.0; bots.len()]);
    // Last seat first, since seats must not depend on who comes first.
    for (seat, bot) in bots.iter_mut().enumerate().rev() {
        bot.iter_mut().flat_map(|bot| bot.start()).for_each(|it| clock.handle(game, seat, it, now_ms));
    }
    while !game.is_over() {
        let (went_on, messages) = (clock.poll(game, now_ms), clock.take_messages());
        if !went_on && messages.is_empty() {
            now_ms = clock.deadline_ms().unwrap();
        }
        let mut events = Vec::new();
        for message in messages.into_iter().filter(|message| !matches!(message.class, Class::Close(_))) {
            let (seat, bot) = (message.seat, bots[message.seat].as_mut().unwrap());
            if exits[seat].is_some() {
                continue;
            }
            let silence_ms = now_ms - std::mem::replace(&mut heard_at_ms[seat], now_ms);
            match if silence_ms > bot.patience_ms() { Err(()) } else { bot.receive(&parse(&message.bytes)) } {
                Ok(frames) => {
                    let at_ms = now_ms + bot.thinks_ms();
                    events.extend(frames.into_iter().map(|it| (at_ms, seat, BotEvent::Sent(Some(it)))));
                }
                Err(()) => {
                    exits[seat] = Some(if bot.quits_cleanly() {
                        Exit::Clean
                    } else {
                        Exit::Failed("exit code 1".into())
                    });
                    events.push((now_ms + bot.thinks_ms(), seat, BotEvent::Left));
                }
            }
        }
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (at_ms, seat, event) in events {
            while let Some(due_ms) = clock.deadline_ms().filter(|&due_ms| due_ms < at_ms) {
                clock.poll(game, due_ms);
            }
            now_ms = at_ms;
            clock.handle(game, seat, event, now_ms);
        }
    }
    let exit =
        |(crash, bot): (Option<Exit>, &Option<Box<dyn Bot>>)| crash.or(bot.as_ref().map(|bot| bot.exit()));
    exits.into_iter().zip(&*bots).map(|it| exit(it).unwrap_or(Exit::Clean)).collect()
}

/// Without laser tag's grids, which are slow to parse and which no bot here reads.
fn parse(bytes: &[u8]) -> Value {
    let mut parts = std::str::from_utf8(bytes).unwrap().split(r#""grid":["#);
    let start = parts.next().unwrap().to_string();
    serde_json::from_str(&parts.fold(start, |text, part| text + r#""grid":["# + &part[2 * 41 * 41 - 1..]))
        .unwrap()
}

/// Sits the trials whose names have one of these words, as the bridge does.
pub fn sit(exam: &'static Exam, words: &[&str], bot: impl Fn() -> Box<dyn Bot>) -> Marks {
    let mut marks = Marks::new(exam);
    for trial in exam.trials.iter().filter(|trial| words.iter().any(|word| trial.name.contains(word))) {
        if marks.wants(trial) {
            let mut sitting = (trial.begin)(&marks);
            let exits = play(&mut *sitting, &mut [Some(bot())], exam.limits());
            let findings = sitting.finish();
            let replay = findings.replay.clone();
            if marks.enter(trial, findings, &exits[0]) {
                verify(&replay);
            }
        }
    }
    marks
}

/// A character for each duty: `.` for a pass, `F` for a failure and `?` for untested.
pub fn verdicts(marks: &Marks) -> String {
    let message = |verdict| match verdict {
        Verdict::Pass => '.',
        Verdict::Fail => 'F',
        Verdict::Untested => '?',
    };
    marks.marks().iter().map(|mark| message(mark.verdict)).collect()
}

#[track_caller]
pub fn assert_marks(fault: &str, marks: &Marks, expected: &str, cause: &str) {
    let failures = Vec::from_iter(marks.marks().into_iter().filter(|mark| mark.verdict == Verdict::Fail));
    assert_eq!(verdicts(marks), expected, "{fault}: {failures:#?}");
    assert!(failures.iter().all(|it| it.cause.as_ref().unwrap().contains(cause)), "{fault}: {failures:#?}");
}

/// The ticks of a replay, all of which must match.
#[track_caller]
pub fn verify(bytes: &[u8]) -> u64 {
    fn ticks<G: Playback>(replay: &Replay) -> u64 {
        let (timeline, fault) = Timeline::<G>::from_replay(replay).unwrap();
        assert_eq!(fault.map(|fault| fault.to_string()), None);
        timeline.head().tick() - timeline.first_tick()
    }
    let replay = Replay::read(bytes).unwrap();
    if replay.label.game == "race" { ticks::<RacePlayback>(&replay) } else { ticks::<TagPlayback>(&replay) }
}

/// The built-in tracks and maps, a venue file, a folder, and every program but `missing`.
pub struct BuiltIn;

impl Files for BuiltIn {
    fn text(&self, path: &str) -> Result<String, String> {
        (path == "small.json").then(|| r#"{"rules": {"capacity": 4}}"#.into()).ok_or("no such file".into())
    }

    fn track(&self, name: &str) -> Result<Track, String> {
        Ok(Track::clone(&circuits::named(name).ok_or("no such track")?.track()))
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        Map::named(name).ok_or("no such map".into())
    }

    fn lesson(&self, name: &str) -> Result<String, String> {
        let path = format!("{}/../../www/static/lessons/{name}.md", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).map_err(|_| "no such lesson".into())
    }

    fn check_folder(&self, folder: &str) -> Result<(), String> {
        (folder == "bots").then_some(()).ok_or("no such folder".into())
    }

    fn check_program(&self, program: &Program) -> Result<(), String> {
        (program.words[0] != "missing").then_some(()).ok_or("no such program".into())
    }
}

pub fn read(file: &str) -> Result<Plan, Mistake> {
    Plan::read(file, "Untitled", &BuiltIn)
}

/// Each entrant's command is its name, and a house bot's name is capitalised.
pub fn plan(top: &str, names: &[impl AsRef<str>]) -> Plan {
    let entrant = |name: &str| match name {
        "Tortoise" | "Rocket" | "Apex" | "House" => format!("[[entrant]]\nhouse = {name:?}\n"),
        _ => format!("[[entrant]]\nname = {name:?}\ncommand = [{name:?}]\n"),
    };
    read(&format!("{top}\n{}", String::from_iter(names.iter().map(|name| entrant(name.as_ref()))))).unwrap()
}
