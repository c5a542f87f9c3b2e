//! Exams and tournaments with bots in memory, on a virtual clock.

mod agents;
mod bots;
mod drivers;
mod files;
mod games;
mod released_names;
mod schedules;
mod standings;
mod support;
