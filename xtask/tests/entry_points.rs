//! Every entry point that LLVM knows is exported and tested, or left out for a stated reason.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use toolchain::process::output;
use toolchain::{Driver, Language, Llvm, Workspace};
use walkdir::WalkDir;

type Names = BTreeSet<String>;

/// A variable, and the runtime's own signal to the optimiser.
const NOT_ENTRY_POINTS: [&str; 2] = ["__llvm_rpc_client", "__kmpc_kernel_prepare_parallel"];

/// What the compilers of LLVM 22 cannot call, by the start of its name.
const SINCE_23: [&str; 3] =
    ["__kmpc_gpu_xteam_reduce_nowait", "omp_get_dyn_gprivate_", "omp_get_gprivate_limit"];

fn is_in_release(llvm: &Llvm, name: &str) -> bool {
    llvm.release().major >= 23 || !SINCE_23.iter().any(|start| name.starts_with(start))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn is_openmp(name: &str) -> bool {
    let prefixes = ["__kmpc_", "__tgt_", "__llvm_", "omp_", "ompc_", "ompx_", "kmp_", "llvm_omp_"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// The entry points in `OMPKinds.def`, and the functions that `omp.h` and `ompx.h` declare.
fn known(llvm: &Llvm) -> Names {
    let kinds = llvm.file("include/llvm/Frontend/OpenMP/OMPKinds.def").unwrap();
    let kinds = fs::read_to_string(kinds).unwrap();
    let entry_points = kinds.split("\n__OMP_RTL(").skip(1).filter_map(|rest| words(rest).next());

    let mut clang = llvm.command("clang").unwrap();
    clang.args(["-xc", "/dev/null", "-includeomp.h", "-includeompx.h", "-fsyntax-only"]);
    let tree = output(clang.args(["-Xclang", "-ast-dump", "-fno-color-diagnostics"])).unwrap();
    let declared =
        tree.lines().filter(|line| line.contains("FunctionDecl") && !line.contains("static"));
    let routines = declared.filter_map(|line| words(line.split_once('\'')?.0).last());

    let names: Names =
        entry_points.chain(routines).filter(|name| is_openmp(name)).map(Into::into).collect();
    assert!(names.contains("__kmpc_barrier") && names.contains("omp_set_lock"), "{names:?}");
    names
}

fn exported(llvm: &Llvm) -> Names {
    let mut nm = llvm.command("llvm-nm").unwrap();
    nm.args(["--defined-only", "--extern-only", "--quiet"])
        .arg(Workspace::here().runtime().unwrap());
    let symbols = output(&mut nm).unwrap();
    let functions = symbols.lines().filter(|line| line.contains(" T ") || line.contains(" W "));
    let names = functions.filter_map(|line| words(line).last());
    names
        .filter(|name| is_openmp(name) && !NOT_ENTRY_POINTS.contains(name))
        .map(Into::into)
        .collect()
}

/// The names in `tests/host_only.txt`, where each paragraph is a `#` reason and then names.
fn host_only() -> Names {
    let list = fs::read_to_string(Workspace::here().root.join("tests/host_only.txt")).unwrap();
    let paragraphs =
        list.split("\n\n").inspect(|text| assert!(text.starts_with("# "), "no reason: {text}"));
    let lines = paragraphs.flat_map(str::lines).filter(|line| !line.starts_with('#'));
    lines.flat_map(words).map(Into::into).collect()
}

fn files(dir: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(dir).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// What a program's device code calls, over all its variants.
fn calls(driver: &Driver, source: &Path, language: Language) -> String {
    let (workspace, text) = (Workspace::here(), fs::read_to_string(source).unwrap());
    let releases = text.lines().find_map(|line| line.strip_prefix("// @llvm "));
    if releases.is_some_and(|it| !it.contains(&driver.llvm.release().major.to_string())) {
        return String::new();
    }
    let flags =
        text.lines().filter(|line| line.starts_with("// @flags ")).flat_map(str::split_whitespace);
    let dialect: Vec<_> = flags.filter(|flag| flag.starts_with("-fopenmp-")).collect();
    let mut variants: Vec<_> = text
        .lines()
        .filter(|line| line.starts_with("// @flags ") && line.contains(" -D"))
        .collect();
    if variants.is_empty() {
        variants.push("");
    }
    let mut calls = String::new();
    for variant in variants {
        let common = "--offload-arch=gfx90a --offload-device-only -S -emit-llvm -o- -w";
        let defines = variant.split(' ').filter(|flag| flag.starts_with("-D"));
        let mut args: Vec<OsString> = common
            .split(' ')
            .chain(dialect.iter().copied())
            .chain(defines)
            .map(Into::into)
            .collect();
        args.extend([
            "-I".into(),
            workspace.root.join("tests/openmp/support").into(),
            source.into(),
        ]);
        let ir = output(&mut driver.command(language, &args).unwrap()).unwrap();
        calls
            .extend(ir.lines().filter(|line| line.contains("call ")).flat_map(|line| [line, "\n"]));
    }
    calls
}

#[test]
fn each_entry_point_is_exported_or_host_only() {
    let llvm = Llvm::find().unwrap();
    let not_exported = &known(&llvm) - &exported(&llvm);
    assert_eq!(&not_exported - &host_only(), Names::new(), "neither exported nor listed");
    let listed = Names::from_iter(host_only().into_iter().filter(|it| is_in_release(&llvm, it)));
    assert_eq!(&listed - &not_exported, Names::new(), "listed, but exported or unknown");
}

#[test]
fn each_export_is_called_by_a_conformance_case() {
    let tests = Workspace::here().root.join("tests");
    // The Rust kernels are built with warnings denied, so each function that they declare is used.
    let kernels = files(&tests.join("kernels"), "rs").into_iter().map(|path| {
        // They declare each loop entry point once for all four counters, by the middle of its name.
        let text = fs::read_to_string(path).unwrap();
        let stems = words(&text).filter(|word| word.ends_with("_static_loop"));
        let widths = |stem| ["4", "4u", "8", "8u"].map(|width| format!(" __kmpc_{stem}_{width}"));
        stems.flat_map(widths).collect::<String>() + " " + &text
    });
    let driver = &Workspace::here().driver().unwrap();
    let languages = [("c", Language::C), ("cpp", Language::Cxx), ("f90", Language::Fortran)];
    let programs = languages.into_iter().flat_map(|(extension, language)| {
        files(&tests.join("openmp"), extension)
            .into_iter()
            // Some reproducers of errata do not compile, by design.
            .filter(|source| {
                !["support", "errata"].iter().any(|it| source.with_file_name("").ends_with(it))
            })
            .map(move |source| calls(driver, &source, language))
    });
    let llvm = Llvm::find().unwrap();
    let mut uncalled = exported(&llvm);
    uncalled.retain(|name| is_in_release(&llvm, name));
    for text in kernels.chain(programs) {
        words(&text).for_each(|word| _ = uncalled.remove(word));
        if uncalled.is_empty() {
            return;
        }
    }
    panic!("no case calls {uncalled:?}");
}
