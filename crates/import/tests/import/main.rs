//! The importer, on files in memory.

mod cleaning;
mod formats;
mod obstacles;
mod properties;
mod support;
mod tables;
