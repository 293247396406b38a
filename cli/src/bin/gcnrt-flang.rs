//! `gcnrt fc` in one word.

#[path = "../one_word.rs"]
mod one_word;

fn main() -> std::process::ExitCode {
    one_word::become_gcnrt("fc")
}
