//! Counts what a kernel moves and computes, and estimates how long it would take on a real card.
//!
//! A [`Measurement`] follows one launch, with a [`Meter`] listening on each host thread. Its counts are exact. Given a
//! [`Model`], it also keeps a clock for each wave, as if that wave had the card to itself, and adds up how long each shared
//! part of the card is busy. An [`Estimate`] is made from the two. `docs/timing.md` has the method and its measured error.
//!
//! | Question | Modules |
//! |---|---|
//! | What does an instruction do, and where do its lanes go? | `class`, `stretch`, `footprint`, `access`, `traffic` |
//! | What is the card like? | `card`, `cards` |
//! | Where is a line found? | `cache`, `model` |
//! | When may a wave go on? | `wave`, `timer` |
//! | What is busy, and for how long? | `load`, `atomics` |
//! | What comes of it? | `meter`, `measurement`, `estimate` |

mod access;
mod atomics;
mod cache;
mod card;
mod cards;
mod class;
mod estimate;
mod footprint;
mod load;
mod measurement;
mod meter;
mod model;
mod stretch;
mod timer;
mod traffic;
mod wave;

pub use card::{Card, Level, UnknownCard};
pub use cards::CARDS;
pub use estimate::{ACCURACY, Accuracy, Bound, Estimate};
pub use footprint::LINE_BYTES;
pub use measurement::{Costs, Measurement, Work};
pub use meter::{Meter, Reading};
pub use model::{Interleaved, Model};
pub use traffic::{Cost, Traffic};
