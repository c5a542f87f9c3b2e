//! The messages and fields that this driver uses. Serde passes over the rest.

use glam::DVec2;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message {
    Welcome {
        car: CarSpec,
        track: Track,
    },
    State {
        tick: u64,
        you: You,
        cars: Vec<Beacon>,
    },
    Error {
        message: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CarSpec {
    pub wheelbase: f64,
    pub steer_max_deg: f64,
    pub mu: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Track {
    pub centerline: Vec<DVec2>,
    pub start_finish: usize,
}

#[derive(Deserialize)]
pub struct You {
    pub pos: DVec2,
    pub heading: f64,
    pub speed: f64,
    pub s: f64,
    pub d: f64,
}

#[derive(Deserialize)]
pub struct Beacon {
    pub vel: DVec2,
    pub s: f64,
    pub d: f64,
    pub ghosted: bool,
}
