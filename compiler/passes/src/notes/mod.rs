//! `checker-notes`: tells `gcnrt run --check` what machine code cannot, in a section that is not loaded.
//!
//! | When | What is noted | Where |
//! |---|---|---|
//! | Compile | The variable that each allocation is for | `allocations` |
//! | Link | The barriers that are the program's | Here |
//! | Before LDS is laid out | The variables, and which one each access is to | `variables`, `pointers` |
//! | Before code generation | The addresses in LDS, and where those barriers are now | `lds`, here |
//! | After it | The instructions that all those became, and which are atomic | `ir/notes.cpp` |
//!
//! `simulator/check/src/notes.rs` has the format.

pub mod allocations;
mod lds;
mod pointers;
pub mod variables;

use std::fmt::Write;

use crate::ir::{Builder, Instruction, Module, Value};

/// The named metadata that holds the records which are about no instruction. `notes.cpp` spells these three too.
const WANTED: &str = "gcnrt.notes";
/// The metadata that gives an access, an `alloca` or an allocation the number of its variable.
const VARIABLE: &str = "gcnrt.variable";
/// How assembly that is only a note starts.
const COMMENT: &str = "; gcnrt.note ";

/// The attribute of a barrier that the program has asked of a whole workgroup.
const TEAM_BARRIER: &str = "gcnrt-team-barrier";
/// The attribute of a kernel that has one outside its parallel regions.
const OUTSIDE_REGIONS: &str = "gcnrt-sequential-barrier";

/// Marks those before the runtime is inlined. The optimiser adds others, which only one thread may reach.
pub fn mark_barriers(module: &Module) {
    let entry_points = ["__kmpc_barrier", "__kmpc_cancel_barrier"]
        .into_iter()
        .filter_map(|name| module.function(name));
    for call in entry_points.flat_map(|function| function.own_calls()) {
        let promises = call.attributes().text("llvm.assume");
        if promises.is_some_and(|it| it.contains("ompx_aligned_barrier")) {
            call.attributes().set_text(TEAM_BARRIER, "");
        }
    }
    // flang puts one after a reduction across teams, where the team is one thread, however many play it.
    let callers = module.calls_of("__kmpc_barrier").into_iter().map(|call| call.function());
    callers
        .filter(|it| it.is_kernel())
        .for_each(|kernel| kernel.attributes().set_text(OUTSIDE_REGIONS, ""));
}

/// Keeps a record until [`finish`]. `address` is an expression for the assembler.
fn record(module: &Module, address: &str, text: &str) {
    let mut code = format!(".quad {address}\n.asciz \"");
    for byte in text.bytes().filter(|&byte| byte != 0) {
        match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => code.push(byte.into()),
            _ => write!(code, "\\{byte:03o}").expect("a string takes any text"),
        }
    }
    module.add_note(WANTED, &(code + "\"\n"));
}

/// For a pass that puts a `new` variable of the frame in the place of an `old` one.
pub fn hand_over(old: Instruction, new: Value) {
    if let Some((new, note)) = new.as_instruction().zip(old.note(VARIABLE)) {
        new.set_note(VARIABLE, &note);
    }
}

/// Writes the records, and puts the rest in forms that last through code generation.
pub fn finish(module: &Module) {
    record(module, "0", "version 1");
    lds::read_layout(module);
    for instruction in module.definitions().flat_map(|function| function.instructions()) {
        let Some(variable) = instruction.note(VARIABLE) else { continue };
        if instruction.as_call().is_some() {
            Builder::after(instruction).assembly(
                &format!("{COMMENT}holds {variable}"),
                "",
                module.void(),
                &[],
            );
        } else if instruction.as_alloca().is_none() {
            instruction.add_scope(&format!("{VARIABLE} {variable}"), VARIABLE);
        }
    }
    for barrier in module.calls_of("llvm.amdgcn.s.barrier") {
        if barrier.attributes().text(TEAM_BARRIER).is_some()
            && barrier.function().attributes().text(OUTSIDE_REGIONS).is_none()
        {
            Builder::before(*barrier).assembly(&format!("{COMMENT}team"), "", module.void(), &[]);
        }
    }
    let records = module.notes(WANTED).concat();
    module
        .add_assembly(&format!(".pushsection .gcnrt.notes,\"\",@progbits\n{records}.popsection\n"));
}
