//! Response files: `@FILE` on a command line stands for the words in that file.
//!
//! LLVM's tools split the text nearly as a shell does, but know no comments, and take a backslash
//! as an escape inside single quotes too.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

/// The arguments, with each response file's words in its place. One that is unreadable, is in
/// UTF-16 or names itself stays as it is, for the tool to deal with.
pub fn expand(args: &[OsString]) -> Vec<OsString> {
    let mut words = Vec::new();
    expand_into(&mut words, args, &mut Vec::new());
    words
}

fn expand_into(words: &mut Vec<OsString>, args: &[OsString], open: &mut Vec<OsString>) {
    for arg in args {
        let name = arg.as_bytes().strip_prefix(b"@").filter(|_| !open.contains(arg));
        let text = name.and_then(|name| std::fs::read(OsStr::from_bytes(name)).ok());
        match text.filter(|text| !text.contains(&0)) {
            Some(text) => {
                open.push(arg.clone());
                let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
                expand_into(words, &split(text), open);
                open.pop();
            }
            None => words.push(arg.clone()),
        }
    }
}

fn split(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b' ' | b'\t' | b'\r' | b'\n', None) => words.extend(word.take()),
            (b'"' | b'\'', None) => (quote, _) = (Some(byte), word.get_or_insert_default()),
            _ if quote == Some(byte) => quote = None,
            (b'\\', _) => word.get_or_insert_default().push(bytes.next().unwrap_or(byte)),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

/// The text of a response file that stands for `words`.
pub fn text(words: impl IntoIterator<Item: AsRef<OsStr>>) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_ref().as_bytes() {
            text.extend(b"\"\\".contains(&byte).then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_as_llvm_does() {
        let words = split(b"#a 'b \\' c'\r\n-D\"x y\"=\\ 1 '' \\");
        assert_eq!(words, ["#a", "b ' c", "-Dx y= 1", "", "\\"]);
        assert_eq!(split(&text(&words)), words);
    }

    #[test]
    fn files_nest_but_not_for_ever() {
        let dir = tempfile::tempdir().unwrap();
        let at = |name: &str| format!("@{}", dir.path().join(name).display());
        std::fs::write(&at("a")[1..], text(["1", &at("b"), &at("none")])).unwrap();
        std::fs::write(&at("b")[1..], text(["2", &at("a")])).unwrap();
        assert_eq!(expand(&[at("a").into()]), ["1", "2", &at("a"), &at("none")]);
    }
}
