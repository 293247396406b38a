//! Parallel regions, as clang outlines them.

use super::array_slot;
use crate::ir::{Builder, Call, Function, Instruction, Location, Module, Opcode, Value, space};

/// With `-g`, clang moves an outlined function's code to one named `*_debug__`, and leaves a
/// function that only passes its parameters on. This is that one's call.
fn debug_call(outlined: Function<'_>) -> Option<Call<'_>> {
    let [_] = outlined.blocks()[..] else { return None };
    let calls = outlined.own_calls().filter(|call| !call.calls("llvm."));
    let [call] = Vec::from_iter(calls)[..] else { return None };
    // A name that is taken gets a number. The regions inside add to the name.
    let is_body = |name: &str| {
        name.trim_end_matches(|it: char| it == '.' || it.is_ascii_digit()).ends_with("_debug__")
    };
    let body = call.callee().filter(|body| body.is_local() && is_body(&body.name()))?;
    // `lastprivate-scalar` may have added some.
    (body.parameters().len() >= outlined.parameters().len()).then_some(call)
}

/// The `*_debug__` function to which `outlined` passes its parameters, in the same order.
pub fn debug_body(outlined: Function<'_>) -> Option<Function<'_>> {
    debug_call(outlined)?.callee()
}

/// The function that has an outlined function's code.
pub fn body_of(outlined: Function<'_>) -> Function<'_> {
    debug_body(outlined).unwrap_or(outlined)
}

/// Whether clang wrote it for a directive: a kernel, or the code of `teams` or of a region.
pub fn is_outlined(function: Function) -> bool {
    let name = function.name();
    name.starts_with("__omp_offloading_") || name.contains("_omp_outlined")
}

/// The directive that a call of the runtime stands for, from the call's first argument.
pub fn source_place(call: Call) -> Option<Location> {
    let ident = call.arguments().first()?.without_casts().as_variable()?.initial_value()?;
    let text = ident.element(4)?.without_casts().as_variable()?.as_c_string()?;
    // It reads `;FILE;FUNCTION;LINE;COLUMN;;`.
    let text = String::from_utf8_lossy(&text);
    let mut fields = text.strip_prefix(';')?.strip_suffix(";;")?.rsplitn(4, ';');
    let (column, line) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    (line != 0).then_some(Location { file: fields.nth(1)?.into(), line, column })
}

/// A call of `__kmpc_parallel_60`.
#[derive(Clone, Copy)]
pub struct Parallel<'m> {
    pub call: Call<'m>,
    /// It takes two pointers of the runtime's, and then the captured values.
    pub outlined: Function<'m>,
}

impl<'m> Parallel<'m> {
    pub const NAME: &'static str = "__kmpc_parallel_60";
    /// The position of the first captured value among the outlined function's parameters.
    pub const FIRST_CAPTURE: usize = 2;
    pub const CONTEXT: usize = 1;
    pub const CONDITION: usize = 2;
    pub const THREADS: usize = 3;
    pub const OUTLINED: usize = 5;
    pub const WRAPPER: usize = 6;
    pub const LIST: usize = 7;
    pub const COUNT: usize = 8;

    pub fn all(module: &'m Module) -> impl Iterator<Item = Self> {
        module.calls_of(Self::NAME).into_iter().filter_map(Self::at)
    }

    pub fn at(call: Call<'m>) -> Option<Self> {
        let outlined =
            call.calls(Self::NAME).then(|| call.arguments()[Self::OUTLINED].as_function())??;
        (!outlined.is_declaration()).then_some(Self { call, outlined })
    }

    /// Whether every thread of the team makes the call, each with variables of its own. clang then
    /// writes no wrapper for the workers.
    pub fn is_spmd(self) -> bool {
        self.call.arguments()[Self::WRAPPER].is_null()
    }

    /// The store of each captured value into the list, in order.
    pub fn captures(self) -> Option<Vec<Instruction<'m>>> {
        let arguments = self.call.arguments();
        let (list, count) =
            (arguments[Self::LIST].without_casts(), arguments[Self::COUNT].as_int()?);
        let offsets =
            list.users_through_casts().into_iter().filter(|it| array_slot(**it).is_some());
        let mut stores = Vec::from_iter(offsets.flat_map(|offset| offset.users_through_casts()));
        let index =
            |store: &Instruction| Some(array_slot(store.matches::<2>(Opcode::LLVMStore)?[1])?.1);
        stores.sort_by_key(index);
        stores.iter().map(index).eq((0..count as usize).map(Some)).then_some(stores)
    }

    /// Makes a region in SPMD mode capture one more pointer. Returns it as the region's code sees it.
    pub fn add_capture(&mut self, pointer: Value<'m>) -> Option<Value<'m>> {
        let (module, stores) = (self.call.module(), self.captures()?);
        if !self.is_spmd() || self.outlined.users().len() != 1 {
            return None;
        }
        let (word, count) = (module.pointer(space::FLAT), stores.len() as i64);
        let list = self.call.function().add_local(word.array(count as u64 + 1));
        let slot = |builder: &Builder<'m>, index| {
            let (ty, indices) =
                (word.array(count as u64 + 1), [0, index].map(|it| module.int(64, it)));
            builder.offset(ty, list, &indices)
        };
        for (index, &store) in (0..).zip(&stores) {
            store.set_operand(1, slot(&Builder::before(store), index));
        }
        let builder = Builder::before(*self.call);
        builder.store(builder.in_space(pointer, space::FLAT), slot(&builder, count));
        self.call.set_operand(Self::LIST, builder.in_space(list, space::FLAT));
        self.call.set_operand(Self::COUNT, module.int(64, count + 1));

        let forwarding = debug_call(self.outlined);
        self.outlined = self.outlined.with_parameters(&[word]);
        self.call.set_operand(Self::OUTLINED, self.outlined);
        let received = *self.outlined.parameters().last()?;
        let Some(call) = forwarding else { return Some(received) };
        let body = call.callee()?.with_parameters(&[word]);
        Builder::before(*call).call(body, &[call.arguments(), vec![received]].concat());
        call.erase();
        body.parameters().last().copied()
    }
}
