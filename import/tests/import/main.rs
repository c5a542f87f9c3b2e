mod cleaning;
mod formats;
mod properties;
mod support;
mod tables;
