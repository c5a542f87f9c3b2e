//! A lesson as a task: all the points for meeting its goal, and otherwise none.

use botyard_core::lesson::{AimState, Grade};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::{Lesson, Task, Verdict};
use crate::handins::Code;
use crate::schedule::{Participant, Runs};
use crate::tournament::{Files, Placing, Sport, TournamentGame};
use crate::turn_clock::Seat;

/// The game of a lesson whose setup has been checked.
pub struct LessonGame {
    /// The seats before the lesson's bots, and after them.
    pub house_seats: [usize; 2],
    pub begin: Box<dyn Fn() -> Box<dyn TournamentGame> + Sync>,
}

pub struct LessonTask {
    lesson: Lesson,
    game: LessonGame,
}

impl LessonGame {
    pub const NO_GOAL: &str = "it has no goal, so there is nothing to mark";
    pub const HOUSE: &str = "House";
}

impl LessonTask {
    pub fn open(name: &str, sport: &Sport, files: &dyn Files) -> Result<Self, String> {
        let (name, markdown) = (name.trim(), files.lesson(name.trim())?);
        let open = || {
            let lesson = Lesson::read(name, &markdown)?;
            if lesson.game != sport.name {
                return Err(format!("it is for game = {:?}", lesson.game));
            }
            for (_, rival) in lesson.code.iter().enumerate().filter(|&(bot, _)| bot != lesson.setup.pupil) {
                files.check_code(rival).map_err(|why| format!("its rival {why}"))?;
            }
            Ok(Self { game: (sport.open_lesson)(&lesson)?, lesson })
        };
        open().map_err(|cause| format!("lesson {name}: {cause}"))
    }
}

impl Verdict {
    /// Once the goal is met or missed.
    pub fn of_grade(grade: Grade) -> Option<Self> {
        let missed = grade.aims.iter().filter(|aim| aim.state == AimState::Missed).map(|aim| &*aim.text);
        let summary = match grade.passed? {
            true => format!("Passed in {:.1} s", grade.seconds),
            false => format!("Missed: {}", Vec::from_iter(missed).join("; ")),
        };
        Some(Self { summary, figures: json!(grade) })
    }
}

impl Task for LessonTask {
    fn name(&self) -> String {
        self.lesson.title.clone()
    }

    fn scoring(&self) -> String {
        "All the points for meeting the lesson's goal, and otherwise none.".into()
    }

    fn terms(&self) -> Value {
        let Lesson { setup, hidden, has_library, code, .. } = &self.lesson;
        let rivals = code.iter().enumerate().map(|(bot, code)| (bot != setup.pupil).then(|| code.hash()));
        json!([setup.json, setup.bots, hidden, has_library, Vec::from_iter(rivals)])
    }

    fn seat(&self) -> Seat {
        self.game.house_seats[0] + self.lesson.setup.pupil
    }

    fn participants<'a>(&'a self, code: &'a Code) -> Vec<Participant<'a>> {
        let Lesson { setup, has_library, code: given, .. } = &self.lesson;
        let bots = setup.bots.iter().zip(given).enumerate().map(|(bot, (name, given))| {
            let (code, has_library) = if bot == setup.pupil { (code, *has_library) } else { (given, true) };
            Participant { name, runs: Runs::Code { code, has_library } }
        });
        let house = |seats| (0..seats).map(|_| Participant { name: LessonGame::HOUSE, runs: Runs::House });
        let [before, after] = self.game.house_seats.map(house);
        before.chain(bots).chain(after).collect()
    }

    fn begin(&self) -> Box<dyn TournamentGame> {
        (self.game.begin)()
    }

    fn share(&self, placing: &Placing) -> f64 {
        f64::from(placing.figures.get("passed").is_some_and(|it| it == true))
    }

    fn feedback(&self, placing: &Placing) -> Markup {
        let aims = placing.figures.get("aims").and_then(Value::as_array).into_iter().flatten();
        let text = |aim: &Value, field: &str| aim[field].as_str().unwrap_or_default().to_owned();
        html! {
            ul.aims {
                @for aim in aims {
                    li class=(text(aim, "state")) {
                        (text(aim, "text"))
                        @if !text(aim, "progress").is_empty() { span.muted { " · " (text(aim, "progress")) } }
                    }
                }
            }
        }
    }

    fn lesson(&self) -> Option<&Lesson> {
        Some(&self.lesson)
    }
}
