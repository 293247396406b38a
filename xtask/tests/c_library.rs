//! Every function of C17's headers that device code may want is defined, or left out for a stated reason.

use std::collections::BTreeSet;
use std::fs;

use toolchain::process::output;
use toolchain::{Llvm, Workspace};

type Names = BTreeSet<String>;

const HEADERS: [&str; 6] = ["complex", "ctype", "math", "stdio", "stdlib", "string"];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What clang prints for the host's headers in strict C17.
fn headers(llvm: &Llvm, flags: &str) -> String {
    let mut clang = llvm.command("clang").unwrap();
    clang.args(["-xc", "/dev/null", "-std=c17", "-fno-color-diagnostics"]).args(flags.split(' '));
    output(clang.args(HEADERS.map(|name| format!("-include{name}.h")))).unwrap()
}

/// The standard's functions, and the names that the headers call them by.
fn declared(llvm: &Llvm) -> Names {
    let tree = headers(llvm, "-fsyntax-only -Xclang -ast-dump");
    let functions = tree.lines().filter(|line| line.contains("-FunctionDecl"));
    let standard = functions.filter_map(|line| words(line.split_once('\'')?.0).last());
    let standard = standard.filter(|name| !name.starts_with("__"));

    let text = headers(llvm, "-E -dD -O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64");
    let renamed = words(&text).map(|word| word.trim_start_matches("__builtin_")).filter(|word| {
        word.starts_with("__") && word.ends_with("_chk")
            || word.starts_with("__isoc")
            || word.starts_with("__ctype_")
    });
    // The names for large files are in quotes.
    let large = text.split('"').filter(|part| part.ends_with("64") && words(part).eq([*part]));
    standard.chain(renamed).chain(large).map(Into::into).collect()
}

#[test]
fn each_function_is_defined_or_host_only() {
    let (llvm, workspace) = (Llvm::find().unwrap(), Workspace::here());
    let declared = declared(&llvm);
    for name in ["casinf", "sscanf", "__isoc99_sscanf", "__memcpy_chk", "__printf_chk", "fopen64"] {
        assert!(declared.contains(name), "{name} is not among {declared:?}");
    }
    let mut nm = llvm.command("llvm-nm").unwrap();
    nm.args(["--defined-only", "--extern-only", "--quiet", "--format=just-symbols"]);
    let defined = output(nm.arg(workspace.runtime().unwrap())).unwrap();
    let undefined = &declared - &defined.lines().map(Into::into).collect();

    // Each paragraph is a `#` reason and then names.
    let list = fs::read_to_string(workspace.root.join("tests/libc_host_only.txt")).unwrap();
    let paragraphs =
        list.split("\n\n").inspect(|text| assert!(text.starts_with("# "), "no reason: {text}"));
    let lines = paragraphs.flat_map(str::lines).filter(|line| !line.starts_with('#'));
    let listed: Names = lines.flat_map(words).map(Into::into).collect();
    assert_eq!(&undefined - &listed, Names::new(), "neither defined nor listed");
    assert_eq!(&listed - &undefined, Names::new(), "listed, but defined or unknown");
}
