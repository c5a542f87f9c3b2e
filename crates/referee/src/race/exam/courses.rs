//! The exam's tracks. They are short and mild, and all but the last are one loop with one thing changed.

use std::f64::consts::TAU;

use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::track::{Track, TrackFile, shape};

const HALF_WIDTH_M: f64 = 8.0;
const NARROW_HALF_WIDTH_M: f64 = 5.0;
const NARROW_SCALE: f64 = 0.7;
const SAMPLES: u32 = 2000;
/// In half metres, for so many points each.
const UNEVEN_STEPS: [(usize, usize); 3] = [(3, 40), (5, 8), (10, 20)];

/// The track of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    Plain,
    Clockwise,
    MovedLine,
    Uneven,
    Narrow,
    Crossing,
}

impl Course {
    pub fn track(self) -> Track {
        let points = match self {
            Self::Plain | Self::MovedLine => shape::resample(&curve(bean)),
            Self::Narrow => shape::resample(&curve(|angle| bean(angle) * NARROW_SCALE)),
            Self::Clockwise => shape::resample(&curve(|angle| bean(angle) * Vec2::new(1.0, -1.0))),
            Self::Uneven => unevenly(&curve(bean)),
            Self::Crossing => shape::resample(&curve(eight)),
        };
        let half_width = if self == Self::Narrow { NARROW_HALF_WIDTH_M } else { HALF_WIDTH_M };
        let mut file = TrackFile::through(&format!("exam-{self:?}").to_lowercase(), &points, half_width, 0);
        if self == Self::MovedLine {
            file.start_finish = points.len() * 2 / 5;
            file.centerline.rotate_right(file.start_finish);
        }
        file.try_into().expect("the exam's tracks are valid")
    }

    /// Why a driver that laps the plain course fails on this one.
    pub fn cause(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Clockwise => {
                "It laps the mirror image, so it assumes an anticlockwise track, or drops the sign of a bend."
            }
            Self::MovedLine => {
                "It laps the same road when startFinish is 0. s is measured from centerline[startFinish], not from the first point."
            }
            Self::Uneven => {
                "It laps the same road with a point every 2.5 m, so it counts points where it should measure along the centerline."
            }
            Self::Narrow => {
                "It laps a larger copy of this track, so it ignores halfWidth, cuts corners, or is too fast for a tight bend."
            }
            Self::Crossing => {
                "The road crosses itself, so the nearest centerline point can be on the other branch. Find your place from you.s."
            }
        })
    }
}

fn curve(point: impl Fn(f64) -> Vec2) -> Vec<Vec2> {
    (0..SAMPLES).map(|n| point(TAU * f64::from(n) / f64::from(SAMPLES))).collect()
}

/// Anticlockwise, with one bend to the right. It starts at the bottom, heading along +x.
fn bean(angle: f64) -> Vec2 {
    let Vec2 { x: cos, y: sin } = unit_vector(angle);
    let cube = cos.min(0.0) * cos * cos;
    Vec2::new(88.0 * sin, -58.0 * cos - 30.0 * cube * cube)
}

fn eight(angle: f64) -> Vec2 {
    let angle = angle + 0.35;
    Vec2::new(105.0 * unit_vector(angle).y, 42.0 * unit_vector(2.0 * angle).y)
}

fn unevenly(outline: &[Vec2]) -> Vec<Vec2> {
    let fine = shape::spread(outline, (2.0 * shape::loop_length(outline)) as usize);
    let steps = UNEVEN_STEPS.iter().cycle().flat_map(|&(step, count)| std::iter::repeat_n(step, count));
    let indices = steps.scan(0, |next, step| Some(std::mem::replace(next, *next + step)));
    indices.take_while(|&index| index + 2 < fine.len()).map(|index| fine[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::Course::*;
    use super::*;

    #[test]
    fn each_course_is_what_its_trial_says() {
        let turning = |course: Course| shape::turns(&course.track().file().centerline);
        let total = |course| turning(course).iter().sum::<f64>() / TAU;
        assert_eq!([Plain, Clockwise, Crossing].map(|it| total(it).round()), [1.0, -1.0, 0.0]);
        for course in [Plain, Crossing] {
            let radii = Vec::from_iter(turning(course).into_iter().map(|turn| shape::SPACING_M / turn));
            assert!(radii.iter().all(|radius| radius.abs() > 20.0), "{course:?} is too tight");
            assert!(
                radii.iter().any(|radius| (-100.0..0.0).contains(radius)),
                "{course:?} has no right bend"
            );
        }
        assert_ne!(MovedLine.track().file().start_finish, 0);
        assert_eq!(MovedLine.track().fingerprint(), Plain.track().fingerprint());
        let uneven = Uneven.track().file().centerline.clone();
        let steps = Vec::from_iter(uneven.windows(2).map(|pair| pair[0].distance(pair[1])));
        assert!(steps.iter().any(|&step| step < 1.6) && steps.iter().any(|&step| step > 4.9));
    }
}
