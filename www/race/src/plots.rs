//! The last ten seconds of the chosen car's speed, pedals, steering and offset.

use botyard_core::race::car::CAR;
use botyard_core::race::venue::RacePlayback;
use botyard_core::race::{CarId, Tick};
use web_sys::HtmlCanvasElement;

use botyard_web::chart::Chart;
use botyard_web::debugger::{History, Reading};
use botyard_web::surface::Surface;
use botyard_web::theme::{TEXT, Themed};

/// The steering axis grows through these, since a fast car uses a sliver of its lock.
const STEER_RANGES: [f64; 4] = [0.1, 0.25, 0.5, 1.0];

type Series = (fn(&Reading) -> f64, Themed);

/// The canvases of the telemetry plots.
pub struct Plots {
    surfaces: Vec<Surface>,
    /// The car and the tick on show.
    drawn: Option<(CarId, Tick)>,
}

impl Plots {
    pub fn new(canvases: Vec<HtmlCanvasElement>) -> Self {
        Self { surfaces: canvases.into_iter().map(Surface::new).collect(), drawn: None }
    }

    pub fn draw(&mut self, history: &History<RacePlayback>, car: Option<CarId>, half_width: f64, rem: f64) {
        // A plot moves by less than a pixel a tick.
        let shown = car.zip(history.of(car).next_back().map(|newest| newest.tick / 2));
        let resized = self.surfaces.iter_mut().map(Surface::fit).filter(|&wiped| wiped).count() > 0;
        if std::mem::replace(&mut self.drawn, shown) == shown && !resized {
            return;
        }
        let most_steer = history.of(car).map(|step| step.reading.applied.steer.abs()).fold(0.0, f64::max);
        let steer = STEER_RANGES.into_iter().find(|&range| most_steer <= range).unwrap_or(1.0);
        let charts: [([f64; 2], &[Series]); 4] = [
            ([0.0, CAR.v_max], &[(|it| it.speed, TEXT)]),
            (
                [0.0, 1.0],
                &[
                    (|it| it.applied.throttle, Themed("#56b4e9", "#0067a3")),
                    (|it| it.applied.brake, Themed("#ff8a4c", "#b34700")),
                ],
            ),
            ([-steer, steer], &[(|it| it.applied.steer, Themed("#f0e442", "#7a6500"))]),
            ([-half_width, half_width], &[(|it| it.d, Themed("#e39bc4", "#a8326e"))]),
        ];
        for (surface, (range, series)) in self.surfaces.iter().zip(charts) {
            let points =
                |&(read, colour): &Series| (history.series(car, |it| Some(read(&it.reading))), colour.get());
            Chart::new(surface, range, rem).draw(&Vec::from_iter(series.iter().map(points)));
        }
    }
}
