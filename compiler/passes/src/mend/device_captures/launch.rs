//! The host's side: the arguments that only the kernel knew of.

use gcnrt_abi::offload::map;

use super::{Capture, NOTE, ONE_TEAM, Passing, is_environment_last};
use crate::ir::{Builder, Function, Module, Opcode, Type, Value};
use crate::shape::{Launch, array_slot};

/// Where clang keeps the device's bitcode in the host's module.
const EMBEDDED: &str = ".llvm.offloading";

/// The count of teams for a region that has no `teams`. libomptarget then launches one.
const NO_TEAMS: i64 = -1;

/// One more map, which is an argument and copies nothing.
enum Argument<'m> {
    /// The bits of this variable.
    Number(Value<'m>),
    /// What the map at this place has.
    Like(usize),
}

pub fn run(module: &Module) {
    let notes = notes(module);
    for launch in Launch::all(module) {
        let alone = format!("{ONE_TEAM}{}", launch.region.name());
        if notes.iter().any(|note| note.lines().any(|it| it == alone)) {
            launch.call.set_operand(2, module.int(32, NO_TEAMS));
        }
        let start = format!("{} ", launch.region.name());
        let lists = notes.iter().map(|note| note.lines().find_map(|it| it.strip_prefix(&start)));
        let lists = Vec::from_iter(lists);
        let Some(list) = lists.iter().find_map(|it| *it) else { continue };
        let captures = Vec::from_iter(list.split(' ').filter_map(Capture::from_word));
        let refuse = |Capture { name, passing }: &Capture| {
            let or_map =
                if *passing == Passing::Number { "" } else { ", or name it in a `map` clause" };
            module.error(&format!(
                "{}: only the device's code for this region uses `{name}`, and the host cannot pass it\n\
                 help: start the region with `(void){name};`{or_map}",
                launch.region.place()
            ));
        };
        let is_agreed = lists.iter().all(|it| *it == Some(list));
        let arguments =
            captures.iter().map(|it| argument(&launch, it).filter(|_| is_agreed).ok_or(it));
        match arguments.collect::<Result<Vec<_>, _>>() {
            Ok(arguments) => append(&launch, &arguments).unwrap_or_else(|| refuse(&captures[0])),
            Err(capture) => refuse(capture),
        }
    }
}

/// The note from each processor's bitcode, in which the texts of metadata stand as they are.
fn notes(module: &Module) -> Vec<String> {
    let embedded =
        module.variables().into_iter().filter(|it| it.section().is_some_and(|it| it == EMBEDDED));
    let mut notes = Vec::new();
    for bytes in embedded.filter_map(|it| it.bytes()) {
        for rest in memchr::memmem::find_iter(&bytes, NOTE).map(|at| &bytes[at..]) {
            let end = memchr::memmem::find(rest, b"\n\n").unwrap_or(0);
            notes.push(String::from_utf8_lossy(&rest[..end]).into_owned());
        }
    }
    notes
}

fn argument<'m>(launch: &Launch<'m>, capture: &Capture) -> Option<Argument<'m>> {
    let variable = variable(launch.call.function(), &capture.name)?;
    let content = content_type(variable)?;
    let bases = launch.field(Launch::BASES)?.operands()[0];
    let kinds = launch.field(Launch::MAP_TYPES)?.operands()[0].as_variable();
    // What a clause says of it is known only from the map that the clause has made.
    let map_of = |is_base: &dyn Fn(Value<'m>) -> bool| {
        let array = array_slot(bases)?.0;
        let stores = launch.call.earlier().filter_map(|it| it.matches(Opcode::LLVMStore));
        let slots = stores.filter(|&[base, _]| is_base(base)).filter_map(|[_, to]| array_slot(to));
        let is_plain = |&place: &usize| {
            let kind = kinds.and_then(|it| it.initial_value()?.element(place as u32)?.as_int());
            kind.is_some_and(|it| it as u64 & (map::ATTACH | map::POINTER_AND_OBJECT) == 0)
        };
        slots.filter(|it| it.0 == array).map(|it| it.1).filter(is_plain).min().map(Argument::Like)
    };
    let of_target = || map_of(&|base| base.loaded_from() == Some(variable));
    match capture.passing {
        // A pointer here is a reference to the number.
        Passing::Number => {
            (content.space().is_none() && content.size() <= 8).then_some(Argument::Number(variable))
        }
        Passing::Pointer => of_target(),
        Passing::Reference => map_of(&|base| base == variable).or_else(of_target),
    }
}

fn content_type(variable: Value<'_>) -> Option<Type<'_>> {
    let local = || Some(variable.as_instruction()?.as_alloca()?.0);
    variable
        .as_variable()
        .filter(|it| !it.is_thread_local())
        .map(|it| it.content_type())
        .or_else(local)
}

/// The variable that `name` stands for in a function. Scopes are gone, so there must be no other that it could be.
fn variable<'m>(function: Function<'m>, name: &str) -> Option<Value<'m>> {
    // The code of a region or a task has only those of its function's variables that the host's side uses.
    if function.name().starts_with(".omp_") || function.name().contains(".omp_outlined") {
        return None;
    }
    let is_plain = |it: &str| it.strip_suffix(".addr").unwrap_or(it) == name;
    let is_local = |it: &str| {
        is_plain(it.trim_end_matches(|it: char| it.is_ascii_digit()))
            || it.strip_prefix(name).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
    };
    let is_global = |it: &str| {
        it.split('.').any(|part| part == name)
            || it.starts_with("_Z") && it.contains(&format!("{}{name}", name.len()))
    };
    let locals =
        function.instructions().filter(|it| it.as_alloca().is_some() && is_local(&it.name()));
    let globals = function.module().variables().into_iter();
    let globals = globals.filter(|it| !it.name().starts_with("__const.") && is_global(&it.name()));
    let all = Vec::from_iter(locals.map(Value::from).chain(globals.map(Value::from)));
    let [only] = all[..] else { return None };
    is_plain(&only.name()).then_some(only)
}

/// Gives the launch longer copies of its arrays.
fn append<'m>(launch: &Launch<'m>, arguments: &[Argument<'m>]) -> Option<()> {
    let (function, add) = (launch.call.function(), Builder::before(*launch.call));
    let (module, counting) = (function.module(), launch.field(Launch::COUNT)?);
    let (word, count) = (module.integer(64), counting.operands()[0].as_int()? as usize);
    let (at, total) = (count - usize::from(is_environment_last()), count + arguments.len());
    let slot = |array, place: usize| add.offset(word, array, &[word.constant(place as i64)]);
    for field in Launch::BASES..=Launch::MAPPERS {
        let [old, to] = launch.field(field)?.matches(Opcode::LLVMStore)?;
        if old.is_null() && field > Launch::MAP_TYPES {
            continue;
        }
        let new = function.add_local(word.array(total as u64));
        add.copy(new, old, 8 * at as u64);
        add.copy(slot(new, at + arguments.len()), slot(old, at), 8 * (count - at) as u64);
        for (place, argument) in (at..).zip(arguments) {
            let value = match (argument, field) {
                (Argument::Like(_), Launch::MAP_TYPES) => word.constant(map::ARGUMENT as i64),
                (Argument::Like(_), Launch::MAPPERS) => word.zero(),
                (&Argument::Like(other), _) => add.load(word, slot(old, other)),
                (&Argument::Number(variable), Launch::BASES | Launch::STARTS) => {
                    let bits = 8 * content_type(variable)?.size() as u32;
                    let load = add.load(module.integer(bits), variable);
                    load.set_alignment(1);
                    add.resize(load, 64)
                }
                (Argument::Number(_), Launch::MAP_TYPES) => {
                    word.constant((map::ARGUMENT | map::LITERAL | map::IMPLICIT) as i64)
                }
                (Argument::Number(_), _) => word.zero(),
            };
            add.store(value, slot(new, place));
        }
        add.store(new, to);
    }
    counting.set_operand(0, module.int(32, total as i64));
    Some(())
}
