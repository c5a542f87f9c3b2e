//! An agent's exam.

use botyard_referee::tag::EXAM;

use crate::bots::agent;
use crate::support::{assert_marks, sit};

#[test]
fn an_agent_that_only_drives_ahead_and_never_buys_passes_with_a_note() {
    let marks = sit(&EXAM, &[""], || agent("never buys"));
    assert_marks("never buys", &marks, "......", "");
    assert!(matches!(marks.notes(), [note] if note.contains("buy_phase")), "{:?}", marks.notes());
}

#[test]
fn a_null_shoot_and_a_field_of_its_own_are_no_faults() {
    assert_marks("null for false", &sit(&EXAM, &["first"], || agent("null for false")), "......", "");
}

#[test]
fn each_fault_fails_its_duty_with_its_own_cause() {
    for (fault, trial, expected, cause) in [
        ("mute", "", "F?????", "waits for the server"),
        ("wrong greeting", "", "F?????", "register"),
        ("crashes on welcome", "", "F?????", "welcome"),
        ("hangs", "", ".F????", "leaves some ticks out"),
        ("one message a robot", "", ".F????", "a message for each robot"),
        ("misspelt", "", ".F????", "misspelt"),
        ("assumes slot 0", "slot 1", "..F?..", "Slot 1 has 5 to 9"),
        ("idle", "slot 0", "..F...", "all zero"),
        ("crashes with money", "slot 0", "..?F..", "buy_phase"),
        ("wrong item", "slot 0", "..?F..", "SMOKE"),
        ("crashes on a loss", "slot 0", "..?F..", "dead robot"),
        ("crashes on weather", "strange", "....F?", "unknown type"),
        ("strict", "strange", "....F?", "strict"),
        ("fails on close", "first", ".....F", "close as an error"),
        ("never exits", "strange", ".....F", "reconnects for ever"),
    ] {
        assert_marks(fault, &sit(&EXAM, &[trial], || agent(fault)), expected, cause);
    }
}
