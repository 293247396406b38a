//! Programs kept from each release, which compile only while the library crates keep its API. An
//! error here is a break: mend the library, and leave the generated files as they are.
//!
//! The programs reach items by their public paths alone, so an item may move to another crate if
//! its old path re-exports it. Each file ends with the items that it could not express. Nothing
//! here checks behaviour, values, layouts, the syntax that macros take, or items that exist only
//! on the device.
//!
//! # Adding a release
//!
//! 1. Add any new library crate to `CRATES` in `generator/src/main.rs`, and to this crate's
//!    dependencies.
//! 2. Export the release and run the generator, from the workspace's root:
//!
//!    ```sh
//!    mkdir -p target/v2 && git archive "$commit" | tar -x -C target/v2
//!    cargo run -p api-generator -- target/v2 "$commit" tests/api/src/v2
//!    ```
//!
//! 3. Declare `mod v2;` below, and depend on any other crate that its signatures name.

#![allow(deprecated, reason = "a deprecated item still keeps its promise")]
#![allow(
    dead_code,
    drop_bounds,
    unused_imports,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    reason = "the programs are generated, and never run"
)]

mod v1;
mod v1_extra;
