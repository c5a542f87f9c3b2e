//! Longitude and latitude, as x and y in degrees, to metres east and north.

use botyard_core::math::Vec2;

use crate::trace::{Trace, Unit, median};

/// WGS 84.
const EQUATOR_RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// What a receiver reports while it has no fix.
pub const NO_FIX: Vec2 = Vec2::ZERO;

/// Some files count longitude from 0 to 360.
pub fn is_place(point: Vec2) -> bool {
    (-180.0..=360.0).contains(&point.x) && point.y.abs() <= 90.0
}

pub fn from_web_mercator(point: Vec2) -> Vec2 {
    let radians = point / EQUATOR_RADIUS_M;
    Vec2::new(radians.x.to_degrees(), libm::atan(libm::sinh(radians.y)).to_degrees())
}

/// A place among the points, whatever strays they include.
pub fn middle(places: &[Vec2]) -> Vec2 {
    let [lon, lat] = [0, 1].map(|axis| median(places.iter().map(|place| place[axis])).unwrap_or_default());
    Vec2::new(lon, lat)
}

/// Turns a trace in degrees into one in metres.
pub fn project_trace(trace: &mut Trace, centre: Vec2) {
    for path in &mut trace.paths {
        path.points.retain(|place| *place != NO_FIX);
        path.points = project(&path.points, centre);
    }
    trace.unit = Unit::Metres;
}

/// Projects on the plane that touches the ellipsoid at `centre`, which is true to a millimetre a kilometre
/// within 9 km of it.
pub fn project(places: &[Vec2], centre: Vec2) -> Vec<Vec2> {
    // The distances from the Earth's axis and from the equator's plane.
    let meridian = |latitude: f64| {
        let (sin, cos) = libm::sincos(latitude.to_radians());
        let radius = EQUATOR_RADIUS_M / (1.0 - ECCENTRICITY_SQUARED * sin * sin).sqrt();
        Vec2::new(radius * cos, radius * (1.0 - ECCENTRICITY_SQUARED) * sin)
    };
    let ((sin, cos), origin) = (libm::sincos(centre.y.to_radians()), meridian(centre.y));
    let point = |place: &Vec2| {
        let (own, (east, along)) = (meridian(place.y), libm::sincos((place.x - centre.x).to_radians()));
        Vec2::new(own.x * east, (own.y - origin.y) * cos - (own.x * along - origin.x) * sin)
    };
    places.iter().map(point).collect()
}
