//! SVG: every visible shape, as lines with y up.

use botyard_core::math::Vec2;
use botyard_core::race::track::shape::{Cubic, path_length};
use roxmltree::Document;
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{Group, ImageHrefResolver, Node, Paint, Resolvers, Stroke, Tree};

use crate::message::Message;
use crate::report::Notes;
use crate::report::count;
use crate::trace::{self, Path, Trace, Unit};

const STEPS_PER_CURVE: f64 = 16.0;
const MAX_DEPTH: u32 = 64;
/// `use` lets a small file repeat a path without end.
const MAX_SEGMENTS: usize = 250_000;

pub fn read(document: &Document, notes: &mut Notes) -> Result<Trace, Message> {
    // By default, a drawing could have any file on the disk read as one of its pictures.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = usvg::Options { max_depth: MAX_DEPTH, ..usvg::Options::default() };
    let tree =
        Tree::from_xmltree(document, &options, &Resolvers { image_href }).map_err(|error| match error {
            usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
                format!("the drawing is too large, or nested over {MAX_DEPTH} deep")
            }
            _ => format!("not valid SVG: {error}"),
        })?;
    let mut shapes = Vec::new();
    gather(tree.root(), &mut shapes);
    // A drawing that a web page's style sheet paints has no visible shape of its own.
    if shapes.iter().any(|shape| shape.is_visible()) {
        shapes.retain(|shape| shape.is_visible());
    }
    if shapes.iter().map(|shape| shape.data().len()).sum::<usize>() > MAX_SEGMENTS {
        return Err("the drawing has too many points: leave only the track in it".into());
    }
    let paths = shapes.into_iter().flat_map(|shape| {
        let is_road = shape.stroke().is_some() && shape.fill().is_none();
        let (weight, groups) = shape.stroke().map(|stroke| style(shape, stroke)).unzip();
        let marks = Path {
            is_road,
            weight: weight.unwrap_or(0.0),
            groups: Vec::from_iter(groups),
            ..Path::default()
        };
        lines(shape).into_iter().map(move |points| Path { points, ..marks.clone() })
    });
    let trace = Trace::new(paths.collect(), Unit::Drawing);
    notes.read(format!("An SVG drawing with {}.", count(trace.paths.len(), "line")));
    notes.changed("Flipped y, which points down in a drawing.");
    notes.guessed_direction("the way that it was drawn");
    Ok(trace)
}

/// A stroke's width as it is drawn, and the group of all strokes that look like it.
fn style(shape: &usvg::Path, stroke: &Stroke) -> (f64, trace::Group) {
    let (across, down) = shape.abs_transform().get_scale();
    let width = f64::from(stroke.width().get() * (across * down).sqrt());
    let colour = if let Paint::Color(colour) = stroke.paint() { Some(colour) } else { None };
    (width, trace::Group { id: format!("{colour:?} {width:.2e}"), name: None })
}

fn gather<'a>(group: &'a Group, shapes: &mut Vec<&'a usvg::Path>) {
    for node in group.children() {
        match node {
            Node::Group(group) if group.opacity().get() > 0.0 => gather(group, shapes),
            Node::Path(shape) => shapes.push(shape),
            _ => {}
        }
    }
}

fn lines(shape: &usvg::Path) -> Vec<Vec<Vec2>> {
    let place = |mut point: Point| {
        shape.abs_transform().map_point(&mut point);
        Vec2::new(point.x.into(), (-point.y).into())
    };
    let mut lines: Vec<Vec<Vec2>> = Vec::new();
    for segment in shape.data().segments() {
        if let PathSegment::MoveTo(start) = segment {
            lines.push(vec![place(start)]);
        }
        let Some(line) = lines.last_mut() else { continue };
        let from = line[line.len() - 1];
        let mut curve = |points: [Vec2; 4]| {
            let step = (path_length(&points) / STEPS_PER_CURVE).max(1e-9);
            line.extend(Cubic(points).points(step).skip(1).chain([points[3]]));
        };
        match segment {
            PathSegment::CubicTo(b, c, to) => curve([from, place(b), place(c), place(to)]),
            PathSegment::QuadTo(pull, to) => {
                let (pull, to) = (place(pull), place(to));
                curve([from, from.lerp(pull, 2.0 / 3.0), to.lerp(pull, 2.0 / 3.0), to]);
            }
            PathSegment::LineTo(to) => line.push(place(to)),
            PathSegment::Close if from != line[0] => line.push(line[0]),
            PathSegment::Close | PathSegment::MoveTo(_) => {}
        }
    }
    lines
}
