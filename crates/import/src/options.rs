//! What a person can tell an import. Each option is named after its flag.

use std::str::FromStr;

use botyard_core::json::short_number;
use botyard_core::race::track::MAX_LENGTH_M;
use botyard_core::race::track::shape::HALF_WIDTH_M;

use crate::message::{Flag, Message, message};

pub(crate) const MIN_LENGTH_M: f64 = 40.0;

/// The choices for one import. The importer works out each that is left unset.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Metres of track for each metre of the file, or for each of its units where it names none.
    pub scale: Option<f64>,
    /// Of a lap, in metres.
    pub length: Option<f64>,
    pub half_width: Option<f64>,
    pub reverse: bool,
    /// Joins the ends of a path however far apart they are.
    pub close: bool,
    /// Which of a file's paths to take, by its number in the report.
    pub path: Option<usize>,
    /// A header for a table, in place of its own.
    pub columns: Option<String>,
    pub decimal: Option<Decimal>,
    pub name: Option<String>,
    /// How many to scatter on the road, in place of any that it has.
    pub obstacles: Option<usize>,
    pub obstacle_seed: Option<u64>,
}

/// The decimal mark of a table's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    fn read(text: &str) -> Result<Self, Message> {
        match text.to_lowercase().as_str() {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(message![Flag::Decimal, format!(" is point or comma, not “{text}”")]),
        }
    }
}

impl FromStr for Decimal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text).map_err(|cause| cause.to_string())
    }
}

impl Options {
    /// Sets an option from a form. An empty field sets nothing, and any other text turns a switch on.
    pub fn set_flag(&mut self, flag: Flag, typed: &str) -> Result<(), Message> {
        let typed = typed.trim();
        let not_a = |kind: &str| message![flag, format!(" must be a {kind}, not “{typed}”")];
        let number = || typed.parse().map(Some).map_err(|_| not_a("number"));
        match flag {
            _ if typed.is_empty() => {}
            Flag::Scale => self.scale = number()?,
            Flag::Length => self.length = number()?,
            Flag::HalfWidth => self.half_width = number()?,
            Flag::Reverse => self.reverse = true,
            Flag::Close => self.close = true,
            Flag::Path => self.path = Some(typed.parse().map_err(|_| not_a("whole number"))?),
            Flag::Columns => self.columns = Some(typed.into()),
            Flag::Decimal => self.decimal = Some(Decimal::read(typed)?),
            Flag::Name => self.name = Some(typed.into()),
            Flag::Obstacles => self.obstacles = Some(typed.parse().map_err(|_| not_a("whole number"))?),
            Flag::ObstacleSeed => {
                self.obstacle_seed = Some(typed.parse().map_err(|_| not_a("whole number"))?)
            }
        }
        Ok(())
    }

    /// As [`Self::set_flag`], by the flag's name, and with an error that is worded for the command line.
    pub fn set(&mut self, flag: &str, typed: &str) -> Result<(), String> {
        match Flag::named(flag) {
            Some(flag) => self.set_flag(flag, typed).map_err(|cause| cause.to_string()),
            None if typed.trim().is_empty() => Ok(()),
            None => Err(format!("there is no option --{flag}")),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Message> {
        if self.scale.is_some() && self.length.is_some() {
            return Err(message![Flag::Scale, " and ", Flag::Length, " both set the size: give one of them"]);
        }
        if self.obstacle_seed.is_some() && self.obstacles.is_none() {
            return Err(message![Flag::ObstacleSeed, " needs ", Flag::Obstacles]);
        }
        let limits = [
            (Flag::Scale, self.scale, 1e-6..=1e6),
            (Flag::Length, self.length, MIN_LENGTH_M..=MAX_LENGTH_M),
            (Flag::HalfWidth, self.half_width, HALF_WIDTH_M),
        ];
        for (flag, value, range) in limits {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                let (least, most) = range.into_inner();
                let value = short_number(value);
                return Err(message![flag, format!(" must be from {least} to {most}, not {value}")]);
            }
        }
        Ok(())
    }
}
