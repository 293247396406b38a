//! Gives a scan one buffer for the team, which starts with the variable's own value.
//!
//! clang runs the loop twice. The first run stores each iteration's term in a buffer; thread 0 turns
//! the terms into sums, in passes whose number comes from `log2`; the second run reads them. The
//! buffer is made before the region or the loop, and its last sum is copied to the variable after.
//!
//! Here the pointer that clang passes for the buffer becomes that of the variable, and the function
//! with the loops does all the rest:
//!
//! ```text
//! if the loop has iterations: buffer = the team's block of count + 1 elements
//! first run:  buffer[i + 1] = term
//! thread 0:   if buffer: buffer[0] = variable; sum up; variable = buffer[count]
//! second run: value = buffer[i + 1], or in an exclusive scan buffer[i]; free the buffer
//! ```
//!
//! The variable is copied as bytes, so a type with its own assignment is not recognised.

use crate::ir::{
    Block, Builder, Call, Function, Instruction, Module, Opcode, Predicate, Type, Value, space,
};
use crate::shape::{Parallel, body_of, origin};

const MASTER: &str = "__kmpc_master";
const BARRIER: &str = "__kmpc_barrier";

pub fn run(module: &Module) {
    for logarithm in module.calls_of("llvm.log2.f64") {
        let Some(passes) = Passes::after(logarithm) else { continue };
        match Scan::around(module, passes) {
            Some(scan) => match scan.obstacle() {
                Some((what, help)) => module.error(&format!(
                    "{}: clang cannot compile a scan over {what} for a device\nhelp: {help}",
                    logarithm.place()
                )),
                None => scan.mend(module),
            },
            None => module.warn(&format!(
                "{}: this scan starts from its operator's identity, not from its variable, and is only right in a \
                 `parallel for` that follows other statements\nhelp: scan a type that can be copied as bytes",
                logarithm.place()
            )),
        }
        passes.count_without_logarithm();
    }
}

/// `distance = 1; do { for (i = count - 1; i >= distance; i--) buffer[i] += buffer[i - distance]; distance *= 2 } while (++pass != ceil(log2(count)))`
#[derive(Clone, Copy)]
struct Passes<'m> {
    logarithm: Call<'m>,
    count: Value<'m>,
    /// The phi `i`, and the test before its loop.
    index: Instruction<'m>,
    has_pairs: Instruction<'m>,
    /// The doubled distance, and the branch back.
    next_distance: Value<'m>,
    repeat: Instruction<'m>,
}

fn only_user(value: Value<'_>) -> Option<Instruction<'_>> {
    let [user] = value.users()[..] else { return None };
    user.as_instruction()
}

impl<'m> Passes<'m> {
    fn after(logarithm: Call<'m>) -> Option<Self> {
        let rounded = only_user(logarithm.into())?.as_call().filter(|it| it.calls("llvm.ceil."))?;
        let whole =
            only_user(rounded.into()).filter(|it| it.opcode() == Some(Opcode::LLVMFPToUI))?;
        let repeat = only_user(only_user(whole.into())?.into())?;
        let (_, top, _) = repeat.as_choice()?;
        let [_, distance] = Vec::from_iter(top.phis())[..] else { return None };
        let [(one, _), (next_distance, _)] = distance.incoming()[..] else { return None };
        let (has_pairs, inner, _) =
            top.terminator().as_choice().filter(|_| one.as_int() == Some(1))?;
        let [last, _] = has_pairs.matches(Opcode::LLVMICmp)?;
        let count = match last.as_int() {
            Some(last) => logarithm.module().int(64, last.wrapping_add(1)),
            None => last.matches::<2>(Opcode::LLVMSub)?[0],
        };
        Some(Self {
            logarithm,
            count,
            index: inner.phis().next()?,
            has_pairs: has_pairs.as_instruction()?,
            next_distance,
            repeat,
        })
    }

    /// llc has no `log2` for doubles, and for one element it gives no bound at all.
    fn count_without_logarithm(self) {
        let last = self.has_pairs.operands()[0];
        let old = self.repeat.operands()[0];
        self.repeat.set_operand(
            0,
            Builder::before(self.repeat).compare(Predicate::LLVMIntULE, self.next_distance, last),
        );
        let mut dead = old.as_instruction();
        while let Some(instruction) = dead {
            let operands = instruction.operands();
            dead = (instruction != *self.logarithm)
                .then(|| operands[usize::from(instruction.predicate().is_some())].as_instruction())
                .flatten();
            instruction.erase();
        }
    }
}

/// One variable's buffer.
struct Buffer<'m> {
    /// As the function with the loops has it.
    base: Value<'m>,
    element: Type<'m>,
    /// What makes it, in that function or in the one that opens its region.
    allocation: Instruction<'m>,
    /// The store that hands it to the region, if there is one.
    capture: Option<Instruction<'m>>,
    /// The copy of the last sum, and where that goes.
    final_copy: Instruction<'m>,
    variable: Value<'m>,
}

struct Scan<'m> {
    passes: Passes<'m>,
    buffers: Vec<Buffer<'m>>,
    /// The first run's first call of the runtime, and the second run's last.
    start: Call<'m>,
    end: Call<'m>,
}

/// The base and the index, if it is `&base[index]`.
fn element_of(pointer: Value<'_>) -> Option<[Value<'_>; 2]> {
    pointer.matches(Opcode::LLVMGetElementPtr)
}

impl<'m> Buffer<'m> {
    fn with_element(module: &'m Module, element: Instruction<'m>) -> Option<Self> {
        let [base, _] = element_of(*element)?;
        let (allocation, capture) = match origin(base).as_parameter() {
            None => (origin(base), None),
            Some((function, position)) => {
                let region =
                    Parallel::all(module).find(|region| body_of(region.outlined) == function)?;
                let capture =
                    *region.captures()?.get(position.checked_sub(Parallel::FIRST_CAPTURE)?)?;
                (origin(capture.operands()[0]), Some(capture))
            }
        };
        let allocation = allocation.as_instruction()?;
        let mut users = allocation.users_through_casts().into_iter();
        let last_sum = users.rfind(|it| element_of(**it).is_some() && final_copy(*it).is_some())?;
        let (final_copy, variable) = final_copy(last_sum)?;
        Some(Self {
            base,
            element: element.indexed_type()?,
            allocation,
            capture,
            final_copy,
            variable,
        })
    }

    /// Frees clang's buffer of its work, and returns the variable's address for use at `place`.
    fn retire(&self, place: Instruction<'m>) -> Value<'m> {
        let variable =
            recompute(self.variable, self.final_copy.block(), self.capture.unwrap_or(place));
        // Without iterations, the last sum is read from outside the buffer.
        let read =
            self.final_copy.matches(Opcode::LLVMStore).and_then(|[sum, _]| sum.as_instruction());
        [self.final_copy].into_iter().chain(read).for_each(Instruction::erase);
        let Some(capture) = self.capture else { return variable };
        capture.set_operand(0, Builder::before(capture).in_space(variable, space::FLAT));
        self.base
    }
}

/// The copy and its destination, if `element` is `&buffer[count - 1]` and is only copied somewhere.
fn final_copy(element: Instruction<'_>) -> Option<(Instruction<'_>, Value<'_>)> {
    let [_, index] = element_of(*element)?;
    let is_last = index.is_constant()
        || index.opcode() == Some(Opcode::LLVMSub)
            && index.as_instruction()?.block() == element.block();
    let user = only_user(*element).filter(|_| is_last)?;
    if let Some(copy) = user.as_call().filter(|call| call.calls("llvm.memcpy.")) {
        return (copy.arguments()[1] == *element).then(|| (user, copy.arguments()[0]));
    }
    let store = only_user(*user).filter(|_| user.loaded_from().is_some())?;
    Some((store, store.matches::<2>(Opcode::LLVMStore)?[1]))
}

/// Computes an address before `place` too, if it was only computed in the later block `from`.
fn recompute<'m>(address: Value<'m>, from: Block<'m>, place: Instruction<'m>) -> Value<'m> {
    let is_late = |it: &Instruction<'m>| {
        let is_pure = it.as_call().is_none() && it.as_alloca().is_none() && !it.is_phi();
        is_pure
            && it.block() == from
            && (from != place.block() || it.earlier().any(|it| it == place))
    };
    let Some(original) = address.as_instruction().filter(is_late) else { return address };
    let operands =
        Vec::from_iter(original.operands().into_iter().map(|it| recompute(it, from, place)));
    let copy = Builder::before(place).duplicate(original);
    (0..).zip(operands).for_each(|(index, operand)| copy.set_operand(index, operand));
    copy.into()
}

impl<'m> Scan<'m> {
    fn around(module: &'m Module, passes: Passes<'m>) -> Option<Self> {
        let calls = Vec::from_iter(passes.logarithm.function().own_calls());
        let (before, after) =
            calls.split_at(calls.iter().position(|&call| call == passes.logarithm)?);
        let start = *before
            .iter()
            .rfind(|it| it.calls("__kmpc_for_static_init_") || it.calls("__kmpc_dispatch_init_"))?;
        let end = *after
            .iter()
            .find(|it| it.calls("__kmpc_for_static_fini") || it.calls("__kmpc_dispatch_deinit"))?;
        let users = passes.index.users().into_iter().filter_map(Value::as_instruction);
        let elements = users.filter(|it| it.indexed_type().is_some());
        let buffers = elements
            .map(|element| Buffer::with_element(module, element))
            .collect::<Option<Vec<_>>>()?;
        (!buffers.is_empty()).then_some(Self { passes, buffers, start, end })
    }

    /// What it scans, and what to write instead, if clang's two runs are wrong for that.
    fn obstacle(&self) -> Option<(&'static str, &'static str)> {
        // The runs would take the global for the thread's private copy.
        let is_global = |it: &Buffer| origin(it.variable).as_variable().is_some();
        self.buffers.iter().any(is_global).then_some(("a global variable", "scan a local copy"))
    }

    fn mend(self, module: &'m Module) {
        let Passes { logarithm, count, index, has_pairs, repeat, .. } = self.passes;
        let (function, flat) = (logarithm.function(), module.pointer(space::FLAT));
        let (top, sums) = (has_pairs.block(), logarithm.block());
        let done = repeat.block().successors()[1];
        has_pairs.set_operand(0, count);
        index.set_operand(0, count);

        let mut has_iterations = module.int(1, 1);
        let enter = sums.terminator().split_before();
        let leave = done.add_before();
        repeat.block().redirect(done, leave);
        Builder::at_end(leave, repeat).jump(done);
        for buffer in &self.buffers {
            let (slot, bytes) = (function.add_local(flat), buffer.element.size());
            self.allocate(function, slot, bytes);
            self.redirect_elements(buffer, slot, top);
            let variable = buffer.retire(enter.terminator());
            let builder = Builder::before(sums.terminator());
            let block = builder.load(flat, slot);
            has_iterations = builder.is_nonzero(block);
            Builder::before(enter.terminator()).copy(block, variable, bytes);
            let builder = Builder::before(leave.terminator());
            builder.copy(variable, builder.offset(buffer.element, block, &[count]), bytes);
            shrink(buffer.allocation);
        }
        let jump = sums.terminator();
        let builder = Builder::before(jump);
        let asks_for_thread_0 = |block: &Block| {
            block.instructions().iter().filter_map(|it| it.as_call()).any(|it| it.calls(MASTER))
        };
        if !sums.predecessors().iter().any(asks_for_thread_0) {
            // In a plain `for`, clang has each thread sum up a buffer of its own.
            let arguments = [self.start.arguments()[0], module.int(32, 0)];
            builder.call_runtime(BARRIER, module.void(), &arguments);
            let is_thread_0 = builder
                .is_nonzero(builder.call_runtime(MASTER, module.integer(32), &arguments).into());
            has_iterations = builder.binary(Opcode::LLVMAnd, has_iterations, is_thread_0);
            Builder::before(done.start()).call_runtime(BARRIER, module.void(), &arguments);
        }
        builder.branch(has_iterations, enter, done);
        jump.erase();
    }

    /// Keeps the team's block in `slot` from the start of the first run to the end of the second.
    fn allocate(&self, function: Function<'m>, slot: Value<'m>, element_bytes: u64) {
        let (module, flat) = (function.module(), function.module().pointer(space::FLAT));
        Builder::after(slot.as_instruction().expect("an alloca")).store(flat.zero(), slot);
        let builder = Builder::before(*self.start);
        let bytes = builder.binary(
            Opcode::LLVMMul,
            builder.plus(self.passes.count, 1),
            module.int(64, element_bytes as i64),
        );
        let block = builder.call_runtime(
            "__gcnrt_team_allocate",
            flat,
            &[self.start.arguments()[1], bytes],
        );
        builder.store(block.into(), slot);
        let builder = Builder::after(*self.end);
        builder.call_runtime(
            "__gcnrt_team_free",
            module.void(),
            &[self.end.arguments()[1], builder.load(flat, slot)],
        );
        builder.store(flat.zero(), slot);
    }

    /// Has the two runs and the passes, which start at `top`, use the block in `slot`.
    fn redirect_elements(&self, buffer: &Buffer<'m>, slot: Value<'m>, top: Block<'m>) {
        let instructions = top.function().instructions().skip_while(|&it| it != *self.start);
        for element in instructions.take_while(|&it| it != *self.end) {
            let Some([_, index]) = element_of(*element).filter(|[base, _]| *base == buffer.base)
            else {
                continue;
            };
            let builder = Builder::before(element);
            let position = match index.matches(Opcode::LLVMSub) {
                _ if index == self.passes.index.into() => index,
                Some([from, _]) if from == self.passes.index.into() => index,
                Some([iteration, _]) => {
                    // An exclusive scan reads nothing in the first iteration. Now there is an element.
                    let tests = iteration.users().into_iter().filter_map(Value::as_instruction);
                    tests
                        .filter(|it| it.predicate() == Some(Predicate::LLVMIntEQ))
                        .for_each(|test| test.supersede_with(top.function().module().int(1, 0)));
                    iteration
                }
                None => builder.plus(index, 1),
            };
            let block = builder.load(element.module().pointer(space::FLAT), slot);
            element.supersede_with(builder.offset(buffer.element, block, &[position]));
        }
    }
}

/// Gives clang's buffer no elements. Its constructors and destructors, if any, count the same value.
fn shrink(allocation: Instruction) {
    // The size for `__kmpc_alloc_shared` is `(count * bytes + 15) / 16 * 16`.
    let steps = if allocation.as_alloca().is_some() { 1 } else { 5 };
    let count = (0..steps).try_fold(Value::from(allocation), |it, _| {
        it.as_instruction()?.operands().first().copied()
    });
    if let Some(count) = count.filter(|count| count.as_instruction().is_some()) {
        count.replace_with(count.ty().zero());
    }
}
