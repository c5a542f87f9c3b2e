//! A driver's exam.

use botyard_referee::race::EXAM;

use crate::bots::{driver, driver_at};
use crate::support::{assert_marks, sit, verdicts};

const ALL: &[&str] = &[""];

#[test]
fn a_sound_driver_passes_without_a_note() {
    let marks = sit(&EXAM, ALL, || driver("none"));
    assert_eq!((&*verdicts(&marks), marks.notes(), marks.passed()), ("......", &[][..], true));
}

#[test]
fn a_driver_that_is_broken_in_one_duty_fails_that_one_alone() {
    for (fault, expected, cause) in [
        ("mute", "F?????", "waits for the server"),
        ("counts ticks", ".F....", "wrong tick"),
        ("reversed", "..F...", "sign is reversed"),
        ("silent in the countdown", "...F..", "countdown"),
        ("crashes on error", "....F.", "error as fatal"),
        ("fails on close", ".....F", "close as an error"),
    ] {
        let marks = sit(&EXAM, &["first", "skipped", "penalty", "strange"], || driver(fault));
        assert_marks(fault, &marks, expected, cause);
        assert!(!marks.passed());
    }
}

#[test]
fn each_fault_gets_its_own_cause() {
    for (fault, trial, expected, cause) in [
        ("absent", "first", "F??..?", "ignores --server"),
        ("exits at once", "first", "F??..?", "does not take --server"),
        ("wrong greeting", "first", "F??..?", r#""type": "hello""#),
        ("crashes on welcome", "first", "F??..?", "welcome"),
        ("no echo", "first", ".F?..?", "does not echo"),
        ("every other state", "first", ".F?..?", "leaves some states out"),
        ("strings", "first", ".F?..?", r#""throttle": 1.0"#),
        ("NaN", "first", ".F?..?", "divides by zero"),
        ("misspelt", "first", ".F?..?", "misspelt"),
        ("wrong type", "first", ".F?..?", r#"is "control""#),
        ("crashes", "first", ".?F..?", "own code fails"),
        ("no throttle", "first", "..F...", "never gives any throttle"),
        ("never steers", "first", "..F...", "never steers"),
        ("does not wrap", "first", "..F...", "Wrap each difference"),
        ("Stanley without a wrap", "first", "..F...", "Wrap each difference"),
        ("silent in practice", "first", ".F?..?", "open practice"),
        ("looks too far", "first", "..F...", "cuts the corner"),
        ("steers too little", "first", "..F...", "runs wide"),
        ("only turns left", "clockwise", "..F...", "anticlockwise"),
        ("ignores startFinish", "moved", "..F...", "startFinish"),
        ("counts points", "uneven", "..F...", "counts points"),
        ("keeps to a wide lane", "narrow", "..F...", "halfWidth"),
        ("stays frozen", "penalty", "...F..", "green flag"),
        ("only practises", "penalty", "...F..", "green flag"),
        ("parks for a penalty", "penalty", "...F..", "penalty"),
        ("crashes while serving", "penalty", "...F..", "penalty"),
        ("crashes on finish", "penalty", "...F..", "results"),
        ("indexes cars", "sprint", "...F..", "index into cars"),
        ("crashes on car_joined", "strange", "....F.", "unknown event"),
        ("crashes on weather", "strange", "....F.", "unknown type"),
        ("crashes on leaderboard", "strange", "....F.", "unknown type"),
        ("crashes on safety_car", "strange", "....F.", "unknown event"),
        ("strict", "strange", "....F.", "strict"),
        ("parks on error", "strange", "....F.", "error as fatal"),
        ("never exits", "first", ".....F", "reconnects for ever"),
    ] {
        assert_marks(fault, &sit(&EXAM, &[trial], || driver(fault)), expected, cause);
    }
}

#[test]
fn a_clean_driver_passes_however_slow_fast_or_odd() {
    for (fault, cruise) in [
        ("none", 4.0),
        ("none", 45.0),
        ("only races", 25.0),
        ("winds up", 20.0),
        ("changes its mind", 25.0),
        ("goes home", 25.0),
        ("plans long", 25.0),
    ] {
        let marks = sit(&EXAM, &["first", "penalty", "strange"], || driver_at(fault, cruise));
        assert_marks(fault, &marks, "......", "");
    }
}

#[test]
fn what_is_allowed_but_seldom_meant_gets_a_note() {
    for (fault, note) in [("thinks long", "400 ms for an answer"), ("out of range", "clamps")] {
        let marks = sit(&EXAM, &["first"], || driver(fault));
        assert!(marks.passed() && marks.notes()[0].contains(note), "{:?}", marks.notes());
    }
}
