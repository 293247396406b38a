//! Compiling and running programs with the `gcnrt` binary, as a user would.

mod build_systems;
mod builds;
mod compile;
mod estimates;
mod examples;
mod faults;
mod findings;
mod flags;
mod fortran_output;
mod launch;
mod occupancy;
mod passes;
mod project;
mod releases;
mod rocm;
mod run;
mod rust;
mod sizes;
mod tutorial;
