//! Moves a variable off the stack if workers may get its address.
//!
//! Fortran passes everything by address, often inside a descriptor. So in a function that opens a
//! region for workers, or calls one that does, that is each variable whose address is stored or is
//! passed to such a function. This runs again at the link, where calls into other files can be followed.

use std::collections::HashSet;

use crate::ir::{Builder, Call, Function, Instruction, Module, Opcode::*, Value};
use crate::mend::flat_pointers;
use crate::mend::shared_variable::{self, Place};
use crate::shape::{Parallel, is_entry_point};

/// Marks a function as flang's, for the link.
const FLANGS: &str = "gcnrt-flang";

/// The most bytes of one function's variables that may end up in LDS. The rest go on the heap.
const LDS_BYTES: u64 = 16 << 10;

pub fn mark(function: Function) {
    function.attributes().set_text(FLANGS, "");
}

/// Shares what regions with workers may reach.
pub fn for_regions(module: &Module) {
    let regions = Vec::from_iter(Parallel::all(module));
    let for_workers = regions.iter().filter(|region| !region.is_spmd());
    // A region inside another has no workers.
    let is_region = |function| regions.iter().any(|region| region.outlined == function);
    share_up_from(module, for_workers.map(|it| it.call.function()).collect(), |it| !is_region(it));
}

/// Shares what `copyprivate` may hand to other threads. flang passes it one variable, with a size of 0.
pub fn for_copyprivate(module: &Module) {
    let calls = module
        .calls_of("__kmpc_copyprivate")
        .into_iter()
        .filter(|call| call.arguments()[2].is_null());
    share_up_from(module, calls.filter_map(Call::callee).collect(), |_| true);
}

/// In the functions that are `pending` or call one that is, as far as they `matter`.
fn share_up_from<'m>(
    module: &'m Module,
    mut pending: Vec<Function<'m>>,
    matter: impl Fn(Function<'m>) -> bool,
) {
    let mut forking = HashSet::new();
    while let Some(function) = pending.pop() {
        if matter(function) && forking.insert(function) {
            pending.extend(
                function
                    .calls()
                    .iter()
                    .map(|call| call.function())
                    .filter(|&it| !is_entry_point(it)),
            );
        }
    }
    for function in module.definitions().filter(|it| forking.contains(it)) {
        if function.attributes().text(FLANGS).is_some() {
            share_variables(function, &forking);
        }
    }
}

fn share_variables<'m>(function: Function<'m>, forking: &HashSet<Function<'m>>) {
    let variables = function.instructions().filter(|it| it.as_alloca().is_some());
    let mut room = LDS_BYTES;
    for variable in Vec::from_iter(variables.filter(|&it| escapes(it, forking))) {
        if share(variable, &mut room).is_none() {
            let (place, name) = (function.place(), variable.name());
            function
                .module()
                .error(&format!("{place}: cannot let other threads reach the variable `{name}`"));
        }
    }
}

fn escapes<'m>(variable: Instruction<'m>, forking: &HashSet<Function<'m>>) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![Value::from(variable)]);
    while let Some(pointer) = pending.pop() {
        for user in pointer.users().into_iter().filter_map(Value::as_instruction) {
            match user.opcode() {
                Some(LLVMStore) if user.operands()[0] == pointer => return true,
                Some(LLVMCall)
                    if user
                        .as_call()
                        .and_then(|it| it.callee())
                        .is_some_and(|it| forking.contains(&it)) =>
                {
                    return true;
                }
                Some(
                    LLVMAddrSpaceCast | LLVMGetElementPtr | LLVMPHI | LLVMSelect | LLVMFreeze
                    | LLVMInsertValue | LLVMExtractValue | LLVMPtrToInt | LLVMIntToPtr,
                ) if seen.insert(user) => pending.push(user.into()),
                _ => {}
            }
        }
    }
    false
}

fn share(variable: Instruction, room: &mut u64) -> Option<()> {
    let ((ty, count), function) = (variable.as_alloca()?, variable.function());
    flat_pointers::can_replace(variable).then_some(())?;
    let block = match count.as_int().map(|count| count as u64 * ty.size()) {
        Some(bytes) => {
            let place = if bytes <= *room { Place::Anywhere } else { Place::Heap };
            *room = room.checked_sub(bytes).unwrap_or(*room);
            shared_variable::add(function, bytes, variable.alignment(), place)?
        }
        None => {
            let (builder, size) =
                (Builder::before(variable), variable.module().int(64, ty.size() as i64));
            let bytes = builder.binary(LLVMMul, builder.resize(count, 64), size);
            shared_variable::add_at(variable, bytes, variable.alignment())?
        }
    };
    // A kernel copies its parameters before the runtime has started.
    let (allocation, entry) = (block.as_instruction()?, function.entry());
    for early in variable.users_through_casts().into_iter().filter(|it| it.block() == entry) {
        if allocation.block() != entry {
            early.supersede_with(Builder::after(allocation).duplicate(early));
        }
    }
    flat_pointers::replace(variable, block);
    Some(())
}
