//! What a person can tell an import. Each option is named after its flag.

use std::str::FromStr;

use botyard_core::race::track::MAX_LENGTH_M;
use botyard_core::race::track::shape::HALF_WIDTH_M;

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
    /// Which of a file's paths to take, from 1 for the likeliest.
    pub path: Option<usize>,
    /// A header for a table, in place of its own.
    pub columns: Option<String>,
    pub decimal: Option<Decimal>,
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl FromStr for Decimal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(format!("--decimal is point or comma, not “{text}”")),
        }
    }
}

impl Options {
    /// The flags of [`Self::set`] that any text turns on.
    pub const SWITCHES: [&str; 2] = ["reverse", "close"];
    /// Its other flags.
    pub const VALUED_FLAGS: [&str; 7] =
        ["scale", "length", "half-width", "path", "columns", "decimal", "name"];

    /// Sets an option from a form, by its flag without the dashes. An empty field sets nothing.
    pub fn set(&mut self, flag: &str, typed: &str) -> Result<(), String> {
        let typed = typed.trim();
        let not_a = |kind: &str| format!("--{flag} must be a {kind}, not “{typed}”");
        let number = || typed.parse().map(Some).map_err(|_| not_a("number"));
        match flag {
            _ if typed.is_empty() => {}
            "scale" => self.scale = number()?,
            "length" => self.length = number()?,
            "half-width" => self.half_width = number()?,
            "reverse" => self.reverse = true,
            "close" => self.close = true,
            "path" => self.path = Some(typed.parse().map_err(|_| not_a("whole number"))?),
            "columns" => self.columns = Some(typed.into()),
            "decimal" => self.decimal = Some(typed.parse()?),
            "name" => self.name = Some(typed.into()),
            _ => return Err(format!("there is no option --{flag}")),
        }
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if self.scale.is_some() && self.length.is_some() {
            return Err("--scale and --length both set the size: give one of them".into());
        }
        let limits = [
            ("scale", self.scale, 1e-6..=1e6),
            ("length", self.length, 50.0..=MAX_LENGTH_M),
            ("half-width", self.half_width, HALF_WIDTH_M),
        ];
        for (flag, value, range) in limits {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                return Err(format!(
                    "--{flag} must be from {} to {}, not {value}",
                    range.start(),
                    range.end()
                ));
            }
        }
        Ok(())
    }
}
