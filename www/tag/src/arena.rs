//! The arena from above, with north up: all of it, or what one team knows.

use botyard_core::math::{Vec2, uniform, unit_vector};
use botyard_core::tag::feed::Frame;
use botyard_core::tag::map::{Cell, Map, Terrain, WORLD_SIZE, Zone, all_cells, centre_of};
use botyard_core::tag::round::Round;
use botyard_core::tag::sensors::{Seen, Sensors};
use botyard_core::tag::shop::Item;
use botyard_core::tag::zones::Zones;
use botyard_core::tag::{Arena, RobotId, TICK_RATE_HZ, team_of};
use glam::DAffine2;
use web_sys::Path2d;

use super::robots;
use botyard_web::surface::{Surface, add_polyline, empty_path, pose};
use botyard_web::theme::{MUTED, TEXT, Themed};

const SIZE: f64 = WORLD_SIZE as f64;
const FLOOR: Themed = Themed("#222b37", "#e9edf2");
const UNSEEN: Themed = Themed("#0a0d12", "#aab3bf");
const SEEN: Themed = Themed("#2c3847", "#ffffff");
const SOLID: &str = "#4d5b6e";
const THIN: &str = "#4bb39b";
const FREE_ZONE: Themed = Themed("#c9d1d9", "#4a5563");
const SMOKE: Themed = Themed("#c3cad4", "#6f7a89");

/// Each entry's sign, colour and meaning.
pub fn legend() -> [(char, &'static str, &'static str); 6] {
    [
        ('■', SOLID, "solid wall"),
        ('╳', THIN, "thin wall"),
        ('●', SMOKE.get(), "smoke"),
        ('◎', TEXT.get(), "decoy"),
        ('◌', TEXT.get(), "invisible"),
        ('✕', MUTED.get(), "dead"),
    ]
}

/// One map's shapes, ready to be drawn.
pub struct ArenaPicture {
    lines: Path2d,
    solid: Path2d,
    thin: Path2d,
    hatching: Path2d,
    /// Each zone's floor and its outline.
    zones: Vec<[Path2d; 2]>,
}

/// Leaves room for the title above and the views below.
pub fn room_for_picture(screen: Vec2, rem: f64) -> f64 {
    (screen.x - rem * 0.6).min(screen.y - rem * 5.6).max(1.0)
}

/// Cells that touch in a row become one rectangle, which spares both calls and seams.
pub fn cells_path(cells: impl Iterator<Item = Cell>) -> Path2d {
    let (path, cells) = (empty_path(), Vec::from_iter(cells));
    for run in cells.chunk_by(|a, b| a + Cell::X == *b) {
        path.rect(run[0].x.into(), run[0].y.into(), run.len() as f64, 1.0);
    }
    path
}

/// The sides of a zone's cells that face no other of them.
fn outline(zone: &Zone) -> Path2d {
    let path = empty_path();
    for (&cell, way) in
        zone.cells.iter().flat_map(|cell| Cell::AXES.map(|axis| [(cell, axis), (cell, -axis)])).flatten()
    {
        let (middle, along) = (centre_of(cell) + way.as_dvec2() / 2.0, way.perp().as_dvec2() / 2.0);
        if !zone.contains(cell + way) {
            add_polyline(&path, [middle - along, middle + along]);
        }
    }
    path
}

impl ArenaPicture {
    pub fn new(map: &Map) -> Self {
        let of = |terrain| all_cells().filter(move |&cell| map.at(cell) == terrain);
        let (lines, hatching) = (empty_path(), empty_path());
        for at in (1..WORLD_SIZE).map(f64::from) {
            add_polyline(&lines, [Vec2::new(at, 0.0), Vec2::new(at, SIZE)]);
            add_polyline(&lines, [Vec2::new(0.0, at), Vec2::new(SIZE, at)]);
        }
        for centre in of(Terrain::Thin).map(centre_of) {
            for diagonal in [Vec2::new(0.42, 0.42), Vec2::new(0.42, -0.42)] {
                add_polyline(&hatching, [centre - diagonal, centre + diagonal]);
            }
        }
        let zones =
            map.zones().iter().map(|zone| [cells_path(zone.cells.iter().copied()), outline(zone)]).collect();
        Self {
            lines,
            zones,
            solid: cells_path(of(Terrain::Solid)),
            thin: cells_path(of(Terrain::Thin)),
            hatching,
        }
    }

    /// With `known`, it shows only that team's own robots and what their grids hold.
    pub fn draw(
        &self,
        surface: &Surface,
        arena: &Arena,
        frames: (&Frame, &Frame, f64),
        known: Option<&Sensors>,
        own: Option<RobotId>,
        to_screen: DAffine2,
    ) {
        let round = &frames.1.round;
        let seen = known.map(|sensors| {
            let best =
                |cell| sensors.robots.iter().map(|robot| robot.reads(cell)).max().unwrap_or(Seen::Unknown);
            Vec::from_iter(all_cells().map(|cell| (cell, best(cell))))
        });
        let cells =
            |wanted: fn(Seen) -> bool| seen.iter().flatten().filter(move |it| wanted(it.1)).map(|it| it.0);

        surface.place(to_screen);
        surface.block(Vec2::ZERO, Vec2::splat(SIZE), if known.is_some() { UNSEEN } else { FLOOR }.get());
        surface.paint(&cells_path(cells(|seen| seen != Seen::Unknown)), SEEN.get());
        surface.trace(&self.lines, Themed("#ffffff0d", "#00000012").get(), 1.0 / to_screen.x_axis.x);
        surface.trace(&self.solid, "#00000070", 0.3);
        surface.paint(&self.solid, SOLID);
        surface.paint(&self.thin, "#1d4a44");
        surface.trace(&self.hatching, THIN, 0.1);
        frames.1.zones.iter().for_each(|zones| self.draw_zones(surface, &arena.map, zones, to_screen));

        let shows = |robot: RobotId| known.is_none_or(|sensors| sensors.team == team_of(robot));
        if let Some(sensors) = known {
            surface.paint(
                &cells_path(cells(|seen| seen == Seen::Smoke)),
                Themed("#c3cad4b0", "#6f7a89b0").get(),
            );
            cells(|seen| seen == Seen::Foe)
                .for_each(|cell| robots::draw_contact(surface, centre_of(cell), 1 - sensors.team));
        } else {
            draw_smoke(surface, arena, round);
        }
        robots::draw_all(surface, to_screen, arena, frames, shows, known.is_none(), own);
    }

    /// Both teams are told who holds each zone, so every view shows it.
    fn draw_zones(&self, surface: &Surface, map: &Map, zones: &Zones, to_screen: DAffine2) {
        for ((zone, [floor, outline]), holder) in map.zones().iter().zip(&self.zones).zip(zones.holders()) {
            let colour = holder.map_or(FREE_ZONE.get(), robots::paint);
            surface.set_global_alpha(if holder.is_some() { 0.4 } else { 0.08 });
            surface.paint(floor, colour);
            surface.set_global_alpha(1.0);
            surface.trace(outline, colour, if holder.is_some() { 0.18 } else { 0.08 });
            // Browsers round a font's size, so the digit is set large and scaled down.
            surface.place(to_screen * pose(zone.middle(), 0.0, 0.06));
            surface.disc(Vec2::ZERO, 12.0, holder.map_or("#c9d1d9", robots::paint));
            surface.use_font(18.0);
            surface.write(&zone.id.to_string(), Vec2::Y, "#0d1117");
            surface.place(to_screen);
        }
    }
}

/// Puffs that swell, drift round and thin out at the end. The rim is the true radius.
fn draw_smoke(surface: &Surface, Arena { config, .. }: &Arena, round: &Round) {
    for (owner, cloud) in round.props_of(Item::Smoke) {
        let [age_s, left_s] =
            [round.tick - cloud.since, cloud.since + config.smoke_duration_ticks - round.tick]
                .map(|ticks| f64::from(ticks) / f64::from(TICK_RATE_HZ));
        let radius = config.smoke_radius * (0.4 + age_s * 3.0).min(1.0);
        surface.set_global_alpha(0.12 + 0.16 * left_s.min(1.0));
        surface.disc(cloud.at, radius, SMOKE.get());
        for puff in 0..7 {
            let (angle, share) =
                (puff as f64 * 0.9 + age_s * 0.3, 0.38 + 0.18 * uniform([owner as u64, puff, 0, 0]));
            surface.disc(cloud.at + unit_vector(angle) * radius * (1.0 - share), radius * share, SMOKE.get());
        }
        surface.set_global_alpha(1.0);
    }
}
