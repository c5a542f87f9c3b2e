//! What the tests of both games use.

mod harness;
mod scenes;
mod tapes;

use proptest::test_runner::{Config, RngSeed};

pub use self::harness::Harness;
pub use self::scenes::*;
pub use self::tapes::*;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
