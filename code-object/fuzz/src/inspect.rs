//! Feeds arbitrary bytes to the readers, the checks and the demangler.

#![no_main]

#[path = "../../tests/suite/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    exercise::exercise(file);
});
