//! Passes that make a right program leaner. Each keeps neighbouring lanes on neighbouring iterations.

pub mod flang_collapse;
pub mod flang_counters;
pub mod fuse_loops;
pub mod known_teams;
pub mod near_locks;
pub mod shifted_products;
pub mod short_offsets;
pub mod single_iterations;
pub mod team_chunks;
pub mod wave_teams;

mod short_counter;
