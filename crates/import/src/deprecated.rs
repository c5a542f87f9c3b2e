//! The names of earlier releases, which keep working.

use crate::Options;

impl Options {
    #[deprecated = "use `Flag::ALL` and `Flag::is_switch`"]
    pub const SWITCHES: [&str; 2] = ["reverse", "close"];

    #[deprecated = "use `Flag::ALL` and `Flag::is_switch`"]
    pub const VALUED_FLAGS: [&str; 7] =
        ["scale", "length", "half-width", "path", "columns", "decimal", "name"];
}
