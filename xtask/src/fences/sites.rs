//! Finds each call in the runtime's sources that orders memory or waits for other threads.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toolchain::At;
use toolchain::workspace::ARCHIVE_MEMBERS;
use walkdir::WalkDir;

/// Each function of this file is an operation, except those of [`TIME`].
const SYNC: &str = "device-rtl/src/arch/sync.rs";
const TIME: [&str; 2] = ["pause", "steady_clock"];
/// A function of this file is an operation if its name holds one of [`ORDERING_WORDS`].
const MEMORY: &str = "device-rtl/src/arch/memory.rs";
const ORDERING_WORDS: [&str; 5] = ["acquire", "release", "fence", "flush", "barrier"];
/// The fences and barriers of `core`, and the runtime's that only wrap another.
const OTHERS: [&str; 8] = [
    "fence",
    "compiler_fence",
    "s_barrier",
    "s_barrier_signal",
    "s_barrier_wait",
    "barrier::wait",
    "A::acquire",
    "A::release",
];

/// One call of an operation.
#[derive(Debug)]
pub struct Site {
    /// From the root of the checkout.
    pub file: String,
    pub line: usize,
    /// The function that it is in.
    pub function: String,
    pub call: String,
    /// Where the call is in the file.
    pub bytes: Range<usize>,
}

/// Every site in the crates of the runtime archive, in the order of files and lines.
pub fn find(root: &Path) -> Result<Vec<Site>> {
    let operations = operations(root)?;
    let mut sites = Vec::new();
    for path in sources(root, "rs")? {
        let file = path.strip_prefix(root)?.to_string_lossy();
        sites.extend(in_file(&file, &fs::read_to_string(&path).at(&path)?, &operations)?);
    }
    Ok(sites)
}

/// The files with `extension` in the crates of the runtime archive, except the modules of tests.
pub fn sources(root: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for folder in ARCHIVE_MEMBERS.concat() {
        for entry in WalkDir::new(root.join(folder).join("src")).sort_by_file_name() {
            files.push(entry?.into_path());
        }
    }
    files.retain(|it| it.extension() == Some(extension.as_ref()) && !it.ends_with("tests.rs"));
    Ok(files)
}

/// The functions of `arch` that are fences or barriers.
fn operations(root: &Path) -> Result<Vec<String>> {
    let functions = |file| -> Result<Vec<String>> {
        let code = device_code(&fs::read_to_string(root.join(file)).at(file)?);
        let declared = paths(&code).filter(|&(start, _)| is_declared(&code, start));
        Ok(declared.map(|(_, name)| name.into()).collect())
    };
    let (mut sync, mut memory) = (functions(SYNC)?, functions(MEMORY)?);
    sync.retain(|name| !TIME.contains(&name.as_str()));
    memory.retain(|name| ORDERING_WORDS.iter().any(|word| name.contains(word)));
    Ok([sync, memory].concat())
}

fn in_file(file: &str, source: &str, operations: &[String]) -> Result<Vec<Site>> {
    let code = device_code(source);
    let (mut sites, mut function) = (Vec::new(), "");
    for (start, path) in paths(&code) {
        if is_declared(&code, start) {
            function = path;
            continue;
        }
        let is = |name: &str| path == name || path.ends_with(&format!("::{name}"));
        let is_operation = operations.iter().any(|name| is(name));
        if !is_operation && !OTHERS.into_iter().any(is) {
            continue;
        }
        let line = code[..start].matches('\n').count() + 1;
        let rest = &code[start + path.len()..];
        if !rest.starts_with('(') {
            // Under another name, its calls would not be found.
            ensure!(!is_operation, "{file}:{line}: `{path}` must be called where it is named");
            continue;
        }
        let length = arguments_length(rest).with_context(|| format!("{file}:{line}: no `)`"))?;
        let bytes = start..start + path.len() + length;
        let call = source[bytes.clone()].into();
        sites.push(Site { file: file.into(), line, function: function.into(), call, bytes });
    }
    Ok(sites)
}

/// `source`, with spaces in place of its comments, its strings and its modules of tests.
fn device_code(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let hidden = match first {
            '/' if rest.starts_with("//") => through("\n"),
            '#' if rest.starts_with("#[cfg(test)]\nmod tests {") => through("\n}"),
            '\'' => {
                ["'\"'", "'\\\"'"].iter().find(|it| rest.starts_with(*it)).map_or(0, |it| it.len())
            }
            '"' => string_length(rest),
            _ => 0,
        };
        code.extend(rest[..hidden].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        code.extend((hidden == 0).then_some(first));
        rest = &rest[hidden.max(first.len_utf8())..];
    }
    code
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 1)
}

/// Each name, with the modules before it, and where it starts.
fn paths(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let words = words.filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - code.as_ptr().addr(), word))
}

fn is_declared(code: &str, start: usize) -> bool {
    code[..start].ends_with("fn ")
}

/// The length of the parentheses that `code` starts with.
fn arguments_length(code: &str) -> Option<usize> {
    let mut depth = 0;
    let end = code.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    Some(end? + 1)
}

#[cfg(test)]
mod tests {
    use toolchain::Workspace;

    use super::*;

    fn calls(source: &str) -> Result<Vec<String>> {
        let sites = in_file("a.rs", source, &["release_device".into()])?;
        Ok(sites.iter().map(|it| format!("{} {} {}", it.line, it.function, it.call)).collect())
    }

    #[test]
    fn only_the_calls_of_device_code_are_sites() {
        let source = "fn release_device();\n// A::acquire(), é\n\
                      fn f() { ('\"', \"\\\" fence()\"); sync::release_device(); A::release() }\n\
                      #[cfg(test)]\nmod tests {\n    fence(Acquire);\n}\n\
                      fn g() { event::wait(); barrier::wait(context(1)) }";
        let expected =
            ["3 f sync::release_device()", "3 f A::release()", "8 g barrier::wait(context(1))"];
        assert_eq!(calls(source).unwrap(), expected);
    }

    #[test]
    fn an_operation_cannot_take_another_name() {
        let error = calls("\nuse sync::release_device as publish;").unwrap_err().to_string();
        assert_eq!(error, "a.rs:2: `sync::release_device` must be called where it is named");
    }

    #[test]
    fn only_operations_order_memory() {
        let root = &Workspace::here().root;
        let (operations, sites) = (operations(root).unwrap(), find(root).unwrap());
        let read = |path: &Path| fs::read_to_string(path).unwrap();

        for path in sources(root, "rs").unwrap() {
            let code = device_code(&read(&path));
            for (start, name) in paths(&code) {
                let last = name.rsplit(':').next().unwrap();
                let line = &code[code[..start].rfind('\n').map_or(0, |end| end + 1)..];
                let holds = |site: &Site| path.ends_with(&site.file) && site.bytes.contains(&start);
                let orders = ["Acquire", "Release", "AcqRel", "SeqCst"].contains(&last);
                let is_known = line.starts_with("use ") || sites.iter().any(holds);
                assert!(!orders || is_known, "{}: `{name}` is in no fence", path.display());
            }
        }

        let wrappers = read(&root.join(SYNC)) + &read(&root.join(MEMORY));
        let words = ["fence", "acquire", "release", "acq_rel", "seq_cst", "barrier"];
        for path in sources(root, "ll").unwrap() {
            for function in read(&path).split("\ndefine ").skip(1) {
                let (head, body) = function.split("\n}").next().unwrap().split_once('\n').unwrap();
                let mut code = body.lines().filter_map(|line| line.split(';').next());
                if code.any(|line| words.iter().any(|word| line.contains(word))) {
                    let symbol = head.split(['@', '(']).nth(1).unwrap();
                    let wrapper = wrappers.split(&format!("\"{symbol}\"")).nth(1);
                    let name = wrapper.and_then(|it| it.split("fn ").nth(1)?.split('(').next());
                    let is_known = name.is_some_and(|name| operations.contains(&name.into()));
                    assert!(is_known, "`{symbol}` orders memory, and is no operation");
                }
            }
        }
    }
}
