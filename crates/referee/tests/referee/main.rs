//! Exams, marking and tournaments with bots in memory, on a virtual clock.

mod agents;
mod bots;
mod drivers;
mod files;
mod games;
mod handins;
mod marking;
mod released_names;
mod schedules;
mod seasons;
mod standings;
mod support;
