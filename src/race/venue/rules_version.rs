//! The versions of racing's rules. A replay plays under the one that it was recorded with.

use serde::{Deserialize, Serialize};

/// Rises when the same inputs no longer give the same states. Each change is a constant that its rule compares with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RulesVersion(pub u32);

impl RulesVersion {
    pub const FIRST: Self = Self(1);
    /// A dropped car misses the start, and is a ghost as soon as a driver of its name joins.
    pub const DROPPED_CARS_SIDELINED: Self = Self(2);
    pub const CURRENT: Self = Self::DROPPED_CARS_SIDELINED;
}

/// The first version's openings do not name it.
impl Default for RulesVersion {
    fn default() -> Self {
        Self::FIRST
    }
}
