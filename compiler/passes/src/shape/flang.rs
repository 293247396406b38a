//! What flang outlines, and the loops that it leaves to the runtime.

use crate::ir::{Call, Function, Instruction, Module, Opcode, Value};

/// What flang adds to a function's name for each construct that it outlines from it.
pub const FLANG_OUTLINE: &str = "..omp_par";

pub fn is_flangs_outline(function: Function) -> bool {
    function.name().contains(FLANG_OUTLINE)
}

/// A call that has the runtime run `body(iteration, captured)` for the caller's share of `0..count`.
#[derive(Clone, Copy)]
pub struct FlangLoop<'m> {
    pub call: Call<'m>,
    pub body: Function<'m>,
    pub captured: Value<'m>,
    pub count: Value<'m>,
    pub among_teams: bool,
    pub among_threads: bool,
}

/// Marks a call whose count is below 2^30.
const SHORT: &str = "gcnrt-short";

/// Each family of entry points, and whether it divides the loop among teams and among threads.
const FAMILIES: [(&str, bool, bool); 3] = [
    ("__kmpc_for_static_loop_", false, true),
    ("__kmpc_distribute_static_loop_", true, false),
    ("__kmpc_distribute_for_static_loop_", true, true),
];

impl<'m> FlangLoop<'m> {
    pub fn all(module: &'m Module) -> Vec<Self> {
        FAMILIES.iter().flat_map(|it| module.calls_of_family(it.0)).filter_map(Self::at).collect()
    }

    pub fn at(call: Call<'m>) -> Option<Self> {
        let (_, among_teams, among_threads) = FAMILIES.into_iter().find(|it| call.calls(it.0))?;
        let [_, body, captured, count, ..] = call.arguments()[..] else { return None };
        let body = body.as_function().filter(|it| !it.is_declaration())?;
        Some(Self { call, body, captured, count, among_teams, among_threads })
    }

    /// Has `call` run another body, and says that its count is below 2^30.
    pub fn make_short(call: Call<'m>, body: Function<'m>) {
        call.set_operand(1, body);
        call.attributes().set_text(SHORT, "");
    }

    /// The bits that it takes to count its iterations.
    pub fn bits(self) -> u32 {
        if self.is_short() { 32 } else { self.count.ty().size_in_bits() }
    }

    pub fn is_short(self) -> bool {
        self.call.attributes().text(SHORT).is_some()
    }

    /// Erases the call, and the question for the team's size that comes with it.
    pub fn erase(self) {
        let size = self.call.arguments()[4];
        self.call.erase();
        for maker in [Some(size), size.matches(Opcode::LLVMZExt).map(|[narrow]| narrow)] {
            maker
                .and_then(Value::as_instruction)
                .filter(|it| it.users().is_empty())
                .inspect(|it| it.erase());
        }
    }
}

/// The accesses to one field of the record in which flang passes captured values.
#[derive(Clone, Default)]
pub struct Field<'m> {
    pub store: Option<Instruction<'m>>,
    pub loads: Vec<Instruction<'m>>,
}

/// The fields, in order, as one function sees them through `record`, and the uses that hand it on.
/// Each field is stored at most once.
pub fn fields_of(record: Value<'_>) -> Option<(Vec<Field<'_>>, Vec<Instruction<'_>>)> {
    let (mut fields, mut others) = (Vec::new(), Vec::new());
    for user in record.users_through_casts() {
        // Inlining removes the first field's offset.
        let (index, pointer, accesses) = match user.matches(Opcode::LLVMGetElementPtr) {
            Some([_, _, index]) => {
                (index.as_int()?.try_into().ok()?, *user, user.users_through_casts())
            }
            None => (0, record, vec![user]),
        };
        fields.resize(fields.len().max(index + 1), Field::default());
        for access in accesses {
            match access.matches(Opcode::LLVMStore) {
                Some([_, to]) if to.without_casts() == pointer => {
                    fields[index].store.replace(access).is_none().then_some(())?
                }
                _ if access.loaded_from().is_some() => fields[index].loads.push(access),
                _ => others.push(access),
            }
        }
    }
    Some((fields, others))
}
