//! A program that was written against the names of an earlier release.
#![allow(deprecated)]

use botyard_referee::desk::Happening::{Connected, Sent};
use botyard_referee::desk::{Desk, Game, Lapse, Letter, Limits, Seat};
use botyard_referee::exam::{Marks, Sitting};
use botyard_referee::race::EXAM;
use botyard_referee::tournament::{Booking, Fixture, Pairing};

struct Finished;

impl Game for Finished {
    fn greet(&mut self, _: Seat, _: Option<&str>, _: &mut Desk) -> Result<(), String> {
        Ok(())
    }

    fn hear(&mut self, _: Seat, _: Option<&str>, _: &mut Desk) {}

    fn advance(&mut self, _: &mut Desk) {}

    fn is_over(&self) -> bool {
        true
    }
}

#[test]
fn a_desk_runs_a_game_of_ones_own_and_a_sitting() {
    let mut desk = Desk::new([true], Limits::default());
    desk.poll(&mut Finished, 0.0);
    assert!(matches!(desk.take_letters()[..], [Letter { seat: 0, .. }]));

    let mut sitting: Box<dyn Sitting> = (EXAM.trials[0].begin)(&Marks::new(&EXAM));
    let mut desk = Desk::new([true], EXAM.limits());
    for happening in [Connected, Sent(Some(r#"{"type":"hello"}"#.into()))] {
        desk.handle(&mut *sitting, 0, happening, 0.0);
    }
    desk.poll(&mut *sitting, 0.0);
    assert!(desk.take_letters()[0].bytes.starts_with(br#"{"type":"welcome""#));
}

#[test]
fn the_other_names_are_there() {
    let booking = Booking { id: "1".into(), pairing: Pairing { place: 0, round: 0, entrants: vec![] } };
    let _: Option<Box<dyn Fixture>> = None;
    assert_eq!([booking.path("a"), Lapse::Left.to_string()], ["games/1/a", "dropped its connection"]);
}
