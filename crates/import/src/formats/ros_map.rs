//! A ROS occupancy map: a YAML file that gives a picture its scale, its place and the meaning of its greys.

use std::io::Cursor;

use botyard_core::math::Vec2;
use botyard_core::race::track::shape;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use serde_json::Value;

use super::occupancy::Grid;
use super::yaml::{self, member, number};
use super::{lines, text_of};
use crate::clean::area;
use crate::clean::triangles::start_at;
use crate::message::Message;
use crate::report::{figure, quote};
use crate::trace::{Path, Trace, Unit};
use crate::{File, Notes};

/// A longer file that names an image is a table with a preamble.
const MAX_LINES: usize = 60;
const MAX_BYTES: usize = 16_000;
/// Four times the 4000 by 4000 that mapping tools start with.
const MAX_PIXELS: u64 = 64_000_000;
const MAX_UNPACKED_BYTES: u64 = 256_000_000;
const USUAL_FREE_THRESHOLD: f64 = 0.196;
/// What `map_saver` writes for a cell that was never seen. Its own threshold in ROS 2 would count that as free.
const UNSEEN_GREY: u8 = 205;
/// The cosine of the angle within which the road at the origin runs along the map's x axis.
const ALONG_X: f64 = 0.8;

pub fn is_map(file: File) -> bool {
    let text = text_of(if file.bytes.len() <= MAX_BYTES { file.bytes } else { &[] });
    let keys = || yaml::keys(&text).map(|(key, _)| key);
    lines(&text).nth(MAX_LINES).is_none()
        && !text.trim_start().starts_with(['{', '<'])
        && keys().any(|key| key == "image")
        && keys().any(|key| key == "resolution" || key == "origin")
}

/// Of the two kinds that ROS saves.
pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG") || matches!(bytes, [b'P', b'1'..=b'6', b'\n' | b'\r' | b' ', ..])
}

/// The name that the file gives, without the folder of the machine that made it, and then the file's own name with
/// each ending, which is what F1TENTH's simulator looks for.
pub fn picture_names(map: File) -> Vec<String> {
    if !is_map(map) {
        return Vec::new();
    }
    let tree = yaml::parse(&text_of(map.bytes)).unwrap_or_default();
    let named =
        member(&tree, "image").and_then(Value::as_str).and_then(|path| path.rsplit(['/', '\\', ':']).next());
    named
        .map(String::from)
        .into_iter()
        .chain(["png", "pgm"].map(|ending| format!("{}.{ending}", map.stem())))
        .collect()
}

/// The picture is among the `files`.
pub fn read(map: File, files: &[File], notes: &mut Notes) -> Result<Trace, Message> {
    let tree = yaml::parse(&text_of(map.bytes))?;
    let setting = |name: &str| member(&tree, name).and_then(number);
    let resolution = setting("resolution")
        .filter(|it| (1e-6..=1e3).contains(it))
        .ok_or("the ROS map needs a resolution, in metres for each pixel, such as 0.05")?;
    let [x, y, yaw] =
        [0, 1, 2].map(|n| member(&tree, "origin").and_then(|it| number(it.get(n)?)).unwrap_or(0.0));
    let is_negated =
        setting("negate").is_some_and(|it| it != 0.0) || member(&tree, "negate") == Some(&Value::Bool(true));
    let threshold = setting("freethresh").unwrap_or(USUAL_FREE_THRESHOLD);

    let file = find_picture(map, files)?;
    let picture = decode(file.bytes).map_err(|cause| format!("its picture {} {cause}", quote(file.name)))?;
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let is_free = |grey: u8| {
        let darkness = f64::from(if is_negated { grey } else { 255 - grey }) / 255.0;
        darkness < threshold && grey != UNSEEN_GREY
    };
    let grid = Grid { width, free: picture.into_luma8().into_raw().into_iter().map(is_free).collect() };
    notes.read(format!(
        "A ROS map, whose picture {} has {width} by {height} pixels of {} m.",
        quote(file.name),
        figure(resolution)
    ));

    let (sin, cos) = libm::sincos(yaw);
    let mut paths = grid.roads(resolution, notes)?;
    for path in &mut paths {
        let place = |point: Vec2| Vec2::new(x, y) + Vec2::new(cos, sin).rotate(point * resolution);
        path.points.iter_mut().for_each(|point| *point = place(*point));
        path.half_width = path.half_width.map(|it| it * resolution);
    }
    let from_origin = Vec::from_iter(paths.iter_mut().map(direct));
    notes.guessed_direction(match from_origin[..] {
        [true] => "along the x axis from the map's origin, as a car sets off to record a map",
        [false] => "anticlockwise",
        _ => "along the x axis where it passes the map's origin, or else anticlockwise",
    });
    Ok(Trace { start: Some("at the nearest point to the map's origin"), ..Trace::new(paths, Unit::Metres) })
}

fn find_picture<'a>(map: File, files: &[File<'a>]) -> Result<File<'a>, Message> {
    let names = picture_names(map);
    let named = names.iter().find_map(|name| files.iter().find(|it| it.name.eq_ignore_ascii_case(name)));
    let others = Vec::from_iter(files.iter().filter(|it| it.name != map.name));
    let pictures = Vec::from_iter(others.iter().filter(|it| is_picture(it.bytes)));
    match (named, &pictures[..]) {
        (Some(file), _) | (None, &[&file]) => Ok(*file),
        _ => Err(format!("it is a ROS map, and needs its picture {} with it", quote(&names[0])).into()),
    }
}

/// The error completes "its picture".
fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    let too_large = || format!("has more than {} million pixels", MAX_PIXELS / 1_000_000);
    let cause = |error: ImageError| match error {
        ImageError::Limits(_) => too_large(),
        ImageError::Unsupported(_) => "is not a PNG or a PGM: save it as one".into(),
        _ => format!("is damaged: {error}"),
    };
    let format: ImageFormat = image::guess_format(bytes).map_err(cause)?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(cause)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS || decoder.total_bytes() > MAX_UNPACKED_BYTES {
        return Err(too_large());
    }
    DynamicImage::from_decoder(decoder).map_err(cause)
}

/// Starts a loop by the origin, and turns it the way that the car drove if the origin shows that. Returns whether it did.
fn direct(path: &mut Path) -> bool {
    start_at(path, Vec2::ZERO);
    let heading = (path.points[1] - shape::at(&path.points, 0, -2)).normalize_or_zero();
    let shows =
        path.half_width.is_some_and(|half| path.points[0].length() < half) && heading.x.abs() > ALONG_X;
    if if shows { heading.x < 0.0 } else { area(&path.points) < 0.0 } {
        path.points.reverse();
    }
    shows
}
