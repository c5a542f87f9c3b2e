//! What the tests of both games use.

mod harness;
mod lessons;
mod timelines;

use proptest::test_runner::{Config, RngSeed};

pub use self::harness::Harness;
pub use self::lessons::*;
pub use self::timelines::*;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
