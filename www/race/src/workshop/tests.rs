//! The workshop, without a browser.

use std::f64::consts::TAU;

use botyard_core::math::{Vec2, uniform, unit_vector};
use botyard_core::race::track::{ObstacleKind, circuits, shape};

use super::draft::{Draft, Tracing};
use super::editor::{Edit, Editor, Tool, copy_of};

const PIXEL: f64 = 0.5;

/// An ellipse by a shaky hand that drifts outward, for this share of a turn.
fn sketched(share: f64) -> Editor {
    let mut editor = Editor::default();
    let at = |n: u64| {
        let shake = Vec2::new(uniform([n, 0, 0, 0]), uniform([n, 1, 0, 0])) * 3.0 * PIXEL;
        unit_vector(TAU * n as f64 / 400.0) * (Vec2::new(200.0, 120.0) + n as f64 / 60.0) + shake
    };
    assert!(editor.grab(at(0), PIXEL));
    (1..(400.0 * share) as u64).for_each(|n| editor.drag(at(n)));
    editor.release(PIXEL);
    editor
}

fn square() -> Editor {
    let mut editor = Editor::default();
    editor.grab(Vec2::ZERO, PIXEL);
    editor.release(PIXEL);
    [[200.0, 0.0], [200.0, 200.0], [0.0, 200.0]].into_iter().for_each(|at| editor.tap(at.into()));
    editor
}

#[test]
fn a_shaky_stroke_that_stops_short_or_runs_on_becomes_one_clean_loop_of_few_points() {
    for share in [0.9, 0.99, 1.0, 1.05, 1.25] {
        let editor = sketched(share);
        let track = editor.sketch().track().unwrap();
        assert!((1000.0..1060.0).contains(&track.length()), "{share}: {}", track.length());
        assert!(editor.sketch().points.len() < 25 && editor.tool == Tool::Points);
        assert!(track.survey().tightest.radius > 12.0 && track.crossings().is_empty(), "{share}");
    }
}

#[test]
fn a_row_of_clicks_lays_out_a_loop_and_four_corners_make_a_circle() {
    let track = square().sketch().track().unwrap();
    assert!((track.length() - TAU * 141.42).abs() < 1.0, "{}", track.length());
}

#[test]
fn a_drag_is_one_step_to_undo_and_a_press_alone_is_none() {
    let mut editor = square();
    let before = editor.sketch().clone();
    assert!(editor.grab(Vec2::new(201.0, 1.0), PIXEL));
    [[220.0, 0.0], [251.0, 11.0]].into_iter().for_each(|to| editor.drag(to.into()));
    editor.release(PIXEL);
    let after = editor.sketch().clone();
    assert_eq!(after.points[1], Vec2::new(250.0, 10.0));

    editor.apply(Edit::Undo, PIXEL).unwrap();
    assert_eq!(*editor.sketch(), before);
    assert!(editor.grab(Vec2::ZERO, PIXEL) && !editor.grab(Vec2::splat(100.0), PIXEL));
    editor.release(PIXEL);
    editor.apply(Edit::Redo, PIXEL).unwrap();
    assert_eq!(*editor.sketch(), after);
}

#[test]
fn a_press_on_the_road_adds_a_point_there_unless_a_pinch_follows() {
    let mut editor = square();
    assert!(editor.grab(Vec2::new(241.0, 100.0), PIXEL));
    assert_eq!(editor.sketch().points[2], Vec2::new(241.0, 100.0));
    editor.cancel();
    assert_eq!(editor.sketch(), square().sketch());
}

#[test]
fn reversing_keeps_the_line_and_a_new_length_scales_the_picture_too() {
    let mut editor = sketched(1.0);
    let (line, way) = editor.sketch().track().unwrap().pose(0.0, 0.0);
    editor.apply(Edit::Reverse, PIXEL).unwrap();
    let reversed = editor.sketch().track().unwrap();
    assert!(reversed.pose(0.0, 0.0).0.distance(line) < 1.5 && reversed.pose(0.0, 0.0).1.dot(way) < -0.99);

    editor.draft.now.picture = Some(Tracing { key: "plan".into(), centre: Vec2::X, height: 100.0 });
    for bad in [10.0, 1e6, f64::NAN] {
        assert!(editor.apply(Edit::Length(bad), PIXEL).unwrap_err().contains("“Lap length” must be"));
    }
    editor.apply(Edit::Length(3.0 * reversed.length()), PIXEL).unwrap();
    assert!((editor.sketch().track().unwrap().length() / reversed.length() - 3.0).abs() < 0.001);
    assert!((editor.draft.now.picture.unwrap().height - 300.0).abs() < 1e-9);
}

#[test]
fn a_stored_draft_has_its_whole_history() {
    let mut editor = sketched(1.0);
    editor.draft.note_kept("mine");
    [Edit::Width(9.2), Edit::Commit, Edit::New, Edit::Undo]
        .into_iter()
        .for_each(|it| editor.apply(it, PIXEL).unwrap());
    assert_eq!((editor.sketch().half_width, editor.draft.now.kept_as.as_deref()), (4.6, Some("mine")));
    assert_eq!(Draft::restore(editor.draft.stored()), Ok(editor.draft));
}

#[test]
fn a_copy_of_each_circuit_follows_it_without_a_problem() {
    for track in circuits::ALL.iter().map(|circuit| circuit.track()) {
        let copy = copy_of(&track).track().unwrap();
        let line = &copy.file().centerline;
        let miss = |point: &Vec2| line[shape::nearest(line, *point).unwrap()].distance(*point);
        assert!(track.file().centerline.iter().all(|point| miss(point) < 2.0), "{}", track.name());
        assert!(copy.survey().findings().iter().all(|it| !it.is_problem()), "{}", track.name());
    }
}

#[test]
fn each_version_of_a_draft_opens_with_the_picture_of_its_kept_track() {
    let open = |json| Draft::restore(serde_json::from_str(json).unwrap()).unwrap();
    let first = open(include_str!("../../../../tests/fixtures/draft-v1.json"));
    let traced = Tracing { key: "picture".into(), centre: Vec2::new(120.0, 70.0), height: 250.0 };
    assert_eq!(first.now.picture.as_ref(), Some(&traced));
    assert_eq!(first.tracing_of("0123456789abcdef"), Some(traced));

    let second = open(include_str!("../../../../tests/fixtures/draft-v2.json"));
    assert_eq!(second.now.sketch, first.now.sketch);
    assert_eq!(second.tracing_of("a10527ff288f94a1").unwrap().height, 80.0);
    assert_eq!(Vec::from_iter(second.picture_keys()), ["picture/1", "picture/2"]);
}

#[test]
fn obstacles_are_placed_moved_shaped_and_removed_in_steps_that_are_stored() {
    let mut editor = square();
    let road = editor.sketch().track().unwrap();
    let press = |editor: &mut Editor, (s, d), to: Option<(f64, f64)>| {
        let held = editor.grab(road.pose(s, d).0, PIXEL);
        to.into_iter().for_each(|(s, d)| editor.drag(road.pose(s, d).0));
        editor.release(PIXEL);
        held
    };
    let places = |editor: &Editor| {
        Vec::from_iter(
            editor.sketch().track().unwrap().obstacles().iter().map(|it| [it.s.round(), it.d.round()]),
        )
    };
    editor.apply(Edit::Tool(Tool::Cones), PIXEL).unwrap();
    assert!(press(&mut editor, (100.0, 2.0), None) && press(&mut editor, (100.0, 2.0), None));
    assert!(!press(&mut editor, (100.0, 30.0), None), "the grass pans");
    editor.apply(Edit::Tool(Tool::Barriers), PIXEL).unwrap();
    press(&mut editor, (200.0, 0.0), None);
    editor.apply(Edit::Barrier([6.0, 225.0]), PIXEL).unwrap();
    assert!(editor.apply(Edit::Barrier([99.0, 0.0]), PIXEL).is_err());
    assert_eq!(editor.sketch().obstacles[1].0, ObstacleKind::Barrier { length: 6.0, angle_deg: 45.0 });
    press(&mut editor, (100.0, 2.0), Some((150.0, -20.0)));
    assert_eq!(places(&editor), [[150.0, -7.0], [200.0, 0.0]], "it stays on the road");
    assert_eq!(Draft::restore(editor.draft.stored()).unwrap(), editor.draft);

    editor.apply(Edit::RemovePoint, PIXEL).unwrap();
    assert_eq!((places(&editor).len(), editor.sketch().points.len()), (1, 4));
    editor.apply(Edit::Scatter(["9".into(), String::new()]), PIXEL).unwrap();
    assert_eq!(copy_of(&editor.sketch().track().unwrap()).obstacles.len(), 9);
    editor.apply(Edit::Undo, PIXEL).unwrap();
    assert_eq!((places(&editor), editor.tool), (vec![[200.0, 0.0]], Tool::Barriers));
}
