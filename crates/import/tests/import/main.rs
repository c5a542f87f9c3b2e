//! The importer, on files in memory.

mod choosing;
mod cleaning;
mod formats;
mod loggers;
mod obstacles;
mod properties;
mod ros_maps;
mod sides;
mod support;
mod tables;
