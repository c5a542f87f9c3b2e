//! The last ten seconds of the chosen car's speed, pedals, steering and offset.

use std::collections::{BTreeMap, VecDeque};

use botyard_core::math::Vec2;
use botyard_core::race::car::{CAR, Controls};
use botyard_core::race::feed::Frame;
use botyard_core::race::{CarId, TICK_RATE_HZ, Tick};
use web_sys::HtmlCanvasElement;

use crate::surface::Surface;

const WINDOW: Tick = 10 * TICK_RATE_HZ;
/// The steering axis grows through these, since a fast car uses a sliver of its lock.
const STEER_RANGES: [f64; 4] = [0.1, 0.25, 0.5, 1.0];
const GRID: &str = "#ffffff24";

struct Sample {
    tick: Tick,
    speed: f64,
    applied: Controls,
    d: f64,
}

type Series = (fn(&Sample) -> f64, &'static str);

pub struct Plots {
    surfaces: Vec<Surface>,
    history: BTreeMap<CarId, VecDeque<Sample>>,
    /// The car and the tick on show.
    drawn: Option<(CarId, Tick)>,
}

impl Plots {
    pub fn new(canvases: Vec<HtmlCanvasElement>) -> Self {
        Self {
            surfaces: canvases.into_iter().map(Surface::new).collect(),
            history: BTreeMap::new(),
            drawn: None,
        }
    }

    pub fn record(&mut self, frame: &Frame) {
        self.history.retain(|&car, _| frame.car(car).is_some());
        for you in frame.cars.iter().map(|car| &car.you) {
            let samples = self.history.entry(you.car_id).or_default();
            while samples.front().is_some_and(|oldest| frame.tick.wrapping_sub(oldest.tick) > WINDOW) {
                samples.pop_front();
            }
            samples.push_back(Sample { tick: frame.tick, speed: you.speed, applied: you.applied, d: you.d });
        }
    }

    pub fn draw(&mut self, car: Option<CarId>, half_width: f64, rem: f64) {
        let none = VecDeque::new();
        let samples = car.and_then(|car| self.history.get(&car)).unwrap_or(&none);
        // A plot moves by less than a pixel a tick.
        let shown = car.zip(samples.back().map(|newest| newest.tick / 2));
        let resized = self.surfaces.iter_mut().map(Surface::fit).filter(|&wiped| wiped).count() > 0;
        if std::mem::replace(&mut self.drawn, shown) == shown && !resized {
            return;
        }
        let most_steer = samples.iter().map(|sample| sample.applied.steer.abs()).fold(0.0, f64::max);
        let steer = STEER_RANGES.into_iter().find(|&range| most_steer <= range).unwrap_or(1.0);
        let charts: [([f64; 2], &[Series]); 4] = [
            ([0.0, CAR.v_max], &[(|it| it.speed, "#f0f3f6")]),
            ([0.0, 1.0], &[(|it| it.applied.throttle, "#56b4e9"), (|it| it.applied.brake, "#ff8a4c")]),
            ([-steer, steer], &[(|it| it.applied.steer, "#f0e442")]),
            ([-half_width, half_width], &[(|it| it.d, "#e39bc4")]),
        ];
        for (surface, (range, series)) in self.surfaces.iter().zip(charts) {
            chart(surface, range, series, samples, rem);
        }
    }
}

fn chart(surface: &Surface, [low, high]: [f64; 2], series: &[Series], samples: &VecDeque<Sample>, rem: f64) {
    let (left, top, newest) = (rem * 2.1, rem * 0.45, samples.back().map_or(0, |sample| sample.tick));
    let at = |age: Tick, value: f64| {
        let share = Vec2::new(1.0 - age as f64 / WINDOW as f64, (high - value) / (high - low));
        Vec2::new(left, top) + share * (surface.size - Vec2::new(left + 2.0, 2.0 * top))
    };
    surface.clear();
    surface.use_font(rem * 0.68);
    surface.set_text_align("right");
    for value in [low, low.midpoint(high), high] {
        surface.line([at(WINDOW, value), at(0, value)], GRID, 1.0);
        let label = ((value * 100.0).round() / 100.0).to_string();
        surface.write(&label, at(WINDOW, value) - Vec2::X * rem * 0.25, "#9aa7b5");
    }
    for (value, colour) in series {
        surface.line(
            samples.iter().map(|sample| at(newest - sample.tick, value(sample))),
            colour,
            rem * 0.11,
        );
    }
}
