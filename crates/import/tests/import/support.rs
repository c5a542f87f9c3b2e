//! Sample files made from our own circuits, and ways to judge what comes of them.

use botyard_core::math::Vec2;
use botyard_core::race::event::{Event, Obstacle};
use botyard_core::race::settings::Settings;
use botyard_core::race::track::random::Seed;
use botyard_core::race::track::{Track, circuits, shape};
use botyard_core::race::venue::{Outgoing, Venue};
use botyard_import::{File, Import, Options, import, read_together};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// A circuit's centerline, with a point every `step` metres.
pub fn line(circuit: &str, step: f64) -> Vec<Vec2> {
    let track = circuits::named(circuit).unwrap().track();
    let count = (track.length() / step).round();
    (0..count as u32).map(|n| track.pose(track.length() * f64::from(n) / count, 0.0).0).collect()
}

pub fn rows(points: &[Vec2], row: impl Fn(usize, Vec2) -> String) -> String {
    points.iter().enumerate().map(|(n, &point)| row(n, point) + "\n").collect()
}

pub fn table(points: &[Vec2]) -> String {
    format!("x_m,y_m\n{}", rows(points, |_, at| format!("{:.4},{:.4}", at.x, at.y)))
}

/// Longitude and latitude at 50 degrees north, from the length of a degree there.
pub fn on_earth(point: Vec2, longitude: f64) -> Vec2 {
    let place = Vec2::new(longitude, 50.0) + point / Vec2::new(71_696.0, 111_229.0);
    Vec2::new((place.x + 180.0).rem_euclid(360.0) - 180.0, place.y)
}

pub fn gpx(points: &[Vec2]) -> String {
    let point = |_, at: Vec2| {
        let place = on_earth(at, 7.0);
        format!(r#"<trkpt lat="{:.8}" lon="{:.8}"><speed>3</speed></trkpt>"#, place.y, place.x)
    };
    let body = rows(points, point);
    format!(
        r#"<gpx version="1.1"><wpt lat="1" lon="2"/><trk><name>Lap</name><trkseg>{body}</trkseg></trk></gpx>"#
    )
}

/// `flags` are like `scale=2 reverse`.
pub fn try_with(file: impl AsRef<[u8]>, flags: &str) -> Result<Import, String> {
    let mut options = Options::default();
    for flag in flags.split_whitespace() {
        let (name, value) = flag.split_once('=').unwrap_or((flag, "on"));
        options.set(name, value)?;
    }
    import(file.as_ref(), "sample.txt", &options)
}

#[track_caller]
pub fn read(file: impl AsRef<[u8]>) -> Import {
    try_with(file, "").unwrap()
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, flags: &str, words: &[&str]) {
    let refusal = try_with(file, flags).map(|it| it.report).expect_err(words[0]);
    assert!(words.iter().all(|word| refusal.contains(word)), "{refusal}");
}

#[track_caller]
pub fn assert_noted(import: &Import, words: &str) {
    assert!(import.report.notes().any(|(_, note)| note.contains(words)), "{words}: {:#?}", import.report);
}

/// How far the track and a loop stray from each other.
pub fn miss(track: &Track, original: &[Vec2]) -> f64 {
    let farthest = |points: &[Vec2], line: &[Vec2]| {
        let distance = |&point: &Vec2| {
            let legs = (0..line.len()).map(|n| shape::foot(point, line[n], shape::at(line, n, 1)));
            legs.map(|foot| foot.distance(point)).fold(f64::MAX, f64::min)
        };
        points.iter().map(distance).fold(0.0, f64::max)
    };
    let line = &track.file().centerline;
    farthest(line, original).max(farthest(original, line))
}

/// The same, once the loop is moved and scaled onto the track.
pub fn miss_in_shape(track: &Track, original: &[Vec2]) -> f64 {
    let (own, scale) = (&track.file().centerline, track.length() / shape::loop_length(original));
    let mean = |points: &[Vec2]| shape::spread(points, 500).iter().sum::<Vec2>() / 500.0;
    let (from, to) = (mean(original), mean(own));
    miss(track, &Vec::from_iter(original.iter().map(|point| (point - from) * scale + to)))
}

/// 1 is anticlockwise.
pub fn turning(track: &Track) -> i32 {
    (shape::turns(&track.file().centerline).iter().sum::<f64>() / std::f64::consts::TAU).round() as i32
}

#[track_caller]
pub fn assert_house_laps_cleanly(track: &Track) {
    let mut settings = Settings::default();
    (settings.setup.track, settings.setup.laps) = (track.clone().into(), 1);
    let mut venue = Venue::new(settings).unwrap();
    for _ in 0..50_000 {
        venue.step();
        while let Some(outgoing) = venue.poll() {
            match outgoing {
                Outgoing::Event { event: Event::Collision { with: Obstacle::Wall, .. }, .. } => {
                    panic!("a wall")
                }
                Outgoing::Event { event: Event::Finish { results }, .. } => {
                    return assert!(results.iter().all(|result| !result.dnf));
                }
                _ => {}
            }
        }
    }
    panic!("the race never ended");
}

pub fn beside(points: &[Vec2], metres: f64) -> Vec<Vec2> {
    let left = |n| (shape::at(points, n, 1) - shape::at(points, n, -1)).normalize().perp();
    (0..points.len()).map(|n| points[n] + left(n) * metres).collect()
}

pub fn svg(body: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 900">{body}</svg>"#
    )
}

pub fn pen(points: &[Vec2]) -> String {
    format!("M{}", rows(points, |_, at| format!("{:.2} {:.2}", at.x, -at.y)))
}

/// A seeded circuit's centerline, with a point every `step` metres.
pub fn random_line(seed: u64, step: f64) -> Vec<Vec2> {
    let track = Seed::typed(&seed.to_string(), Some("medium")).unwrap().track();
    let count = (track.length() / step).round();
    (0..count as u32).map(|n| track.pose(track.length() * f64::from(n) / count, 0.0).0).collect()
}

/// From -1 to 1, and always the same for one `n`.
pub fn noise(n: usize) -> f64 {
    (libm::sin(n as f64 * 12.9898) * 43_758.545_3).rem_euclid(1.0) * 2.0 - 1.0
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn together(files: &[(&str, &[u8])]) -> Result<Import, String> {
    let files = Vec::from_iter(files.iter().map(|&(name, bytes)| File { name, bytes }));
    read_together(&files, &Options::default()).map_err(|cause| cause.to_string())
}

/// The track has the loop's shape to within `metres`, runs its way round, and gets no warning.
#[track_caller]
pub fn assert_follows(import: &Import, original: &[Vec2], metres: f64) {
    let miss = miss_in_shape(&import.track, original);
    assert!(miss < metres, "{miss} m off: {:#?}", import.report);
    let turns = (shape::turns(original).iter().sum::<f64>() / std::f64::consts::TAU).round() as i32;
    assert_eq!((turning(&import.track), &import.report.warnings[..]), (turns, &[][..]));
}

/// The file gives the same track in upper and lower case, and with each line ending.
#[track_caller]
pub fn assert_case_and_line_ends_do_not_matter(file: &str) {
    let track = read(file).track.fingerprint();
    for saved in
        [file.to_uppercase(), file.to_lowercase(), file.replace('\n', "\r\n"), file.replace('\n', "\r")]
    {
        assert_eq!(read(&saved).track.fingerprint(), track, "{:.200}", saved);
    }
}

/// Whatever a file holds, the outcome is a refusal or a track within the limits.
pub fn assert_sound(outcome: Result<Import, String>) {
    match outcome {
        Ok(import) => assert!(
            shape::HALF_WIDTH_M.contains(&import.track.half_width()) && !import.report.read.is_empty()
        ),
        Err(refusal) => assert!((8..600).contains(&refusal.len()), "{refusal}"),
    }
}

/// A few bytes to overwrite.
pub fn damage() -> impl Strategy<Value = Vec<(Index, u8)>> {
    vec((any::<Index>(), select(&b"\n\",;:[. #-e9<x$\xff"[..])), 1..12)
}

pub fn damaged(file: impl Into<Vec<u8>>, edits: &[(Index, u8)]) -> Vec<u8> {
    let mut file = file.into();
    edits.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
    file
}
