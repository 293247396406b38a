//! Refuses arithmetic on `long double` and `__float128`, which the device has no code for.
//!
//! This runs last, so it sees only what the optimiser could not remove. Copying such a number and
//! changing its sign are bit operations, and stay.

use std::collections::HashSet;

use crate::ir::{Function, Instruction, Location, Module, Opcode, Value};

const BIT_OPERATIONS: [&str; 3] = ["llvm.fabs.", "llvm.copysign.", "llvm.is.fpclass.f128"];

pub fn run(module: &Module) {
    let mut reported = HashSet::new();
    for function in module.definitions() {
        function.instructions().for_each(|it| _ = undo_round_trip(it));
        let arithmetic = Vec::from_iter(function.instructions().filter(|&it| is_arithmetic(it)));
        let others = function.instructions().filter(|&it| passes_long_double_on(it));
        for instruction in
            arithmetic.iter().copied().filter(|it| !it.users().is_empty()).chain(others)
        {
            // At -O0, functions that nothing calls get this far.
            let Some(places) = way_from_kernel(instruction, &mut HashSet::new()) else { continue };
            let own = places.iter().find(|place| !is_system(place)).or(places.last());
            let place =
                own.map_or_else(|| format!("in `{}`", function.name()), Location::to_string);
            let inner = places.first().filter(|&first| Some(first) != own);
            let note = inner.map(|inner| format!("\nnote: it is in {inner}")).unwrap_or_default();
            if reported
                .insert(own.map_or(place.clone(), |own| format!("{}:{}", own.file, own.line)))
            {
                module.error(&format!(
                    "{place}: an AMD GPU cannot compute with `long double` or `__float128`{note}\n\
                     help: use `double` on the device{}",
                    if note.is_empty() {
                        ""
                    } else {
                        ", and write that step without this library function"
                    }
                ));
            }
        }
        // The linker goes on to generate code, and would crash on these.
        arithmetic.into_iter().for_each(Instruction::erase);
    }
}

/// `(double)(long double)x` is `x`, which llc sees for itself.
fn undo_round_trip(instruction: Instruction) -> Option<()> {
    let [wide] = instruction.matches(Opcode::LLVMFPTrunc)?;
    let [narrow] = wide.matches(Opcode::LLVMFPExt).filter(|_| wide.ty().is_wide_float())?;
    (narrow.ty() == instruction.ty()).then(|| instruction.supersede_with(narrow))
}

fn is_arithmetic(instruction: Instruction) -> bool {
    use Opcode::*;
    let computes = match instruction.opcode() {
        Some(LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem | LLVMFCmp) => true,
        Some(LLVMFPExt | LLVMFPTrunc | LLVMFPToSI | LLVMFPToUI | LLVMSIToFP | LLVMUIToFP) => true,
        _ => instruction.as_call().is_some_and(|call| {
            call.callee().is_some_and(|callee| callee.is_declaration())
                && !BIT_OPERATIONS.iter().any(|name| call.calls(name))
        }),
    };
    computes
        && instruction
            .operands()
            .into_iter()
            .chain([instruction.into()])
            .any(|it| it.ty().is_wide_float())
}

/// llc keeps only four bytes of a `long double` that goes from one function to another.
fn passes_long_double_on(instruction: Instruction) -> bool {
    let is_call = instruction.as_call().is_some_and(|call| !call.calls("llvm."));
    let passes_on = is_call || instruction.opcode() == Some(Opcode::LLVMRet);
    passes_on && instruction.operands().iter().any(|it| it.ty().is_extended_float())
}

/// The places of an instruction and of the calls that lead to it, unless nothing can reach it.
fn way_from_kernel<'m>(
    instruction: Instruction<'m>,
    seen: &mut HashSet<Function<'m>>,
) -> Option<Vec<Location>> {
    let function = instruction.function();
    seen.insert(function).then_some(())?;
    let from = |user: Value<'m>| {
        user.as_instruction().map_or(Some(Vec::new()), |user| way_from_kernel(user, seen))
    };
    let callers = function
        .users()
        .into_iter()
        .find_map(from)
        .or_else(|| (!function.is_local()).then(Vec::new))?;
    Some([instruction.locations(), callers].concat())
}

fn is_system(place: &Location) -> bool {
    ["/usr/", "/opt/"].iter().any(|root| place.file.starts_with(root))
        && place.file.contains("/include/")
}
