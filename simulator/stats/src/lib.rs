//! What a simulated run has cost, and the ways in which that is shown.
//!
//! | Module | Makes |
//! |---|---|
//! | `file` | [`Stats`], which is the file of `--stats` |
//! | `summary` | Its launches by kernel, and its copies by variable |
//! | `profile` | The tables of `--profile` |
//! | `page` | The page of `--report` |
//! | `compare` | What `gcnrt compare` prints |
//! | `text` | Figures in words, and tables for a terminal |

mod compare;
mod file;
mod page;
mod profile;
mod summary;
mod text;

pub use compare::{Comparison, Incomparable};
pub use file::{Details, Direction, Launch, ModelNote, Stats, Transfer};
pub use page::page;
pub use profile::{LineCost, Profile};
