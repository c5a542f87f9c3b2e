//! Why a collision was or was not penalised, in words and as geometry to draw.

use crate::math::Vec2;
use crate::race::CarId;
use crate::race::car::Body;
use crate::race::event::{Event, Offence};
use crate::race::venue::Venue;
use crate::race::world::Incident;

const CONTACT_RULE: &str = "A car is at fault if it is moving toward the other, and at least half as fast as the other \
    is moving toward it. Speeds count along the dashed line, which is square to where they touched.";
const WALL_RULE: &str = "A car leaves the track when any part of it would cross the edge. It is penalised once for each \
    excursion, and in a race that lap gets no time.";
const OBSTACLE_RULE: &str = "Touching a cone or a barrier counts as leaving the track. A car is penalised once for each \
    excursion, and in a race that lap gets no time.";

const SPIN_DEGREES: f64 = 12.0;
const UNDERSTEER_PERCENT: f64 = 95.0;

/// The debugger's account of one collision.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    pub title: String,
    pub sentence: String,
    pub rule: &'static str,
    /// Where they touched, and the unit normal there.
    pub at: Vec2,
    pub normal: Vec2,
    pub arrows: Vec<Arrow>,
}

/// One car at the touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    pub livery: usize,
    pub body: Body,
    /// The unit vector toward what it hit, and its speed along that.
    pub toward: Vec2,
    pub speed: f64,
}

impl Explanation {
    /// Of a collision that this car began in the venue's last tick. One that it was penalised for comes first.
    pub fn of(venue: &Venue, car: CarId) -> Option<Self> {
        let explained =
            venue.world().incidents().iter().filter_map(|incident| Self::of_incident(venue, car, incident));
        explained.min_by_key(|(penalised, _)| !penalised).map(|(_, explanation)| explanation)
    }

    fn of_incident(venue: &Venue, own: CarId, incident: &Incident) -> Option<(bool, Self)> {
        let arrow = |car, body: Body, toward| {
            Some(Arrow { livery: venue.seat(car)?.livery, body, toward, speed: body.vel().dot(toward) })
        };
        let name = &venue.seat(own)?.name;
        match *incident {
            Incident::Wall { car, body, outward } if car == own => {
                let (arrow, penalty) = (arrow(car, body, outward)?, penalty(venue, car, Offence::OffTrack));
                let angle = libm::asin(body.course().dot(outward).clamp(0.0, 1.0)).to_degrees();
                let hit = venue.world().what_stopped(car);
                let (reached, closed_on, rule) = match venue.world().obstacle_hit_by(car) {
                    Some(_) => (&*hit, "it", OBSTACLE_RULE),
                    None => ("the edge", &*hit, WALL_RULE),
                };
                let sentence = format!(
                    "{name} reached {reached} at {:.1} m/s and an angle of {angle:.0}°, closing on {closed_on} at {:.1} m/s. {}{}",
                    body.speed,
                    arrow.speed.max(0.0),
                    loss_of_grip(venue, car, &body).unwrap_or_default(),
                    penalty
                        .map_or(format!("{name} is not racing, so there is no penalty."), |seconds| format!(
                            "That is a penalty of {seconds} s."
                        )),
                );
                let (title, at) = (format!("{name} hit {hit}"), body.pos + outward * body.extent(outward));
                Some((
                    penalty.is_some(),
                    Self { title, sentence, rule, at, normal: outward, arrows: vec![arrow] },
                ))
            }
            Incident::Contact { cars, bodies, normal, approach, at_fault, excused } => {
                let side = cars.iter().position(|&car| car == own)?;
                let other = &venue.seat(cars[1 - side])?.name;
                let motion = |speed: f64, whom: &str| {
                    format!(
                        "{} {whom} at {:.1} m/s",
                        if speed < 0.0 { "away from" } else { "toward" },
                        speed.abs()
                    )
                };
                let verdicts =
                    [side, 1 - side].map(|side| verdict(venue, cars[side], at_fault[side], excused[side]));
                let sentence = format!(
                    "{name} was moving {}, and {other} {}, so they closed at {:.1} m/s. {}",
                    motion(approach[side], other),
                    motion(approach[1 - side], name),
                    (approach[0] + approach[1]).max(0.0),
                    verdicts.join(" "),
                );
                let arrows = vec![arrow(cars[0], bodies[0], normal)?, arrow(cars[1], bodies[1], -normal)?];
                let (title, at) =
                    (format!("{name} and {other} collided"), bodies[0].pos.midpoint(bodies[1].pos));
                Some((
                    at_fault[side] && !excused[side],
                    Self { title, sentence, rule: CONTACT_RULE, at, normal, arrows },
                ))
            }
            Incident::Wall { .. } => None,
        }
    }
}

/// What the tyres had to do with a wall hit, if the car has any.
fn loss_of_grip(venue: &Venue, car: CarId, body: &Body) -> Option<String> {
    let (world, slip) = (venue.world(), body.slip().abs().to_degrees());
    let (tyres, grip) = (world.tyres(world.car(car)?)?, world.model().grip());
    let [front, rear] = tyres.usage.map(|usage| 100.0 * usage);
    Some(if slip > SPIN_DEGREES && tyres.sliding()[1] {
        format!(
            "That was a spin: the rear tyres had let go, and it pointed {slip:.0}° away from where it was going. "
        )
    } else if front > UNDERSTEER_PERCENT {
        let radius = body.speed * body.speed / grip;
        format!(
            "That was understeer: the front tyres had no more grip, and at that speed no bend tighter than a \
            radius of {radius:.0} m can be held. "
        )
    } else {
        format!(
            "The tyres had grip to spare, with {front:.0}% in use in front and {rear:.0}% behind, so it was steered there. "
        )
    })
}

fn verdict(venue: &Venue, car: CarId, at_fault: bool, excused: bool) -> String {
    let name = venue.seat(car).map_or("", |seat| &seat.name);
    let flagged = venue.world().events().contains(&Event::BlackFlag { car_id: car });
    match penalty(venue, car, Offence::Contact) {
        _ if !at_fault => format!("{name} is not at fault."),
        _ if excused => format!("{name} is excused, because a penalty had just slowed the other car."),
        None => format!("{name} is at fault, but is not racing, so there is no penalty."),
        Some(seconds) if flagged => {
            let contacts = venue.settings().rules.black_flag_contacts;
            format!(
                "{name} is at fault and gets {seconds} s. That is contact penalty {contacts}: a black flag."
            )
        }
        Some(seconds) => format!("{name} is at fault and gets {seconds} s."),
    }
}

fn penalty(venue: &Venue, car: CarId, offence: Offence) -> Option<f64> {
    venue.world().events().iter().find_map(|event| match *event {
        Event::Penalty { car_id, seconds, reason } if (car_id, reason) == (car, offence) => Some(seconds),
        _ => None,
    })
}
