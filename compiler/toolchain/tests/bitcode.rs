//! What must hold for all bitcode that comes from Rust, shown on the crate in `fixture/`.

use std::sync::LazyLock;

use toolchain::process::output;
use toolchain::{DeviceCrate, Llvm, Rust, Workspace};

static IR: LazyLock<String> = LazyLock::new(|| {
    let (llvm, rust, workspace) = (Llvm::find().unwrap(), Rust::find().unwrap(), Workspace::here());
    let fixture =
        DeviceCrate::program(workspace.root.join("compiler/toolchain/tests/fixture/Cargo.toml"));
    let bitcode = fixture.build(&llvm, &rust, &workspace.device_target_dir()).unwrap();
    output(llvm.command("opt").unwrap().args(["-S", "--strip-debug"]).arg(bitcode)).unwrap()
});

/// The definition of the function whose name contains `name`.
fn function(name: &str) -> &'static str {
    let is_named = |text: &&str| text.lines().next().is_some_and(|header| header.contains(name));
    let text = IR.split("\ndefine ").skip(1).find(is_named).expect(name);
    text.split_once("\n}").expect("a definition ends").0
}

#[test]
fn a_barrier_is_never_copied_into_the_arms_of_a_branch() {
    for (name, barrier) in [
        ("@barrier_between_branches(", "@llvm.amdgcn.s.barrier("),
        ("@call_between_branches(", "@opaque_barrier("),
    ] {
        assert_eq!(function(name).matches(barrier).count(), 1, "{}", function(name));
    }
}

#[test]
fn neither_the_processor_nor_the_wave_size_is_fixed() {
    assert!(function("lanes_out_of_line").contains("@llvm.amdgcn.wavefrontsize("));
    for attribute in ["target-cpu", "target-features", "amdgpu-no-"] {
        assert!(!IR.contains(attribute), "{}", *IR);
    }
}

#[test]
fn a_function_can_be_kept_out_of_line() {
    assert!(function("@lanes(").contains("lanes_out_of_line"));
    assert!(!IR.contains("llvm:"));
}

#[test]
fn equal_functions_stay_functions() {
    for name in ["@twin_a(", "@twin_b("] {
        assert!(function(name).contains("@llvm.amdgcn.workitem.id.x("));
    }
}
