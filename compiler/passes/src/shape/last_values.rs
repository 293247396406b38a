//! The scalars that `lastprivate` or `linear` names on a combined `target` construct, and no `map` does.
//!
//! clang hands such a variable from one outlined function to the next by value, mostly as a 64-bit
//! number. Each keeps it in a local, and the last iteration's value is copied to that. The host's
//! version of the region has the same shape.

use super::{Parallel, is_outlined, origin, source_place};
use crate::ir::{Function, Instruction, Location, Opcode, Value};

/// A parameter through which a last value would have to go back.
pub struct ByValue<'m> {
    /// The store of the parameter to its local.
    pub keeping: Instruction<'m>,
    /// Each caller's load of the argument, and the address of the variable that it is a copy of.
    pub sources: Vec<(Instruction<'m>, Value<'m>)>,
}

/// The copies of a last value to a parameter's local, in a kernel or the host's version of one.
pub fn lost_copies(region: Function<'_>) -> Vec<Instruction<'_>> {
    let Some(directive) = region.location() else { return Vec::new() };
    let (mut copies, mut functions, mut next) = (Vec::new(), vec![region], 0);
    while let Some(&function) = functions.get(next) {
        // An inner directive's variable is the region's own.
        let own =
            after_last_iteration(function).into_iter().filter(|it| it.0.line == directive.line);
        copies.extend(own.map(|it| it.1).filter(|&it| !copies_slanted_counter(it)));
        copies.extend(after_simd(function, directive.line));
        let named = function.own_calls().flat_map(|call| call.operands());
        for inner in named.filter_map(Value::as_function).filter(|&it| is_outlined(it)) {
            functions.extend((!functions.contains(&inner)).then_some(inner));
        }
        next += 1;
    }
    copies.retain(|copy| {
        copy.matches(Opcode::LLVMStore)
            .is_some_and(|[value, to]| !value.is_constant() && keeping(to).is_some())
    });
    copies
}

/// What `if (is_last)` guards after each loop that is shared out, with the place of the loop's directive.
pub fn after_last_iteration(function: Function<'_>) -> Vec<(Location, Instruction<'_>)> {
    let starts = [
        ("__kmpc_for_static_init_", 3),
        ("__kmpc_distribute_static_init_", 3),
        ("__kmpc_dispatch_next_", 2),
    ];
    let mut found = Vec::new();
    for call in function.own_calls() {
        let flag = starts.iter().find(|(family, _)| call.calls(family));
        let Some((&(_, flag), place)) = flag.and_then(|it| Some((it, source_place(call)?))) else {
            continue;
        };
        let users = call.arguments()[flag].without_casts().users_through_casts();
        let reads = users.into_iter().filter(|it| it.loaded_from().is_some());
        let choices = reads.filter_map(|read| read.block().terminator().as_choice());
        found.extend(
            choices.flat_map(|(_, last, _)| last.instructions()).map(|it| (place.clone(), it)),
        );
    }
    found
}

/// Whether it copies a counter whose last value has just been worked out from another's.
pub fn copies_slanted_counter(copy: Instruction) -> bool {
    fn set_before<'m>(load: Value<'m>) -> Option<Value<'m>> {
        let (variable, load) = (load.loaded_from()?, load.as_instruction()?);
        let mut stores = load.earlier().filter_map(|it| it.matches(Opcode::LLVMStore));
        Some(stores.find(|&[_, to]| to == variable)?[0])
    }
    fn uses_a_last_value(value: Value) -> bool {
        let is_sum =
            value.as_instruction().is_some_and(|it| !it.is_phi() && it.loaded_from().is_none());
        is_sum
            && value
                .operands()
                .into_iter()
                .any(|it| set_before(it).is_some() || uses_a_last_value(it))
    }
    let value = copy.matches(Opcode::LLVMStore).and_then(|[value, _]| set_before(value));
    value.is_some_and(uses_a_last_value)
}

/// `simd` alone has no test. Its copies come from the directive's line, where the program has no statement.
fn after_simd(function: Function<'_>, line: u32) -> Vec<Instruction<'_>> {
    let is_simd = function.instructions().any(|it| it.has_note("llvm.access.group"));
    let is_on_line = |it: &Instruction| it.locations().first().is_some_and(|at| at.line == line);
    let copies_a_variable = |it: &Instruction| {
        it.matches::<2>(Opcode::LLVMStore)
            .is_some_and(|[value, _]| unconverted(value).loaded_from().is_some())
    };
    function
        .instructions()
        .filter(|it| is_simd && is_on_line(it) && copies_a_variable(it))
        .collect()
}

/// The store that makes `variable` the local of a parameter. A reference leads to one too.
fn keeping(variable: Value<'_>) -> Option<Instruction<'_>> {
    let variable = origin(variable);
    variable.as_instruction()?.as_alloca()?;
    variable.users_through_casts().into_iter().find(|user| {
        user.matches::<2>(Opcode::LLVMStore)
            .is_some_and(|[value, _]| unconverted(value).as_parameter().is_some())
    })
}

impl<'m> ByValue<'m> {
    /// Every parameter between `region`'s callers and its lost copies, unless one is a pointer.
    pub fn all(region: Function<'m>) -> Option<Vec<Self>> {
        let mut pending = Vec::from_iter(lost_copies(region).iter().map(|it| it.operands()[1]));
        let mut found = Vec::<Self>::new();
        while let Some(variable) = pending.pop() {
            let Some(keeping) = keeping(variable) else { continue };
            if found.iter().any(|it| it.keeping == keeping) {
                continue;
            }
            let number = Some(keeping.operands()[0]).filter(|it| it.ty().space().is_none())?;
            let (function, position) = unconverted(number).as_parameter()?;
            let callers = function.users().into_iter().filter_map(Value::as_instruction);
            let sources = callers.map(|user| source(argument(user, function, position)?));
            let sources = sources.collect::<Option<Vec<_>>>()?;
            pending.extend(sources.iter().filter(|_| function != region).map(|it| it.1));
            found.push(Self { keeping, sources });
        }
        Some(found)
    }
}

/// What `user` passes to `function` at `position`, itself or through the runtime.
fn argument<'m>(
    user: Instruction<'m>,
    function: Function<'m>,
    position: usize,
) -> Option<Value<'m>> {
    let call = user.as_call()?;
    if let Some(parallel) = Parallel::at(call) {
        let store = *parallel.captures()?.get(position.checked_sub(Parallel::FIRST_CAPTURE)?)?;
        return Some(store.operands()[0].matches::<1>(Opcode::LLVMIntToPtr)?[0]);
    }
    let is_fork = call.calls("__kmpc_fork_");
    (is_fork || call.callee() == Some(function)).then_some(())?;
    call.arguments().get(position + usize::from(is_fork)).copied()
}

/// A `bool` is one bit in a register and eight in memory.
fn unconverted(value: Value<'_>) -> Value<'_> {
    let converts = [Opcode::LLVMZExt, Opcode::LLVMTrunc].map(Some).contains(&value.opcode());
    if converts { unconverted(value.operands()[0]) } else { value }
}

/// To become 64 bits wide, a value goes through a temporary.
fn source(argument: Value<'_>) -> Option<(Instruction<'_>, Value<'_>)> {
    let from = unconverted(argument).loaded_from()?;
    let is_temporary = from.without_casts().opcode() == Some(Opcode::LLVMAlloca);
    let original = match from.without_casts().users_through_casts()[..] {
        [store, _] if is_temporary && keeping(from).is_none() => store
            .matches::<2>(Opcode::LLVMStore)
            .and_then(|[value, _]| unconverted(value).loaded_from())?,
        _ => keeping(from).map(|_| from)?,
    };
    Some((argument.as_instruction()?, original))
}
