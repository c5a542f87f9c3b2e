//! The game of a racing lesson that is set as a task.

use botyard_core::race::host::RaceLesson;

use super::heat::Heat;
use super::seats::{RaceSeats, car_of};
use crate::marking::{Attempt, Lesson, LessonGame, Verdict};
use crate::seating::Player;

pub fn open(lesson: &Lesson) -> Result<LessonGame, String> {
    let (race, bots, hidden) =
        (RaceLesson::read(&lesson.setup)?, lesson.setup.bots.clone(), lesson.hidden.clone());
    let house_cars = race.settings.setup.house_cars;
    race.settings.check()?;
    if house_cars + bots.len() > race.settings.rules.capacity {
        return Err("it has more cars than a race holds".into());
    }
    let student = house_cars + lesson.setup.pupil;
    let begin = move || -> Result<_, String> {
        let players = Vec::from_iter(bots.iter().map(|name| Player { name, house: None }));
        let mut seats = RaceSeats::behind_house_cars(race.settings.clone(), &players);
        race.add_latency(&mut seats.venue)?;
        let mut tracker = race.tracker(car_of(student)).ok_or(LessonGame::NO_GOAL)?;
        let names = [vec![LessonGame::HOUSE.into(); house_cars], bots.clone()].concat();
        let judge = move |heat: &Heat| Verdict::of_grade(tracker.grade(heat.venue()));
        Ok(Attempt::new(Heat::of(seats, names), student, hidden.clone(), judge))
    };
    begin()?;
    Ok(LessonGame {
        house_seats: [house_cars, 0],
        begin: Box::new(move || Box::new(begin().expect("it began once"))),
    })
}
