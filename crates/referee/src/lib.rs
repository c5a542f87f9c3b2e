//! Games with a fixed field, in lockstep: a bot's [`exam`], and the games of a [`tournament`]. A [`desk`] seats
//! the bots and keeps their time. The bridge supplies the clock, the sockets, the files and the processes.

pub mod desk;
pub mod exam;
mod post;
pub mod race;
pub mod tag;
pub mod tournament;
