//! Surveys, random circuits and drawn ones.

use botyard_core::math::{Vec2, unit_vector};
use botyard_core::race::event::{Event, Obstacle};
use botyard_core::race::settings::Settings;
use botyard_core::race::track::random::{Difficulty, Seed};
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::sketch::{Sketch, snap};
use botyard_core::race::track::{Track, circuits};
use proptest::prelude::*;

use crate::support::*;

const KEPT: &str = include_str!("../fixtures/kept-track-v1.json");
const LINKS: &str = include_str!("../fixtures/links-v1.txt");

fn findings(corners: &[[f64; 2]], half_width: f64) -> Vec<String> {
    let track = track(corners.iter().map(|&corner| corner.into()).collect(), half_width, &[]);
    track.survey().findings().into_iter().map(|finding| finding.text).collect()
}

#[test]
fn the_built_in_circuits_have_no_problem_and_one_crosses() {
    for circuit in circuits::ALL {
        let track = circuit.track();
        assert!(track.survey().findings().iter().all(|it| !it.is_problem()), "{}", circuit.name);
        assert_eq!(track.crossings().len(), usize::from(circuit.name == "figure-eight"));
    }
    assert!((circuits::named("harbour").unwrap().track().survey().tightest.radius - 12.0).abs() < 0.5);
}

#[test]
fn a_survey_gives_each_sharp_corner_crossing_and_overlap_with_its_place() {
    let notched = [
        [0.0, 0.0],
        [300.0, 0.0],
        [300.0, 100.0],
        [200.0, 100.0],
        [200.0, 10.0],
        [100.0, 10.0],
        [100.0, 100.0],
        [0.0, 100.0],
    ];
    let (wide, narrow) = (findings(&notched, 6.0), findings(&notched, 4.9));
    assert_eq!(wide[0], "The lap is 980 m long and 12 m wide, anticlockwise.");
    assert!(
        wide[1].starts_with("The tightest radius is 1.6 m") && wide[1].ends_with("the car turns in 4 m.")
    );
    assert!(wide.contains(&"The bend at 400 m (300, 100) is too tight for the car: radius 1.6 m.".into()));
    let overlaps = Vec::from_iter(wide.iter().filter(|text| text.contains("overlaps the road")));
    assert!(matches!(overlaps[..], [text] if text.contains("10.0 m apart")), "{overlaps:?}");
    assert_eq!((wide.len(), narrow.len(), &narrow[2][..]), (12, 11, "No crossings and no overlaps."));

    // The two stretches share a vertex.
    let eight = [[-80.0, -60.0], [0.0, 0.0], [80.0, 60.0], [80.0, -60.0], [0.0, 0.0], [-80.0, 60.0]];
    assert_eq!(
        findings(&eight, 8.0)[2..4],
        ["The road at 420 m crosses over the road at 100 m (0, 0).", "No overlaps."]
    );
}

#[test]
fn the_house_drivers_lap_200_random_circuits_without_touching_a_wall() {
    for number in 0..200 {
        let seed = Seed { number, difficulty: Difficulty::ALL[number as usize % 3] };
        let mut settings = Settings::default();
        (settings.setup.track, settings.setup.laps) = (seed.track().into(), 1);
        let survey = settings.setup.track.survey();
        assert!(survey.crossings.is_empty() && survey.overlaps.is_empty(), "{seed}");
        assert!(survey.tightest.radius > [38.0, 19.0, 9.5][seed.difficulty as usize], "{seed}");

        let mut session = Session::new(settings);
        session.run_until(20_000, |it| it.finished());
        let wall = |event: &Event| matches!(event, Event::Collision { with: Obstacle::Wall, .. });
        assert!(!session.events().any(wall) && session.results().iter().all(|it| !it.dnf), "{seed}");
    }
}

#[test]
fn a_seed_is_read_as_people_type_it() {
    let read = |text| Seed::named(text).map(|seed| seed.map(|seed| seed.to_string()));
    assert_eq!(read("Random:007:HARD"), Some(Ok("random:7:hard".into())));
    assert_eq!(read("random:7:medium"), Some(Ok("random:7".into())));
    assert_eq!(read("random.csv"), None);
    for (text, cause) in
        [("random", "random:7"), ("random:-1", "whole number"), ("random:1:evil", "easy, medium")]
    {
        assert!(read(text).unwrap().unwrap_err().contains(cause), "{text}");
    }
}

/// Each line has a link's code, and the id of its track.
#[test]
fn version_1_links_give_the_tracks_that_they_always_gave() {
    for (code, id) in LINKS.lines().map(|line| line.split_once(' ').unwrap()) {
        assert_eq!(Recipe::from_code(code).unwrap().track().unwrap().id(), id);
    }
}

#[test]
fn a_version_1_kept_track_opens_with_its_sketch_unless_its_road_was_changed() {
    let track = Track::from_json(KEPT).unwrap();
    let recipe = Recipe::in_file(KEPT, &track).unwrap();
    assert_eq!(recipe.track().unwrap().to_json(Some(&recipe)), KEPT);
    let widened = KEPT.replace("\"halfWidth\":7.0", "\"halfWidth\":8");
    assert_eq!(Recipe::in_file(&widened, &Track::from_json(&widened).unwrap()), None);
}

#[test]
fn a_link_that_is_cut_short_or_too_new_says_so() {
    let code = LINKS.split(' ').next().unwrap();
    assert!((0..code.len()).all(|end| Recipe::from_code(&code[..end]).unwrap_err().contains("cut short")));
    assert!(Recipe::from_code(&code.replacen('1', "3", 1)).unwrap_err().contains("newer"));
}

/// Built in, random, or a smooth loop with very uneven points and its line anywhere.
fn any_track() -> impl Strategy<Value = Track> {
    let uneven = (prop::collection::vec(0.0..1.0_f64, 60..150), 2.5..9.0, any::<prop::sample::Index>());
    let uneven = uneven.prop_map(|(steps, half_width, line)| {
        let (whole, mut angle) = (steps.iter().map(|step| step * step + 1e-4).sum::<f64>(), 0.0);
        let point = |step: &f64| {
            angle += std::f64::consts::TAU * (step * step + 1e-4) / whole;
            unit_vector(angle) * (150.0 + 50.0 * unit_vector(3.0 * angle).x)
        };
        let mut file = track(steps.iter().map(point).collect(), half_width, &[]).file().clone();
        file.start_finish = line.index(file.centerline.len());
        file.try_into().unwrap()
    });
    prop_oneof![
        prop::sample::select(circuits::ALL).prop_map(|circuit| (*circuit.track()).clone()),
        any::<u64>().prop_map(|number| Seed { number, difficulty: Difficulty::Hard }.track()),
        uneven,
    ]
}

/// The distance, `s` and `d` for each segment.
fn every_projection(track: &Track, point: Vec2) -> Vec<(f64, f64, f64)> {
    let (line, mut s) = (&track.file().centerline, 0.0);
    let project = |n: usize| {
        let index = track.file().start_finish + n;
        let (a, b) = (line[index % line.len()], line[(index + 1) % line.len()]);
        let (way, length) = ((b - a).normalize(), a.distance(b));
        let along = (point - a).dot(way).clamp(0.0, length);
        s += length;
        (point.distance(a + way * along), s - length + along, way.perp_dot(point - a))
    };
    (0..line.len()).map(project).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_fast_projection_is_the_nearest_segment_wherever_the_road_does_not_overlap(
        track in any_track(),
        probes in prop::collection::vec((0.0..1.0, -1.0..1.0, -2.0..2.0, -0.2..0.2_f64, 0..3), 60),
    ) {
        let (line, half_width) = (&track.file().centerline, track.half_width());
        for (index, (share, side, moved, drifted, kind)) in probes.into_iter().enumerate() {
            let point = match kind {
                _ if index == 0 => line[track.file().start_finish],
                0 => line[(share * line.len() as f64) as usize],
                1 => track.pose(share * track.length(), 0.0).0,
                _ => track.pose(share * track.length(), side * half_width).0,
            };
            let all = every_projection(&track, point);
            let (least, s, d) = all.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            if all.iter().any(|it| it.0 <= half_width && track.ahead(s, it.1).abs() > 6.0 * half_width) {
                continue;
            }
            // From where a car could have been a tick before.
            let fast = track.project(point, track.slot_at(s + moved, d + drifted).place);
            let agrees = |it: &(f64, f64, f64)| {
                it.0 < least + 1e-9 && track.ahead(it.1, fast.s).abs() < 1e-6 && (it.2 - fast.d).abs() < 1e-9
            };
            prop_assert!(all.iter().any(agrees) && (0.0..track.length()).contains(&fast.s), "{point}: {fast:?}, not {s}");
        }
    }

    #[test]
    fn a_link_holds_its_sketch_exactly(
        name in ".{0,30}",
        points in prop::collection::vec((-900.0..900.0, -900.0..900.0), 0..12),
        tenths in 25..=150,
    ) {
        let mut sketch = Sketch::default();
        sketch.points = points.into_iter().map(|point| snap(point.into())).collect();
        (sketch.name, sketch.half_width, sketch.line) = (name, f64::from(tenths) / 10.0, sketch.points.get(4).copied());
        let recipe = Recipe::Drawn(sketch);
        let opened = Recipe::from_code(&recipe.code()).unwrap();
        prop_assert_eq!((opened.track(), opened), (recipe.track(), recipe));
    }
}
