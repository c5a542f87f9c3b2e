//! ROS occupancy maps.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{corners, loop_length, spread};
use botyard_import::{File, Import};
use image::{GrayImage, ImageFormat, Luma};
use proptest::prelude::*;

use crate::support::*;

/// Of the map, which is a tenth of the circuit's size.
const METRES_IN_A_PIXEL: f64 = 0.1;
const MARGIN: f64 = 20.0;
const HALF_WIDTH: f64 = 9.0;

/// A map of a road with one pixel for each of its metres, and `beyond` as the grey outside its walls.
fn map_of(road: &[Vec2], beyond: u8) -> (String, GrayImage) {
    let (min, max) = corners(road.iter().copied());
    let (origin, size) = (min - MARGIN, (max - min + 2.0 * MARGIN).as_ivec2());
    let mut picture = GrayImage::from_pixel(size.x as u32, size.y as u32, Luma([beyond]));
    for (radius, grey) in [(HALF_WIDTH + 1.5, 0), (HALF_WIDTH, 254)] {
        for centre in spread(road, loop_length(road) as usize / 2).into_iter().map(|at| at - origin) {
            let around = (-12..=12)
                .flat_map(|x| (-12..=12).map(move |y| centre.floor() + Vec2::new(x.into(), y.into())));
            for cell in around.filter(|cell| (cell + 0.5).distance(centre) < radius) {
                picture.put_pixel(cell.x as u32, size.y as u32 - 1 - cell.y as u32, Luma([grey]));
            }
        }
    }
    let [x, y] = (origin * METRES_IN_A_PIXEL).to_array();
    (
        format!(
            "image: /home/car/lab.png\nresolution: {METRES_IN_A_PIXEL}\norigin: [{x}, {y}, 0]\nnegate: 0\nfree_thresh: 0.25\n"
        ),
        picture,
    )
}

fn png(picture: &GrayImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn pgm(picture: &GrayImage) -> Vec<u8> {
    [format!("P5\n# CREATOR: map_saver\n{} {}\n255\n", picture.width(), picture.height()).as_bytes(), picture]
        .concat()
}

fn import(yaml: &str, picture: &[u8]) -> Result<Import, String> {
    together(&[("lab.png", picture), ("lab.yaml", yaml.as_bytes())])
}

/// With the origin on its start, where it runs along the x axis.
fn from_origin(road: &[Vec2]) -> Vec<Vec2> {
    let way = (road[1] - road[0]).normalize();
    road.iter().map(|at| Vec2::new(way.x, -way.y).rotate(at - road[0])).collect()
}

#[test]
fn a_map_gives_the_road_between_its_walls_the_way_that_the_car_set_off() {
    let mut road = line("sweeper", 4.0);
    for _ in 0..2 {
        road[1..].reverse();
        let road = from_origin(&road);
        let (yaml, picture) = map_of(&road, 205);
        let import = import(&yaml, &png(&picture)).unwrap();
        assert!(miss(&import.track, &road) < 1.5 && import.track.pose(0.0, 0.0).0.length() < 3.0);
        assert_follows(&import, &road, 1.5);
        assert!((import.track.half_width() - HALF_WIDTH).abs() < 0.5 && import.track.name() == "lab");
        assert_noted(&import, "does not say which way");
    }
}

#[test]
fn a_map_saved_another_way_gives_the_same_track() {
    let (yaml, picture) = map_of(&line("oval", 4.0), 0);
    let track = import(&yaml, &png(&picture)).unwrap().track;
    let mut negated = picture.clone();
    image::imageops::invert(&mut negated);
    for (yaml, picture) in [
        (yaml.to_uppercase().replace('\n', "\r\n"), pgm(&picture)),
        (yaml.replace("negate: 0", "negate: 1"), pgm(&negated)),
        (yaml.replace("lab.png", "renamed.pgm"), pgm(&picture)),
    ] {
        assert_eq!(import(&yaml, &picture).unwrap().track.fingerprint(), track.fingerprint(), "{yaml}");
    }
    let file = File { name: "map.yaml", bytes: yaml.as_bytes() };
    assert_eq!(file.picture_names(), ["lab.png", "map.png", "map.pgm"]);
}

#[test]
fn specks_on_the_road_and_holes_in_thin_walls_change_little() {
    let road = from_origin(&line("sweeper", 4.0));
    // As F1TENTH's drawn maps are: free on both sides of each wall.
    let (yaml, mut picture) = map_of(&road, 254);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let chance = noise((x * 7919 + y) as usize);
        *pixel = if chance > 0.9996 {
            Luma([0])
        } else if x % 60 == 0 {
            Luma([254])
        } else {
            *pixel
        };
    }
    let import = import(&yaml, &png(&picture)).unwrap();
    assert_follows(&import, &road, 3.5);
    assert_noted(&import, "small objects");
}

#[test]
fn a_map_that_gives_no_track_is_refused_with_the_cause() {
    let (yaml, picture) = map_of(&line("oval", 4.0), 205);
    let (open_yaml, open) = map_of(&[Vec2::ZERO, Vec2::X * 300.0], 205);
    let noisy = GrayImage::from_fn(1000, 1000, |x, y| Luma([if (x + y) % 2 == 0 { 0 } else { 254 }]));
    assert_refused(&yaml, "", &["needs its picture “lab.png”"]);
    assert_refused(pgm(&picture), "", &["give its YAML file"]);
    for (yaml, picture, cause) in [
        (yaml.replace("resolution: 0.1", "resolution: 0"), pgm(&picture), "needs a resolution"),
        (open_yaml, pgm(&open), "no loop of free space"),
        (yaml.clone(), png(&picture)[..200].into(), "damaged"),
        (yaml.clone(), b"GIF89a".into(), "not a PNG or a PGM"),
        (yaml.clone(), b"P5 60000 60000 255 ".into(), "more than 64 million pixels"),
        (yaml.clone(), pgm(&noisy), "walls have over"),
    ] {
        let refusal = import(&yaml, &picture).map(|it| it.report).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_map_of_any_circuit_gives_that_circuit(seed in 0..1000_u64, edits in damage()) {
        let road = from_origin(&random_line(seed, 4.0));
        let (yaml, picture) = map_of(&road, 205);
        assert_follows(&import(&yaml, &pgm(&picture)).unwrap(), &road, 2.0);
        assert_sound(import(&String::from_utf8_lossy(&damaged(yaml.clone(), &edits[..1])), &pgm(&picture)));
        assert_sound(import(&yaml, &damaged(png(&picture), &edits)));
    }
}
