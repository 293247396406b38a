//! Local variables that an `allocate` directive or clause names.

use super::HostFile;
use crate::ir::{Call, Function, Location, Module, Value, Variable, space};

const ALLOCATE: &str = "__kmpc_alloc";
const ALLOCATE_ALIGNED: &str = "__kmpc_aligned_alloc";

/// Such a variable, as the host's version of a function allocates it.
pub struct HostAllocation {
    /// Where the function starts. Its version for the device starts there too.
    function: Location,
    /// Where the variable is declared.
    pub place: Location,
    /// Unless it is known only at run time.
    pub bytes: Option<u64>,
    /// What the `align` clause says.
    pub alignment: Option<u32>,
    /// Whether its allocator is none of OpenMP's predefined ones.
    pub has_own_allocator: bool,
}

impl HostAllocation {
    /// Each of the host's, with each function of the device's that comes from the same source.
    pub fn with_functions<'m>(
        device: &'m Module,
        host: &HostFile,
    ) -> Vec<(Self, Vec<Function<'m>>)> {
        let symbols = [ALLOCATE, ALLOCATE_ALIGNED];
        let all = host.consult(device, &symbols, |host| {
            symbols.iter().flat_map(|name| host.calls_of(name)).filter_map(Self::read).collect()
        });
        let twins = |of: &Self| {
            device.definitions().filter(|it| it.location().as_ref() == Some(&of.function)).collect()
        };
        all.into_iter()
            .map(|allocation| (twins(&allocation), allocation))
            .map(|(twins, it)| (it, twins))
            .collect()
    }

    fn read(call: Call) -> Option<Self> {
        let (alignment, bytes, allocator) = match call.arguments()[..] {
            [_, bytes, allocator] => (None, bytes, allocator),
            [_, alignment, bytes, allocator] => {
                (Some(alignment.as_int()? as u32), bytes, allocator)
            }
            _ => return None,
        };
        let function = call.function().location()?;
        Some(Self {
            place: call.locations().into_iter().next().unwrap_or_else(|| function.clone()),
            function,
            bytes: bytes.as_int().map(|bytes| bytes as u64),
            alignment,
            has_own_allocator: !allocator.is_constant(),
        })
    }
}

/// The globals that clang makes of such variables on the device, each with the function that it
/// belongs to. Nothing else is internal, writable and poison.
pub fn allocated_globals(module: &Module) -> Vec<(Variable<'_>, Function<'_>)> {
    fn functions(value: Value<'_>) -> Vec<Function<'_>> {
        match value.as_instruction() {
            Some(instruction) => vec![instruction.function()],
            None if value.opcode().is_some() => {
                value.users().into_iter().flat_map(functions).collect()
            }
            None => Vec::new(),
        }
    }
    let mut found = Vec::new();
    for variable in module.variables() {
        let spaces = [space::FLAT, space::LDS, space::CONSTANT].map(Some);
        let is_unset =
            variable.initial_value().is_some_and(Value::is_poison) && !variable.is_read_only();
        if is_unset && variable.is_local() && spaces.contains(&variable.ty().space()) {
            let users = Vec::from_iter(variable.users().into_iter().flat_map(functions));
            let owner = users.first().filter(|&first| users.iter().all(|it| it == first));
            found.extend(owner.map(|&owner| (variable, owner)));
        }
    }
    found
}
