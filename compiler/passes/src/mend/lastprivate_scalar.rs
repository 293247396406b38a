//! Maps a `lastprivate` or `linear` scalar of a combined `target` construct, as OpenMP says.
//!
//! The 64-bit argument that held the [variable's value](crate::shape::ByValue) holds its address
//! instead, and the launch maps it both ways. Both sides decide from the host's IR. Where that has
//! another shape, as with `nowait`, the device's side warns.

use super::flat_pointers;
use crate::ir::{Builder, Function, Instruction, Module, Opcode, Value, Variable, space};
use crate::shape::{ByValue, HostFile, KernelEnvironment, Launch, array_slot, lost_copies};

/// Bits of a map type.
const TO_AND_FROM: i64 = 0x3;
const LITERAL: i64 = 0x100;

/// What changes on the host for one region.
struct Plan<'m> {
    parameters: Vec<ByValue<'m>>,
    map_types: Variable<'m>,
    /// The places of the variables among those.
    items: Vec<usize>,
}

impl<'m> Plan<'m> {
    fn of(launch: &Launch<'m>, all: &[Launch<'m>]) -> Option<Self> {
        let parameters = ByValue::all(launch.region).filter(|found| !found.is_empty())?;
        (all.iter().filter(|it| it.region == launch.region).count() == 1).then_some(())?;
        let item = |parameter: &ByValue<'m>| {
            let users = parameter.sources.iter().flat_map(|(argument, _)| argument.users());
            let mut stores = users.filter_map(|user| user.matches::<2>(Opcode::LLVMStore));
            stores.find_map(|[_, to]| Some(array_slot(to)?.1))
        };
        let own = parameters.iter().filter(|it| it.keeping.function() == launch.region);
        let items = own.map(item).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
        let map_types = launch.field(Launch::MAP_TYPES)?.operands()[0].as_variable()?;
        Some(Self { parameters, map_types, items })
    }

    fn all(host: &'m Module) -> Vec<(Function<'m>, Self)> {
        let launches = Vec::from_iter(Launch::all(host));
        launches.iter().filter_map(|it| Some((it.region, Self::of(it, &launches)?))).collect()
    }
}

pub fn on_host(module: &Module) {
    for (_, Plan { parameters, map_types, items }) in Plan::all(module) {
        for item in items {
            map_types.change_element(item, |kind| kind & !LITERAL | TO_AND_FROM);
        }
        pass_addresses(&parameters);
    }
}

pub fn on_device(module: &Module, host: &HostFile) {
    let kernels = KernelEnvironment::all(module).map(|it| it.kernel);
    let losing = Vec::from_iter(kernels.filter(|&it| !lost_copies(it).is_empty()));
    if losing.is_empty() {
        return;
    }
    let names = |host: &Module| Plan::all(host).iter().map(|it| it.0.name().into_owned()).collect();
    let mapped: Vec<String> = host.consult(module, &[Launch::NAME], names);
    for kernel in losing {
        let message = format!(
            "{}: the last value of a `lastprivate` or `linear` scalar of this loop does not reach the host\n\
             help: name the variable in a `map(tofrom: ...)` clause too",
            kernel.place()
        );
        match (mapped.iter().any(|name| *name == kernel.name()), ByValue::all(kernel)) {
            (true, Some(parameters)) => pass_addresses(&parameters),
            (true, None) => module.error(&message),
            (false, _) => module.warn(&message),
        }
    }
}

fn pass_addresses(parameters: &[ByValue]) {
    let (wide, typed): (Vec<_>, Vec<_>) =
        parameters.iter().partition(|it| it.keeping.operands()[0].ty().bits() == Some(64));
    for &(argument, address) in wide.iter().flat_map(|it| &it.sources) {
        let builder = Builder::before(argument);
        let flat = builder.in_space(address, space::FLAT);
        argument.replace_with(builder.cast(Opcode::LLVMPtrToInt, flat, argument.ty()));
    }
    // With `-g`, one function's parameters have the variables' own types. It has one caller.
    for ByValue { keeping, sources } in typed {
        let (function, flat) = (keeping.function(), keeping.module().pointer(space::FLAT));
        let (call, longer) = (function.calls()[0], function.with_parameters(&[flat]));
        let builder = Builder::before(*call);
        let address = builder.in_space(sources[0].1, space::FLAT);
        builder.call(longer, &[call.arguments(), vec![address]].concat());
        call.erase();
        replace_local(*keeping, *longer.parameters().last().expect("it was added"));
    }
    for &ByValue { keeping, .. } in wide {
        let (number, flat) = (keeping.operands()[0], keeping.module().pointer(space::FLAT));
        let builder = Builder::before(keeping.function().start());
        replace_local(keeping, builder.cast(Opcode::LLVMIntToPtr, number, flat));
    }
}

fn replace_local<'m>(keeping: Instruction<'m>, original: Value<'m>) {
    let local = keeping.operands()[1].without_casts().as_instruction().expect("an alloca");
    keeping.erase();
    match local.module().is_device() {
        true => flat_pointers::replace(local, original),
        false => local.supersede_with(original),
    }
}
