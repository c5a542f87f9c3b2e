//! Puts a match into words, for the page's feed and the terminal.

use std::cmp::Ordering;

use super::Topic;
use crate::tag::RobotId;
use crate::tag::contest::Tally;
use crate::tag::round::{Round, Target, Verdict, WinReason};
use crate::tag::zones::Zones;

/// Each line with the robot that it is about.
pub fn on_step(round: &Round, names: &[String; 2]) -> Vec<(Topic, RobotId, String)> {
    let team = |robot: RobotId| &names[round.robots[robot].team()];
    let mut lines = Vec::new();
    for (owner, prop) in round.props.iter().enumerate() {
        if let Some(prop) = prop.filter(|prop| prop.since == round.tick) {
            lines.push((Topic::Item, owner, format!("{} deploys {}", team(owner), prop.item.display_name())));
        }
    }
    for (shooter, _) in round.hits().filter(|(_, target)| matches!(target, Target::Decoy(_))) {
        lines.push((Topic::Item, shooter, format!("{} shoots a decoy", team(shooter))));
    }
    for victim in round.fallen() {
        if let Some((shooter, _)) = round.hits().find(|&(_, target)| target == Target::Robot(victim)) {
            lines.push((Topic::Kill, shooter, format!("{} takes out robot {victim}", team(shooter))));
        }
    }
    lines
}

pub fn on_round(tally: &Tally, names: &[String; 2]) -> String {
    let round = tally.rounds_played();
    let Some(Verdict { winner: Some(team), ground }) = tally.verdict else {
        return format!("Round {round} is a draw");
    };
    let how = match ground {
        WinReason::WipeOut => "",
        WinReason::Survivors => " with more survivors",
        WinReason::Health => " with more health",
    };
    format!("{} wins round {round}{how}", names[team])
}

pub fn on_round_with_zones(tally: &Tally, zones: Option<&Zones>, names: &[String; 2]) -> String {
    match zones.filter(|zones| zones.decided).zip(tally.verdict.and_then(|verdict| verdict.winner)) {
        Some((Zones { score, .. }, team)) => {
            format!(
                "{} wins round {} on zones, {} to {}",
                names[team],
                tally.rounds_played(),
                score[team],
                score[1 - team]
            )
        }
        None => on_round(tally, names),
    }
}

pub fn on_match(tally: &Tally, [first, second]: &[String; 2]) -> String {
    let [a, b] = tally.score();
    match a.cmp(&b) {
        Ordering::Greater => format!("{first} beats {second}, {a} to {b}"),
        Ordering::Less => format!("{second} beats {first}, {b} to {a}"),
        Ordering::Equal => format!("{first} and {second} draw, {a} to {b}"),
    }
}
