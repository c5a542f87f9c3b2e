//! What the page's HTML panels show, worded and formatted, so that its scripts hold no rules.

use botyard_core::tag::feed::{Feed, Frame, Summary};
use botyard_core::tag::round::{FULL_HEALTH, Robot};
use botyard_core::tag::shop::Item;
use botyard_core::tag::venue::{TagPlayback, Wait, commentary};
use botyard_core::tag::zones::Zones;
use botyard_core::tag::{Arena, RobotId, TICK_RATE_HZ, Team, robots_of};
use serde::Serialize;
use tsify::Tsify;

use super::Viewpoint;
use super::{arena, grid};
use botyard_web::debugger::{Debuggable, FeedLine};
use botyard_web::livery::Livery;

/// After this long without a tick, the page says that it is waiting for an agent.
const STALLED_MS: f64 = 1500.0;

/// Something that the page's scripts must show or do once.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum TagNews {
    /// The page watches another room.
    Stage,
    Line(FeedLine),
    Rooms {
        rooms: Vec<RoomRow>,
        /// The agents that have registered.
        agents: usize,
    },
    Refusal {
        text: String,
    },
    /// For the next match.
    Chosen {
        objective: &'static str,
        house: &'static str,
    },
}

/// One room in the list of rooms.
#[derive(Serialize, Tsify)]
pub struct RoomRow {
    number: u32,
    title: String,
    state: String,
    /// Each team's name and score.
    teams: Vec<(String, u32)>,
}

/// The text of every panel for one frame.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TagPanels {
    title: String,
    headline: String,
    detail: String,
    pub card: Option<Card>,
    teams: Vec<TeamPanel>,
    viewpoint: Viewpoint,
    /// Each entry's sign, colour and meaning.
    legend: Vec<(char, &'static str, String)>,
    steering: bool,
    may_steer: bool,
    pub live: Option<LiveRoom>,
}

/// The live room that the page watches, whatever is on show.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LiveRoom {
    pub number: u32,
    /// The robot that this page steers there.
    #[tsify(type = "number | undefined")]
    pub steered: Option<RobotId>,
    /// The robots that cannot be taken until the next round.
    #[tsify(type = "number[]")]
    pub out: Vec<RobotId>,
    /// Whether its match is over, and the timeline lacks the start of it.
    pub needs_replay: bool,
}

/// The card over the arena while no round is being played.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    title: String,
    text: String,
    offers_house: bool,
    pub offers_replay: bool,
}

/// One team's half of the scoreboard.
#[derive(Serialize, Tsify)]
pub struct TeamPanel {
    name: String,
    paint: &'static str,
    score: u32,
    money: String,
    robots: Vec<RobotRow>,
    #[tsify(optional)]
    zones: Option<ZoneRow>,
}

/// One team's way to the zone score that wins the round.
#[derive(Serialize, Tsify)]
pub struct ZoneRow {
    held: String,
    score: String,
    share: f64,
}

/// One robot's line on the scoreboard.
#[derive(Serialize, Tsify)]
pub struct RobotRow {
    livery: Livery,
    health: u32,
    /// Of its full health, and of a laser that is ready.
    shares: (f64, f64),
    loadout: String,
    alive: bool,
}

impl TagNews {
    pub fn of(feed: &Feed) -> Option<Self> {
        Some(match feed {
            Feed::Stage => Self::Stage,
            Feed::Line(line) => Self::Line(TagPlayback::describe(line)),
            Feed::Rooms(rooms) => {
                let live = rooms.iter().filter(|room| room.ending.is_none());
                let agents = live
                    .flat_map(|room| [0, 1].map(|team| !room.house[team] && !room.names[team].is_empty()));
                Self::Rooms {
                    rooms: rooms.iter().rev().map(RoomRow::of).collect(),
                    agents: agents.filter(|&agent| agent).count(),
                }
            }
            Feed::Refusal(text) => Self::Refusal { text: text.clone() },
            Feed::Chosen(objective, house) => {
                Self::Chosen { objective: objective.name(), house: house.name() }
            }
            _ => return None,
        })
    }
}

fn title(room: &Summary) -> String {
    format!("{} · {}", room.title(), room.map)
}

fn name(room: &Summary, team: Team) -> String {
    if room.names[team].is_empty() { "Empty seat".into() } else { room.names[team].clone() }
}

impl RoomRow {
    fn of(room: &Summary) -> Self {
        let state = match &room.ending {
            Some(_) if room.aborted => "aborted".into(),
            Some(_) => "ended".into(),
            None if room.names[1].is_empty() => "waiting".into(),
            None => format!("round {}", room.rounds_played + 1),
        };
        Self {
            number: room.number,
            title: title(room),
            state,
            teams: (0..2).map(|team| (name(room, team), room.score[team])).collect(),
        }
    }
}

impl TagPanels {
    /// `silent_ms` is the live game's time since its last frame, and `None` in a review.
    pub fn of(
        arena: &Arena,
        frame: &Frame,
        viewpoint: Viewpoint,
        own: Option<RobotId>,
        silent_ms: Option<f64>,
    ) -> Self {
        let (live, silent_ms) = (silent_ms.is_some(), silent_ms.unwrap_or_default());
        let (room, config) = (&frame.room, &arena.config);
        let round = format!("Round {} of {}", room.rounds_played + 1, config.rounds_per_match);
        let left_s = (config.round_duration_ticks - frame.round.tick).div_ceil(TICK_RATE_HZ);
        let (headline, detail) = match frame.wait {
            Wait::Opponent => ("Waiting".into(), "for an opponent".into()),
            Wait::Orders if room.house[0] || !live => (round, "buy phase".into()),
            Wait::Orders => (
                round,
                format!(
                    "buy phase, {} s left",
                    ((f64::from(config.buy_timeout_ms) - silent_ms) / 1000.0).ceil() as u32
                ),
            ),
            Wait::Commands | Wait::Step if own.is_some_and(|robot| !frame.round.robots[robot].alive()) => {
                (round, "your robot is out until the next round".into())
            }
            Wait::Commands if silent_ms > STALLED_MS => {
                (round, format!("tick {} waits for commands", frame.round.tick))
            }
            Wait::Commands | Wait::Step => (round, format!("{}:{:02} left", left_s / 60, left_s % 60)),
            Wait::Ended => ("Match over".into(), String::new()),
        };
        let legend = match viewpoint {
            Viewpoint::Robot(_) => grid::LEGEND
                .map(|(seen, meaning, colour, _)| ('■', colour, format!("{} {meaning}", seen as u8)))
                .into(),
            _ => arena::legend().map(|(sign, colour, meaning)| (sign, colour, meaning.into())).into(),
        };
        Self {
            live: None,
            title: if let Viewpoint::Robot(id) = viewpoint {
                format!("The grid of robot {id}")
            } else {
                title(room)
            },
            headline,
            detail,
            card: Card::of(frame)
                .filter(|_| live || frame.tally.verdict.is_some() || frame.wait == Wait::Ended),
            teams: (0..2).map(|team| TeamPanel::of(arena, frame, team)).collect(),
            viewpoint,
            legend,
            steering: own.is_some(),
            may_steer: live && room.house.contains(&true) && frame.wait != Wait::Ended,
        }
    }
}

impl Card {
    fn of(Frame { room, wait, tally, zones, .. }: &Frame) -> Option<Self> {
        // The leader comes first, as in the sentence above it.
        let leader = usize::from(tally.round_wins[1] > tally.round_wins[0]);
        let [first, second] =
            [leader, 1 - leader].map(|team| format!("{} {}", room.names[team], tally.round_wins[team]));
        let points = "A round won is worth 2 points, and a draw 1.";
        let rounds = format!("Rounds won: {first}, {second}. Drawn: {}. {points}", tally.round_draws);
        let (title, text) = match wait {
            Wait::Opponent => (
                format!("{} is waiting", room.names[0]),
                "Connect a second agent to the same address.".into(),
            ),
            Wait::Orders if tally.verdict.is_some() => {
                (commentary::on_round_with_zones(tally, zones.as_ref(), &room.names), rounds)
            }
            Wait::Orders => ("Buy phase".into(), "Waiting for both teams to send buy.".into()),
            Wait::Ended => (room.ending.clone()?, rounds),
            Wait::Commands | Wait::Step => return None,
        };
        Some(Self { title, text, offers_house: *wait == Wait::Opponent, offers_replay: false })
    }
}

impl TeamPanel {
    fn of(arena: &Arena, frame: &Frame, team: Team) -> Self {
        Self {
            name: name(&frame.room, team),
            paint: Livery::of_robot(robots_of(team).start).paint,
            score: frame.room.score[team],
            money: format!("${}", frame.tally.money[team]),
            robots: frame.round.team(team).iter().map(|robot| RobotRow::of(arena, robot)).collect(),
            zones: frame.zones.map(|zones| ZoneRow::of(arena, &zones, team)),
        }
    }
}

impl ZoneRow {
    fn of(Arena { config, map }: &Arena, zones: &Zones, team: Team) -> Self {
        let held = map.zones().iter().zip(zones.holders()).filter(|(_, holder)| **holder == Some(team));
        let ids = Vec::from_iter(held.map(|(zone, _)| zone.id.to_string()));
        let (score, target) = (zones.score[team], config.zone_target());
        Self {
            held: match &ids[..] {
                [] => "Holds no zone".into(),
                [id] => format!("Holds zone {id}"),
                _ => format!("Holds {}", ids.join(", ")),
            },
            score: format!("{score} / {target}"),
            share: (f64::from(score) / f64::from(target)).min(1.0),
        }
    }
}

impl RobotRow {
    fn of(arena: &Arena, robot: &Robot) -> Self {
        let charge = 1.0 - f64::from(robot.cooldown) / f64::from(arena.config.laser_cooldown_ticks);
        let loadout = match robot.item {
            _ if !robot.alive() => "Out".into(),
            Some(Item::Invisibility) => format!("Invisible {} s", robot.invisible_for.div_ceil(TICK_RATE_HZ)),
            item => item.map_or("–", Item::display_name).into(),
        };
        let shares =
            (f64::from(robot.health) / f64::from(FULL_HEALTH), if robot.alive() { charge } else { 0.0 });
        Self {
            livery: Livery::of_robot(robot.id),
            health: robot.health,
            shares,
            loadout,
            alive: robot.alive(),
        }
    }
}
