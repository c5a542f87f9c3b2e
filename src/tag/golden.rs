//! Whole, eventful matches, whose hashes must be the same on every platform.

use serde::Serialize;
use xxhash_rust::xxh64::Xxh64;

use super::config::Objective;
use super::house::{HouseTeam, Level};
use super::venue::{Message, Outgoing, Request, Settings, Topic, Venue, Wait};
use super::{Arena, robots_of, wire};
use crate::link::ConnId;

/// The hash, and figures that show a reader what changed when it does.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// Of every byte that the match put on the wire.
    pub hash: String,
    pub score: [u32; 2],
    pub kills: u32,
    /// Smoke and decoys put out, and decoys shot.
    pub items: u32,
}

/// Two house teams play as outside agents, so they have nothing but their messages.
pub fn run() -> Summary {
    play(Settings::default(), [Level::House; 2])
}

/// The same for zones, between the house and the veteran.
pub fn run_for_zones() -> Summary {
    let mut settings = Settings::default();
    (settings.config.objective, settings.config.rounds_per_match) = (Objective::Zones, 4);
    settings.config.set_zone_target(900);
    play(settings, [Level::House, Level::Veteran])
}

fn play(mut settings: Settings, levels: [Level; 2]) -> Summary {
    settings.config.starting_money = 480;
    let arena = Arena { config: settings.config, map: settings.maps[0].clone() };
    let mut venue = Venue::new(settings).expect("these settings are valid");
    let mut teams = [0, 1].map(|slot| HouseTeam::of_level(levels[slot], slot as u64 + 1));
    for conn in [0, 1].map(ConnId) {
        venue.handle_open(conn, None);
        venue.handle_request(conn, Request::Register { name: None });
    }

    let (mut summary, mut hash, mut text) = (Summary::default(), Xxh64::new(0), Vec::new());
    loop {
        text.clear();
        match venue.poll() {
            None if venue.room(1).is_some_and(|room| room.wait() == Wait::Ended) => break,
            None => venue.advance(1),
            Some(Outgoing::Send(conn, message)) => {
                wire::write_message(&mut text, &message);
                hash.update(&text);
                let slot = conn.0 as usize;
                match message.plain() {
                    Message::BuyPhase { money, .. } => {
                        venue.handle_request(
                            conn,
                            Request::Buy(teams[slot].buy(slot, *money).into_iter().map(Ok).collect()),
                        );
                    }
                    Message::Tick(sensors) => {
                        let commands = robots_of(slot).zip(teams[slot].play_with_zones(
                            &arena,
                            sensors,
                            message.zones(),
                        ));
                        venue.handle_request(conn, Request::Commands(commands.map(Ok).collect()));
                    }
                    Message::MatchEnd { tally, .. } => summary.score = tally.score(),
                    _ => {}
                }
            }
            Some(Outgoing::Line(_, line)) => {
                summary.kills += u32::from(line.topic == Topic::Kill);
                summary.items += u32::from(line.topic == Topic::Item);
            }
            Some(_) => {}
        }
    }
    Summary { hash: format!("{:016x}", hash.digest()), ..summary }
}
