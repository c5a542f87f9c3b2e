//! What holds for any input.

use botyard_core::math::Vec2;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_path_makes_the_importer_panic(
        points in prop::collection::vec((-4..5_i32, -4..5_i32), 0..40),
        size in select(vec![1e-300, 1e-4, 1.0, 30.0, 1e9]),
        flags in select(vec!["", "close", "length=300 reverse"]),
    ) {
        let points = Vec::from_iter(points.iter().map(|&(x, y)| Vec2::new(x.into(), y.into()) * size));
        assert_sound(try_with(rows(&points, |_, at| format!("{:e};{:e}", at.x, at.y)), flags));
        let strokes = rows(&points, |n, at| format!("{}{:e} {:e}", if n % 3 == 0 { "M" } else { "L" }, at.x, at.y));
        assert_sound(try_with(svg(&format!(r#"<path d="{strokes}"/>"#)), flags));
        let colour = |at: Vec2| if at.length() < 3.0 * size { "blue" } else { "yellow" };
        assert_sound(try_with(rows(&points, |_, at| format!("{};{:e};{:e}", colour(at), at.x, at.y)), flags));
    }

    #[test]
    fn no_damage_to_a_file_makes_the_importer_panic(is_table: bool, edits in damage()) {
        let points = line("oval", 20.0);
        assert_sound(try_with(damaged(if is_table { table(&points) } else { gpx(&points) }, &edits), ""));
    }
}
