//! Serves each `alloca` that llc would have to make at run time from the runtime's allocator.
//!
//! This waits for the link, so that sizes which the optimiser can work out stay in the frame. A
//! function that still has such an `alloca` gets a record for `memory::frame`, through which it
//! takes blocks, and gives them back where it restored the stack pointer and where it returns.
//!
//! A block may lie on the stack, just past the frame, so the function moves its stack pointer beyond
//! it. The pointer is the wave's, and lanes leave a scope at different times, so it only ever rises
//! until the function returns. A lane reuses what it has given back.
//!
//! The allocator reads the dispatch packet, so this needs [`stale_inputs`](super::stale_inputs).

use super::flat_pointers;
use crate::ir::{Builder, Call, Function, Instruction, Module, Opcode, Value, space};
use crate::shape::flow;

const TAKE: &str = "__gcnrt_frame_take";
const SAVE: &str = "llvm.stacksave";
const RESTORE: &str = "llvm.stackrestore";

pub fn run(module: &Module) {
    let is_linked = module.function(TAKE).is_some_and(|take| !take.is_declaration());
    hide_shared_arrays(module, is_linked);
    for function in module.definitions().filter(|_| is_linked) {
        mend(module, function, settle_fixed(function));
    }
}

/// The link's own optimisation can move a variable out of the entry block.
pub fn run_again(module: &Module) {
    module.definitions().for_each(|function| drop(settle_fixed(function)));
}

/// The OpenMP optimiser turns `__kmpc_alloc_shared` into an `alloca` that lasts until the function
/// returns. For a run-time size, that must not happen in a loop, nor once this pass has run.
fn hide_shared_arrays(module: &Module, is_linked: bool) {
    for call in module.calls_of("__kmpc_alloc_shared") {
        if call.arguments()[0].is_constant() || !is_linked && !flow::repeats(*call) {
            continue;
        }
        let frees = call.users().into_iter().filter_map(Value::as_call);
        for free in frees.filter(|it| it.calls("__kmpc_free_shared")) {
            Builder::before(*free).call_runtime(
                "gcnrt_shared_free",
                module.void(),
                &free.arguments(),
            );
            free.erase();
        }
        call.supersede_with(Builder::before(*call).call_runtime(
            "gcnrt_shared_alloc",
            call.ty(),
            &call.arguments(),
        ));
    }
}

/// Moves each variable of constant size to the start of the function, unless its copies pile up.
/// Returns the rest.
fn settle_fixed(function: Function<'_>) -> Vec<Instruction<'_>> {
    let (start, mut dynamic) = (function.start(), Vec::new());
    for variable in function.instructions().skip_while(|&it| it != start) {
        let Some((ty, count)) = variable.as_alloca() else { continue };
        if count.is_constant() && !accumulates(variable) {
            let fixed = Builder::before(function.start()).alloca(ty, Some(count));
            fixed.set_alignment(variable.alignment());
            crate::notes::hand_over(variable, fixed);
            variable.supersede_with(fixed);
        } else {
            dynamic.push(variable);
        }
    }
    dynamic
}

fn mend<'m>(module: &'m Module, function: Function<'m>, dynamic: Vec<Instruction<'m>>) {
    // The runtime, and this pass, ask for a dynamic stack with a size that comes from assembly.
    let is_ours = |it: &Instruction| {
        it.operands()[0].as_call().is_some_and(|call| call.target().is_inline_assembly())
    };
    if dynamic.iter().any(is_ours) {
        return;
    }
    let calls = |name| Vec::from_iter(function.own_calls().filter(|call| call.calls(name)));
    if dynamic.is_empty() {
        // Even these two are wrong on processors whose stack pointer counts one lane's bytes.
        return [calls(RESTORE), calls(SAVE)].concat().into_iter().for_each(|call| call.erase());
    }
    if !dynamic.iter().all(|&variable| flat_pointers::can_replace(variable)) {
        return;
    }

    let (frame, number) = (open_frame(module, function), module.integer(32));
    for variable in dynamic {
        let (builder, (ty, count)) =
            (Builder::before(variable), variable.as_alloca().expect("an alloca"));
        let bytes = builder.binary(
            Opcode::LLVMMul,
            builder.resize(count, 64),
            module.int(64, ty.size() as i64),
        );
        let alignment = module.int(64, variable.alignment().into());
        let block = builder.call_runtime(TAKE, frame.ty(), &[frame, bytes, alignment]);
        let pointer = builder.call_runtime("__gcnrt_frame_stack_pointer", number, &[frame]);
        let pointer = builder.intrinsic("llvm.amdgcn.readfirstlane", &[number], &[pointer.into()]);
        builder.assembly("s_max_u32 s32, s32, $0", "s,~{scc},~{memory}", module.void(), &[pointer]);
        flat_pointers::replace(variable, block.into());
    }
    for save in calls(SAVE) {
        let builder = Builder::before(*save);
        let mark = builder.call_runtime("__gcnrt_frame_mark", number, &[frame]);
        save.supersede_with(builder.cast(Opcode::LLVMIntToPtr, mark.into(), save.ty()));
    }
    let release = |builder: &Builder<'m>, mark| {
        builder.call_runtime("__gcnrt_frame_release", module.void(), &[frame, mark])
    };
    for restore in calls(RESTORE) {
        let builder = Builder::before(*restore);
        release(&builder, builder.cast(Opcode::LLVMPtrToInt, restore.arguments()[0], number));
        restore.erase();
    }
    for end in function.instructions().filter(|it| it.opcode() == Some(Opcode::LLVMRet)) {
        release(&Builder::before(end), number.zero());
    }
}

/// Whether a variable of constant size can be made again while its last copy is still there.
fn accumulates(variable: Instruction) -> bool {
    let frees_it = |save: Call| {
        let restores = |it: Instruction| {
            it.as_call()
                .is_some_and(|call| call.calls(RESTORE) && call.arguments() == [save.into()])
        };
        let before_restore = flow::after(variable, restores);
        !before_restore.contains(&variable) && !before_restore.contains(&save)
    };
    flow::repeats(variable)
        && !variable.function().own_calls().filter(|call| call.calls(SAVE)).any(frees_it)
}

/// Starts the function with its record, and returns that.
fn open_frame<'m>(module: &'m Module, function: Function<'m>) -> Value<'m> {
    let (record, number) = (function.add_local(module.integer(64).array(2)), module.integer(32));
    let builder = Builder::before(function.start());
    // This takes nothing, but llc cannot know that. So it reaches the frame through a frame pointer,
    // puts the stack pointer back on return, and tells the loader that the stack is dynamic.
    let hidden_zero = builder.assembly("", "=s,0", number, &[number.zero()]);
    builder.assembly(
        "",
        "v",
        module.void(),
        &[builder.alloca(module.integer(8), Some(hidden_zero))],
    );
    if !function.is_kernel() {
        // The inliner would save and restore the stack pointer round it.
        function.attributes().remove("alwaysinline");
        function.calls().iter().for_each(|call| call.attributes().remove("alwaysinline"));
        function.attributes().add("noinline");
    }
    let frame = builder.in_space(record, space::FLAT);
    builder.call_runtime("__gcnrt_frame_open", module.void(), &[frame]);
    frame
}
