//! `gcnrt cc` in one word, or under a name that ends in `++`, `gcnrt c++`.

#[path = "../one_word.rs"]
mod one_word;

fn main() -> std::process::ExitCode {
    let name = std::env::args_os().next().unwrap_or_default();
    one_word::become_gcnrt(if name.as_encoded_bytes().ends_with(b"++") { "c++" } else { "cc" })
}
