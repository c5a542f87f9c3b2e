//! Reads the `draw` message, which is the same in both games.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Drawing, Length, Point, Shape};
use crate::json::{read_fields, read_object, standardise};
use crate::math::Vec2;

#[derive(Deserialize)]
struct Message {
    layer: Option<usize>,
    shapes: Option<Vec<Fields>>,
    /// A value that is `null`, NaN or too large leaves a gap in its plot.
    plots: Option<BTreeMap<String, Option<f64>>>,
}

#[derive(Deserialize)]
struct Fields {
    #[serde(alias = "type")]
    kind: Kind,
    points: Option<Vec<[f64; 2]>>,
    at: Option<[f64; 2]>,
    radius: Option<f64>,
    text: Option<String>,
    #[serde(alias = "colour")]
    color: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Line,
    Circle,
    Text,
}

pub fn read_drawing(frame: &str) -> Result<Drawing, String> {
    let message: Message = read_fields(read_object(&standardise(frame, "null")?, &[])?)?;
    let shape = |(index, fields): (usize, Fields)| {
        fields.shape().map_err(|field| format!("shapes[{index}] needs the field {field}"))
    };
    let plots = message.plots.into_iter().flatten();
    let drawing = Drawing {
        layer: message.layer.unwrap_or(0),
        shapes: message.shapes.into_iter().flatten().enumerate().map(shape).collect::<Result<_, _>>()?,
        plots: plots
            .filter_map(|(name, value)| Some((name, Some(value? as f32).filter(|it| it.is_finite())?)))
            .collect(),
    };
    drawing.check().map(|()| drawing)
}

impl Fields {
    /// The error is the missing field.
    fn shape(self) -> Result<(Shape, Option<String>), &'static str> {
        let point = |at| Point::new(Vec2::from_array(at));
        let at = self.at.map(point).ok_or("at");
        let shape = match self.kind {
            Kind::Line => Shape::Line(self.points.ok_or("points")?.into_iter().map(point).collect()),
            Kind::Circle => Shape::Circle { at: at?, radius: Length::new(self.radius.ok_or("radius")?) },
            Kind::Text => Shape::Text { at: at?, text: self.text.ok_or("text")? },
        };
        Ok((shape, self.color))
    }
}
