//! Name tags and speech bubbles, kept clear of each other.

use std::collections::BTreeMap;

use botyard_core::math::Vec2;
use glam::DAffine2;

use crate::camera::Bounds;
use crate::surface::Surface;

const MAX_NAME_CHARS: usize = 16;
const BUBBLE_COLUMNS: usize = 30;
/// Where a tag may stand, best first: -1, 0 or 1 to the right, and rows down.
#[rustfmt::skip]
const SPOTS: [(f64, f64); 10] = [
    (0.0, -1.0), (0.0, 1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, -1.0),
    (-1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (0.0, -2.0), (0.0, 2.0),
];
/// A tag stays in a worse spot for this long, so that tags do not flicker.
const SETTLE_MS: f64 = 1200.0;

/// What is to be written beside one car or robot.
pub struct Label<'a> {
    pub id: u32,
    /// The centre of what is labelled, and its radius, in pixels.
    pub at: Vec2,
    pub radius: f64,
    pub number: usize,
    pub colours: (&'static str, &'static str),
    pub name: &'a str,
    pub say: Option<&'a str>,
    pub chosen: bool,
}

/// Each tag's spot, and when it moved there.
#[derive(Default)]
pub struct Labels(BTreeMap<u32, (usize, f64)>);

impl Labels {
    /// Earlier labels get the better spots. One that finds none is left out.
    pub fn draw(&mut self, surface: &Surface, labels: &[Label], em: f64, now_ms: f64) {
        surface.place(DAffine2::IDENTITY);
        surface.use_font(em);
        self.0.retain(|id, _| labels.iter().any(|label| label.id == *id));
        let screen = Bounds { min: Vec2::ZERO, max: surface.size };
        let mut taken: Vec<Bounds> =
            labels.iter().map(|label| Bounds::around([label.at], label.radius * 0.6)).collect();
        let mut bubbles = Vec::new();
        for label in labels.iter().filter(|label| screen.meets(&Bounds::around([label.at], label.radius))) {
            let name = shortened(label.name);
            let size = Vec2::new(surface.text_width(&name) + em * 2.4, em * 1.5);
            let area = |spot: usize| {
                let (right, rows) = SPOTS[spot];
                let clear = size / 2.0 + label.radius;
                let down = rows.clamp(-1.0, 1.0) * clear.y + (rows / 2.0).trunc() * size.y * 1.1;
                let corner = label.at + Vec2::new(right * clear.x, down) - size / 2.0;
                let min = corner.min(surface.size - size).max(Vec2::ZERO);
                Bounds { min, max: min + size }
            };
            let held = self.0.get(&label.id).copied();
            let settling = held.filter(|(_, since)| now_ms - since < SETTLE_MS).map(|(spot, _)| spot);
            let free = |&spot: &usize| !taken.iter().any(|other| other.meets(&area(spot)));
            let spot = settling.into_iter().chain(0..SPOTS.len()).find(free);
            if let Some(spot) = spot.or(label.chosen.then_some(0)) {
                self.0.insert(label.id, held.filter(|held| held.0 == spot).unwrap_or((spot, now_ms)));
                taken.push(area(spot));
                draw_tag(surface, label, &name, area(spot));
            }
            let top = spot.map_or(f64::MAX, |spot| area(spot).min.y).min(label.at.y - label.radius);
            bubbles.extend(
                label.say.filter(|say| !say.trim().is_empty()).map(|say| (say, Vec2::new(label.at.x, top))),
            );
        }
        let mut spoken = Vec::new();
        for (say, tip) in bubbles {
            draw_bubble(surface, say, tip, em, &mut spoken);
        }
    }
}

/// In the middle, since names in a class often differ only at the end.
fn shortened(name: &str) -> String {
    let mut chars: Vec<char> = name.chars().collect();
    if chars.len() > MAX_NAME_CHARS {
        chars.splice(MAX_NAME_CHARS - 6..chars.len() - 5, ['…']);
    }
    chars.into_iter().collect()
}

fn draw_tag(surface: &Surface, label: &Label, name: &str, area: Bounds) {
    let (height, (colour, ink)) = (area.size().y, label.colours);
    let (paper, text) = if label.chosen { ("#fff", "#0d1117") } else { ("#0d1117e0", "#fff") };
    let nearest = label.at.clamp(area.min, area.max);
    surface.line([label.at.move_towards(nearest, label.radius * 0.6), nearest], "#ffffffb0", height / 16.0);
    surface.rounded_block(area.min, area.size(), height / 5.0, paper);
    surface.rounded_block(area.min + height * 0.08, Vec2::splat(height * 0.84), height / 7.0, colour);
    surface.write(&label.number.to_string(), area.min + Vec2::new(0.5, 0.53) * height, ink);
    surface.write(name, area.centre() + Vec2::new(0.44, 0.03) * height, text);
}

/// A bubble that would cover one in `spoken` is left out.
fn draw_bubble(surface: &Surface, say: &str, tip: Vec2, em: f64, spoken: &mut Vec<Bounds>) {
    let say = say.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = textwrap::wrap(&say, BUBBLE_COLUMNS);
    let width = lines.iter().map(|line| surface.text_width(line)).fold(0.0, f64::max);
    let size = Vec2::new(width + em * 1.2, em * (lines.len() as f64 * 1.25 + 0.6));
    let corner = (tip - Vec2::new(size.x / 2.0, size.y + em * 0.6)).min(surface.size - size).max(Vec2::ZERO);
    let area = Bounds { min: corner, max: corner + size };
    if spoken.iter().any(|other| other.meets(&area)) {
        return;
    }
    spoken.push(area);
    surface.rounded_block(corner, size, em * 0.6, "#fff6d6");
    let base = Vec2::new(tip.x.max(area.min.x + em).min(area.max.x - em), area.max.y - em * 0.1);
    let tail = [Vec2::new(-0.35, 0.0), Vec2::new(0.0, 0.5), Vec2::new(0.35, 0.0)];
    surface.line(tail.map(|point| base + point * em), "#fff6d6", 1.0);
    surface.fill();
    for (row, line) in lines.iter().enumerate() {
        surface.write(line, corner + Vec2::new(size.x / 2.0, em * (row as f64 * 1.25 + 0.97)), "#0d1117");
    }
}
