//! What one driver is told each tick: the typed form of the `state` message.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::car::Controls;
use super::event::Phase;
use super::grip::Turning;
use super::{CarId, Tick};
use crate::math::Vec2;

/// `state.you`. Times are in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct You {
    pub car_id: CarId,
    pub pos: Vec2,
    pub heading: f64,
    pub speed: f64,
    pub vel: Vec2,
    pub s: f64,
    pub d: f64,
    pub lap: i32,
    pub last_lap: Option<f64>,
    pub best_lap: Option<f64>,
    pub applied: Controls,
    pub latency: Tick,
    pub flags: Vec<Flag>,
}

/// One of the words in `you.flags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flag {
    Serving,
    Ghosted,
    Stalled,
    Dsq,
}

/// One entry of `state.cars`, but for its `say`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Beacon {
    pub car_id: CarId,
    pub name: Arc<str>,
    pub pos: Vec2,
    pub heading: f64,
    pub vel: Vec2,
    pub s: f64,
    pub d: f64,
    pub lap: i32,
    pub ghosted: bool,
}

/// A beacon as it was last sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transmission {
    pub beacon: Beacon,
    pub say: Option<Arc<str>>,
    /// Where the car really was, which decides who hears it.
    pub source: Vec2,
}

/// One driver's knowledge of one tick.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub tick: Tick,
    pub phase: Phase,
    pub you: &'a You,
    /// Empty unless the venue has rays.
    pub rays: &'a [f64],
    /// Of a car with grip.
    pub turning: Option<Turning>,
    pub(crate) transmissions: &'a [Transmission],
    pub(crate) range: Option<f64>,
}

impl<'a> View<'a> {
    /// The beacons that reach this driver, its own among them.
    pub fn cars(&self) -> impl Iterator<Item = &'a Beacon> + use<'a> {
        let transmissions = self.transmissions;
        self.heard().map(move |index| &transmissions[index].beacon)
    }

    pub(crate) fn heard(&self) -> impl Iterator<Item = usize> + use<'a> {
        heard_by(self.you.car_id, self.transmissions, self.range)
    }
}

/// The indices of the transmissions that reach a car.
pub(crate) fn heard_by(
    car: CarId,
    transmissions: &[Transmission],
    range: Option<f64>,
) -> impl Iterator<Item = usize> {
    let own = transmissions.iter().find(|sent| sent.beacon.car_id == car).map(|sent| sent.source);
    let reach = range.zip(own);
    (0..transmissions.len())
        .filter(move |&i| reach.is_none_or(|(range, own)| own.distance(transmissions[i].source) <= range))
}
