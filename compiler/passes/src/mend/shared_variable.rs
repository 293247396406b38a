//! Memory for a local variable that other threads may reach, for as long as its function runs.

use crate::ir::{Builder, Function, Instruction, Opcode, Value, space};

/// What `__kmpc_alloc_shared` aligns to.
const SHARED_ALIGNMENT: u32 = 16;

/// Where such a variable may end up.
#[derive(PartialEq)]
pub enum Place {
    /// The OpenMP optimiser chooses the stack, LDS or the heap, as for clang's own.
    Anywhere,
    Heap,
}

/// Allocates it where `function` starts, frees it where that ends, and returns its address.
pub fn add<'m>(
    function: Function<'m>,
    bytes: u64,
    alignment: u32,
    place: Place,
) -> Option<Value<'m>> {
    let (module, (start, ends)) = (function.module(), lifetime(function)?);
    let (flat, size, thread) =
        (module.pointer(space::FLAT), module.int(64, bytes as i64), module.int(32, 0));
    let builder = Builder::before(start);
    let (block, free, arguments);
    if place == Place::Anywhere && alignment <= SHARED_ALIGNMENT {
        block = builder.call_runtime("__kmpc_alloc_shared", flat, &[size]).into();
        (free, arguments) = ("__kmpc_free_shared", vec![block, size]);
    } else {
        let alignment = module.int(64, alignment.into());
        block = builder
            .call_runtime("__kmpc_aligned_alloc", flat, &[thread, alignment, size, flat.zero()])
            .into();
        (free, arguments) = ("__kmpc_free", vec![thread, block, flat.zero()]);
    }
    for end in ends {
        Builder::before(end).call_runtime(free, module.void(), &arguments);
    }
    Some(block)
}

/// Takes `bytes` from the heap at `place`, each time that runs. The block lasts until the next time, or
/// until the function ends.
pub fn add_at<'m>(place: Instruction<'m>, bytes: Value<'m>, alignment: u32) -> Option<Value<'m>> {
    let (module, (start, ends)) = (place.module(), lifetime(place.function())?);
    let (flat, thread) = (module.pointer(space::FLAT), module.int(32, 0));
    let latest = place.function().add_local(flat);
    Builder::before(start).store(flat.zero(), latest);
    for end in ends.into_iter().chain([place]) {
        let builder = Builder::before(end);
        builder.call_runtime(
            "__kmpc_free",
            module.void(),
            &[thread, builder.load(flat, latest), flat.zero()],
        );
    }
    let (builder, alignment) = (Builder::before(place), module.int(64, alignment.into()));
    let block = builder
        .call_runtime("__kmpc_aligned_alloc", flat, &[thread, alignment, bytes, flat.zero()])
        .into();
    builder.store(block, latest);
    Some(block)
}

/// The instructions before which the variable is made and freed. In a kernel, the runtime only works
/// between its first call and its last.
fn lifetime(function: Function<'_>) -> Option<(Instruction<'_>, Vec<Instruction<'_>>)> {
    let calls = |name| {
        Vec::from_iter(function.own_calls().filter(|call| call.calls(name)).map(|call| *call))
    };
    if let [start] = calls("__kmpc_target_init")[..] {
        let uses = start.users().into_iter().flat_map(Value::users);
        let (_, program, _) = uses.filter_map(|user| user.as_instruction()?.as_choice()).next()?;
        return Some((program.start(), calls("__kmpc_target_deinit")));
    }
    let returns = function.instructions().filter(|it| it.opcode() == Some(Opcode::LLVMRet));
    Some((function.start(), returns.collect()))
}
