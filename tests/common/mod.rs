//! What the tests of both games use.

mod harness;

use proptest::test_runner::{Config, RngSeed};

pub use self::harness::Harness;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
