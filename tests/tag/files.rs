//! Map and venue files.

use botyard_core::tag::config::Config;
use botyard_core::tag::map::{Cell, Map, Terrain};

use crate::support::RANGE;

const VENUE: &str = include_str!("../fixtures/tag-venue-v1.json");

fn grid() -> Vec<String> {
    RANGE.lines().skip(3).map(String::from).collect()
}

#[test]
fn a_version_1_map_opens() {
    let map = Map::from_text("range", RANGE).unwrap();
    assert_eq!(
        [14, 20, 21].map(|z| map.at(Cell::new(23, z))),
        [Terrain::Solid, Terrain::Thin, Terrain::Free]
    );
    assert_eq!([0, 5].map(|robot| map.spawns()[robot]), [Cell::new(18, 8), Cell::new(28, 32)]);
}

#[test]
fn a_map_as_people_save_it_is_the_same_map() {
    let spread = |by: &str| {
        Vec::from_iter(grid().iter().map(|row| Vec::from_iter(row.chars().map(String::from)).join(by)))
            .join("\n")
    };
    for saved in [
        grid().join("\r\n"),
        grid().join("  \n\n    "),
        format!("# My map\n## second try\nVersion: 1\n{}\n\n", grid().join("\n").to_lowercase()),
        grid().join("\n").replace('.', " "),
        spread(" "),
        spread(", "),
        spread("\t"),
        format!("My map{}\n{}\n{0}", ";".repeat(47), spread(";").replace('.', "")),
    ] {
        assert_eq!(Map::from_text("range", &saved), Map::from_text("range", RANGE), "{saved}");
    }
}

#[test]
fn a_bad_map_gives_the_row_and_the_column() {
    let error = |row: usize, columns: std::ops::Range<usize>, typed: &str| {
        let mut rows = grid();
        rows[row].replace_range(columns, typed);
        Map::from_text("range", &format!("Title\n{}", rows.join("\n"))).unwrap_err()
    };
    for (error, expected) in [
        (error(5, 9..10, "é"), "row 6, column 10 (line 7): 'é' is none of"),
        (error(5, 47..48, ":"), "row 6, column 48 (line 7): the border"),
        (error(0, 3..4, "."), "row 1, column 4 (line 2): the border"),
        (error(5, 9..10, ""), "row 6, column 48 (line 7): a row of 47 cells"),
        (error(5, 9..10, ".."), "row 6, column 49 (line 7): a row of 49 cells"),
        (error(40, 9..10, "A"), "row 41, column 10 (line 42): this is a sixth spawn"),
        (error(8, 28..29, "."), "5 spawns 'A' and 4 'B'"),
        (error(30, 1..47, &":".repeat(46)), "row 33, column 19 (line 34): walls cut this spawn off"),
        (error(47, 0..48, ""), "row 48, column 1: the map ends"),
        (
            Map::from_text("range", &RANGE.replace("version 1", "version 3")).unwrap_err(),
            "version must be 1 or 2",
        ),
    ] {
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_version_1_venue_opens_and_a_bad_one_names_its_field() {
    let config = Config::from_venue_file(&VENUE.replace("smokeRadius", "smoke_radius")).unwrap();
    assert_eq!((config.rounds_per_match, config.smoke_radius, config.laser_damage), (3, 4.5, 35));
    for (written, broken, cause) in [
        ("4.5", "-1", "config.smokeRadius must be from"),
        ("48", "64", "config.worldSize is fixed at 48"),
        ("smokeRadius", "fogRadius", "config.fogRadius"),
    ] {
        let error = Config::from_venue_file(&VENUE.replace(written, broken)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
