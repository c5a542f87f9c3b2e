//! Which house drivers take part.

use serde::{Deserialize, Serialize};

use super::HouseDriver;
use super::style::{STYLES, USUAL_STYLES};

/// The drivers that house cars get, in turn. Without any, they are the usual three.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field(Vec<usize>);

/// Of every house driver, the usual three first.
pub fn driver_names() -> Vec<&'static str> {
    STYLES.iter().map(|style| style.name).collect()
}

impl Field {
    /// In any letter case. A name may come more than once.
    pub fn named<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Result<Self, String> {
        let style = |name: T| {
            let (name, known) = (name.as_ref().trim(), driver_names());
            let unknown = || format!("no house driver is called {name:?}: they are {}", known.join(", "));
            known.iter().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(unknown)
        };
        let styles: Vec<usize> = names.into_iter().map(style).collect::<Result<_, _>>()?;
        Ok(if styles.iter().copied().eq(0..USUAL_STYLES) { Self::default() } else { Self(styles) })
    }

    /// The names that take turns.
    pub fn names(&self) -> Vec<&'static str> {
        let turns = if self.0.is_empty() { USUAL_STYLES } else { self.0.len() };
        (0..turns).map(|number| STYLES[self.style(number)].name).collect()
    }

    /// The driver of the house car with this number, from 0.
    pub fn driver(&self, number: usize) -> HouseDriver {
        let style = self.style(number);
        let namesakes = (0..number).filter(|&earlier| self.style(earlier) == style).count();
        HouseDriver::of_style(style, number, namesakes)
    }

    fn style(&self, number: usize) -> usize {
        if self.0.is_empty() { number % USUAL_STYLES } else { self.0[number % self.0.len()] % STYLES.len() }
    }
}
