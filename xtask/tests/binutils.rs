//! `device-rtl/binutils` gives cargo-binutils a file with the runtime's machine code.

use std::process::Command;

use toolchain::process::{output, run};
use toolchain::{Llvm, Workspace};

#[test]
fn the_archive_has_each_entry_point_for_the_processor_asked_for() {
    let workspace = Workspace::here();
    let target_dir = workspace.target_dir.with_file_name("");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--lib"]).current_dir(workspace.root.join("device-rtl/binutils"));
    run(cargo.env("CARGO_TARGET_DIR", &target_dir).env("GCNRT_ARCH", "gfx1100")).unwrap();

    let mut objdump = Llvm::find().unwrap().command("llvm-objdump").unwrap();
    // Left to itself, it takes the architecture of the archive's first member, which is the host's.
    objdump.args(["--arch-name=amdgcn", "--mcpu=gfx1100", "--disassemble-symbols=__kmpc_barrier"]);
    let listing =
        output(objdump.arg(target_dir.join("debug/libdevice_rtl_binutils.rlib"))).unwrap();
    // It reads the team's state from LDS, with an instruction that has this name from gfx11 on.
    assert!(listing.contains("s_barrier") && listing.contains("ds_load_"), "{listing}");
}
