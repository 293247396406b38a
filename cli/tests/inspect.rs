//! `gcnrt inspect` and `gcnrt targets` as a user runs them. The library's own tests cover the fields.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolchain::Llvm;

const KERNELS: &str = include_str!("../../code-object/tests/sources/kernels.ll");
const INSPECT_DOCS: &str = include_str!("../../docs/inspect.md");
const AMDPAL_DOCS: &str = include_str!("../../docs/amdpal.md");

/// A folder with one file, `kernels.o`.
struct Folder(TempDir);

impl Folder {
    fn compiled(tool: &str, flags: &str, source: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("source"), source).unwrap();
        let mut command = Llvm::find().unwrap().command(tool).unwrap();
        command.args(flags.split(' ')).args(["source", "-filetype=obj", "-o", "kernels.o"]);
        toolchain::process::run(command.current_dir(&folder)).unwrap();
        Self(folder)
    }

    fn for_gfx942(ir: &str) -> Self {
        Self::compiled("llc", "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx942", ir)
    }

    /// Runs `gcnrt` to the exit status `status`, and returns its stdout and stderr.
    fn gcnrt(&self, args: &str, status: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gcnrt"));
        let output = command.args(args.split(' ')).current_dir(&self.0).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert_eq!(output.status.code(), Some(status), "{args}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    fn json(&self, args: &str, status: i32) -> Value {
        serde_json::from_str(&self.gcnrt(&format!("{args} --json"), status).0).unwrap()
    }
}

fn assert_has(object: &Value, fields: Value) {
    for (key, value) in fields.as_object().unwrap() {
        assert_eq!(object.get(key), Some(value), "{key} in {object:#}");
    }
}

#[test]
fn the_text_is_what_the_manual_shows() {
    let (text, _) = Folder::for_gfx942(KERNELS).gcnrt("inspect kernels.o --max-lds 4K", 1);
    assert!(INSPECT_DOCS.contains(&text), "{text}");

    let (_, source) = AMDPAL_DOCS.split_once("```asm\n").unwrap();
    let (source, _) = source.split_once("```").unwrap();
    let pipeline = Folder::compiled("llvm-mc", "-triple=amdgcn-amd-amdpal -mcpu=gfx1100", source);
    let (text, _) = pipeline.gcnrt("inspect kernels.o", 1);
    assert!(AMDPAL_DOCS.contains(&text), "{text}");

    let image = &pipeline.json("inspect kernels.o", 1)["images"][0];
    assert_has(image, json!({"processor": "gfx1100", "os": "amdpal"}));
    assert_has(&image["kernels"][0], json!({"kind": "stage", "stage": "gs", "vgprs": 24}));
    assert_has(&image["kernels"][0]["user_data"][0], json!({"register": 0, "sgpr": 8}));
}

#[test]
fn json_has_the_promised_fields() {
    let image = &Folder::for_gfx942(KERNELS).json("inspect kernels.o", 0)["images"][0];
    assert_has(image, json!({"processor": "gfx942", "os": "amdhsa", "problems": []}));
    let names = json!({"name": "_Z5fixedPfi", "demangled": "fixed(float*, int)"});
    let sizes = json!({"vgprs": 71, "sgprs": 57, "lds_bytes": 4100, "stack_bytes": 404});
    assert_has(&image["kernels"][0], names);
    assert_has(&image["kernels"][0], sizes);
    assert_has(&image["kernels"][1], json!({"name": "dynamic", "dynamic_stack": true}));
}

#[test]
fn the_exit_status_tells_problems_from_unusable_input() {
    let folder = Folder::for_gfx942(KERNELS);
    for (options, status) in [
        ("--arch GFX942:xnack- --max-vgprs 71 --max-lds 0x1004 --max-stack 404", 0),
        ("--arch gfx90a", 1),
        ("--max-vgprs 70", 1),
        ("--max-lds 4kib", 1),
        ("--max-stack 403", 1),
    ] {
        folder.gcnrt(&format!("inspect kernels.o {options}"), status);
    }
    let object = fs::read(folder.0.path().join("kernels.o")).unwrap();
    fs::write(folder.0.path().join("cut.o"), &object[..100]).unwrap();
    fs::write(folder.0.path().join("empty"), "").unwrap();
    for (args, cause) in [
        ("cut.o --json", "bytes, but the data ends at 0x64"),
        ("source", "source: at offset 0x0: expected an ELF file"),
        ("empty", "found no bytes"),
        ("absent", "absent"),
        (".", "is not a regular file"),
        ("kernels.o --arch gfx1", "no such processor"),
        ("kernels.o --max-lds -1", "cannot be negative"),
        ("kernels.o --max-stack 4G", "does not fit in 32 bits"),
    ] {
        let (stdout, stderr) = folder.gcnrt(&format!("inspect {args}"), 2);
        assert!(stdout.is_empty() && stderr.contains(cause), "{args}: {stderr}");
    }
}

#[test]
fn names_from_the_file_cannot_steer_the_terminal_or_break_the_json() {
    let name = "a\x1b[2J\n\"\\\x7f\u{9b}\u{202e}😀";
    let quoted: String = name.bytes().map(|byte| format!("\\{byte:02x}")).collect();
    let folder = Folder::for_gfx942(&format!(
        r#"define amdgpu_kernel void @"{quoted}"(i32 %"{quoted}") {{
             call void asm sideeffect "", "~{{v9}}"()
             ret void
           }}
           define amdgpu_kernel void @"not\FFutf8"() {{ ret void }}"#
    ));
    let mut archiver = Llvm::find().unwrap().command("llvm-ar").unwrap();
    let member = name.replace('\n', "");
    fs::copy(folder.0.path().join("kernels.o"), folder.0.path().join(&member)).unwrap();
    toolchain::process::run(archiver.args(["rc", "lib.a", &member]).current_dir(&folder.0))
        .unwrap();

    let args = "inspect lib.a --max-vgprs 9";
    let (text, _) = folder.gcnrt(args, 1);
    assert_eq!(text.matches(r"a\u{1b}[2J").count(), 4, "member, kernel, argument, problem: {text}");
    let (json, _) = folder.gcnrt(&format!("{args} --json"), 1);
    for output in [text, json] {
        assert!(!output.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'));
    }
    let kernels = &folder.json(args, 1)["images"][0]["kernels"];
    assert_eq!([&kernels[0]["name"], &kernels[1]["name"]], [name, "not\u{fffd}utf8"]);
}

#[test]
fn a_name_that_would_take_years_to_demangle_stays_as_it_is() {
    let name = format!("_Z1fIX{}", "nw".repeat(60));
    let folder = Folder::for_gfx942(&format!("define amdgpu_kernel void @{name}() {{ ret void }}"));
    let kernel = &folder.json("inspect kernels.o", 0)["images"][0]["kernels"][0];
    assert_has(kernel, json!({"name": name, "demangled": null}));
}

#[test]
fn targets_lists_the_table_or_one_row() {
    let folder = Folder(TempDir::new().unwrap());
    assert_eq!(folder.json("targets", 0).as_array().unwrap().len(), 61);
    let limits = json!({
        "name": "gfx950", "lds_bytes": 163_840, "lds_granule": 1280,
        "max_stack_wave64": 131_056, "max_stack_wave32": null, "simulated": true,
    });
    assert_has(&folder.json("targets GFX950:xnack+", 0)[0], limits);
    let (text, _) = folder.gcnrt("targets gfx950", 0);
    assert!(INSPECT_DOCS.contains(&text), "{text}");
    assert!(folder.gcnrt("targets gfx95", 2).1.contains("no such processor"));
}
