//! The last ten seconds of the chosen car's speed, pedals, steering and offset, and of its use of grip.

use botyard_core::math::Vec2;
use botyard_core::race::car::CAR;
use botyard_core::race::model::CarModel;
use botyard_core::race::venue::RacePlayback;
use botyard_core::race::{CarId, Tick};
use web_sys::HtmlCanvasElement;

use botyard_web::chart::Chart;
use botyard_web::debugger::{History, Reading};
use botyard_web::surface::{Surface, add_circle, circle, empty_path};
use botyard_web::theme::{MUTED, TEXT, Themed};

/// The steering axis grows through these, since a fast car uses a sliver of its lock.
const STEER_RANGES: [f64; 4] = [0.1, 0.25, 0.5, 1.0];

/// The colours of the front axle and of the rear.
const AXLES: [Themed; 2] = [Themed("#56b4e9", "#0067a3"), Themed("#ff8a4c", "#b34700")];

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

    pub fn draw(
        &mut self,
        history: &History<RacePlayback>,
        car: Option<CarId>,
        (half_width, model): (f64, CarModel),
        rem: f64,
    ) {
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
        if let (Some(grip_car), [tyre_use, circle]) = (model.grip_car(), &self.surfaces[4..]) {
            let axle = |axle: usize| {
                (history.series(car, |it| Some(100.0 * it.reading.tyres?.usage[axle])), AXLES[axle].get())
            };
            Chart::new(tyre_use, [0.0, 100.0], rem).draw(&[axle(0), axle(1)]);
            let pushes =
                history.of(car).filter_map(|it| Some(it.reading.tyres?.acceleration / grip_car.grip()));
            draw_friction_circle(circle, &Vec::from_iter(pushes), rem);
        }
    }
}

/// The g-g plot. Each push is a share of the car's grip. Forward is up, and left is left.
fn draw_friction_circle(surface: &Surface, pushes: &[Vec2], rem: f64) {
    let (centre, radius) = (surface.size / 2.0, (surface.size.min_element() / 2.0 - 0.3 * rem).max(1.0));
    let place = |push: Vec2| centre - Vec2::new(push.y, push.x) * radius;
    surface.clear();
    surface.trace(&circle(centre, radius), MUTED.get(), 1.0);
    [Vec2::X, Vec2::Y]
        .into_iter()
        .for_each(|axis| surface.line([place(axis), place(-axis)], "#8088944d", 1.0));
    let dots = empty_path();
    pushes.iter().rev().step_by(3).for_each(|&push| add_circle(&dots, place(push), 0.07 * rem));
    surface.paint(&dots, AXLES[0].get());
    pushes.last().into_iter().for_each(|&push| surface.disc(place(push), 0.25 * rem, TEXT.get()));
}
