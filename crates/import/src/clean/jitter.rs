//! Smooths a path as much as its noise calls for, and leaves a clean one alone.

use std::f64::consts::FRAC_PI_2;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{gap, turn};

use super::{extent, steps};
use crate::trace::median;

const MIN_POINTS: usize = 30;
/// Noise may leave wiggles of this radius, in metres, or of this share of a small circuit's size.
const WIGGLE_RADIUS: f64 = 400.0;
const WIGGLE_RADIUS_SHARE: f64 = 0.4;
/// White noise turns the other way at 73% of its points, and a road at very few. A line traced by hand is in
/// between, and unlike a receiver's it has uneven steps.
const MIN_ALTERNATION: f64 = 0.45;
const MIN_ALTERNATION_IN_EVEN_STEPS: f64 = 0.25;
const EVEN_STEP_RATIO: f64 = 1.3;
/// The median size of a fourth difference of noise with a deviation of 1.
const FOURTH_DIFFERENCE: f64 = 5.64;
const PASSES: usize = 3;

/// Returns the noise's standard deviation, if it was worth smoothing.
pub fn smooth(path: &mut Vec<Vec2>) -> Option<f64> {
    if path.len() < MIN_POINTS {
        return None;
    }
    let sideways = |it: &[Vec2]| {
        let difference = it[0] + it[4] - (it[1] + it[3]) * 4.0 + it[2] * 6.0;
        (it[4] - it[0]).normalize_or(Vec2::X).perp_dot(difference).abs()
    };
    let noise = median(path.windows(5).map(sideways))? / FOURTH_DIFFERENCE;
    let (step, radius) = (true_step(path, noise)?, WIGGLE_RADIUS.min(WIGGLE_RADIUS_SHARE * extent(path)));
    let turns: Vec<f64> =
        path.windows(3).map(|it| turn(it[0], it[1], it[2])).filter(|turn| *turn != 0.0).collect();
    // A car that stands in the pits leaves a cloud too, but gets nowhere.
    let travels = step * (path.len() / 40) as f64 > 5.0 * noise;
    let is_noisy = alternates(path, &turns) || is_cloud(&turns) && travels;
    if !is_noisy || 2.45 * noise / (step * step) < 1.5 / radius {
        return None;
    }
    // The width, in points, of the bell curve that leaves wiggles of that radius.
    let width = (libm::pow(0.21 * step * (noise * radius) * (noise * radius), 0.2) / step)
        .min(path.len() as f64 / 40.0);

    let (even, margin) = (fill_gaps(path, 3.0 * step + 6.0 * noise, step), (8.0 * width) as usize + 2);
    *path = smoothed(&even, width, margin, gap(path) < 2.0 * step + 5.0 * noise);
    Some(noise)
}

/// `width` is that of a bell curve, in points. The path has more points than the `margin` that is added at each end.
pub fn smoothed(path: &[Vec2], width: f64, margin: usize, closed: bool) -> Vec<Vec2> {
    let padded = pad(path, margin, closed);
    // Smoothing pulls bends inward. Smoothing what it took, and giving that back, restores them.
    let once = blur(padded.clone(), width);
    let taken = blur(padded.iter().zip(&once).map(|(point, smooth)| point - smooth).collect(), width);
    once.iter().zip(taken).map(|(smooth, back)| smooth + back).skip(margin).take(path.len()).collect()
}

/// Noise that is smaller than the steps turns a path left and right in turn.
fn alternates(path: &[Vec2], turns: &[f64]) -> bool {
    let changes = turns.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    let ratios = steps(path).zip(steps(path).skip(1)).map(|(a, b)| a.max(b) / a.min(b));
    let is_even = median(ratios).is_some_and(|ratio| ratio < EVEN_STEP_RATIO);
    let least = if is_even { MIN_ALTERNATION_IN_EVEN_STEPS } else { MIN_ALTERNATION };
    changes as f64 >= least * turns.len() as f64
}

/// Noise that is larger than the steps makes a cloud, in which most turns are sharper than a right angle.
fn is_cloud(turns: &[f64]) -> bool {
    2 * turns.iter().filter(|turn| turn.abs() > FRAC_PI_2).count() > turns.len()
}

/// The distance travelled between two points, which noise would inflate if measured from one to the next.
fn true_step(path: &[Vec2], noise: f64) -> Option<f64> {
    let over = |stride: usize| median(path.windows(stride + 1).map(|it| it[0].distance(it[stride])));
    let mut stride = 1;
    while over(stride)? < 10.0 * noise && stride < path.len() / 40 {
        stride *= 2;
    }
    Some(over(stride)? / stride as f64).filter(|step| *step > 0.0)
}

/// Smoothing counts in points, so a lost signal must not bring far places together.
fn fill_gaps(path: &[Vec2], longest: f64, step: f64) -> Vec<Vec2> {
    let missing: f64 = steps(path).filter(|length| *length > longest).sum();
    let step = step.max(missing / path.len() as f64);
    let leg = |(pair, length): (&[Vec2], f64)| {
        let (from, to, parts) =
            (pair[0], pair[1], if length > longest { (length / step).ceil() } else { 1.0 });
        (0..parts as usize).map(move |part| from.lerp(to, part as f64 / parts))
    };
    path.windows(2).zip(steps(path)).flat_map(leg).chain(path.last().copied()).collect()
}

/// A loop goes on round. An open path goes on as its own image turned about its end, which keeps that in place.
fn pad(path: &[Vec2], margin: usize, closed: bool) -> Vec<Vec2> {
    let last = path.len() - 1;
    let before = |n: usize| if closed { path[last + 1 - n] } else { path[0] * 2.0 - path[n] };
    let after = |n: usize| if closed { path[n - 1] } else { path[last] * 2.0 - path[last - n] };
    (1..=margin).rev().map(before).chain(path.iter().copied()).chain((1..=margin).map(after)).collect()
}

/// Running averages, forwards and backwards, make a bell curve of any width in linear time.
fn blur(mut points: Vec<Vec2>, width: f64) -> Vec<Vec2> {
    let term = 1.0 + PASSES as f64 / (width * width);
    let memory = term - (term * term - 1.0).sqrt();
    for _ in 0..2 * PASSES {
        (1..points.len()).for_each(|n| points[n] = points[n].lerp(points[n - 1], memory));
        points.reverse();
    }
    points
}
