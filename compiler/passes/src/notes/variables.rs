//! Numbers the program's variables, and marks each access with the one that it must be to.

use std::collections::HashMap;

use super::allocations::SHARED;
use super::pointers::{Pointers, Source};
use super::{VARIABLE, lds, record};
use crate::ir::{Declaration, Dimension, Instruction, Linkage, Module, Opcode, Type, Value, space};

/// How the names of the runtime's and the compilers' own globals start. Rust's are among them.
const NOT_THE_PROGRAMS: [&str; 9] = [
    "_R",
    "gcnrt.",
    "__gcnrt",
    "__omp_rtl",
    "__llvm",
    "llvm.",
    "__openmp_nvptx",
    "_gomp_critical",
    ".gomp_critical",
];

struct Table<'m> {
    module: &'m Module,
    declarations: HashMap<Value<'m>, Declaration>,
    /// The number of each value that has been asked about, if it is a variable.
    numbers: HashMap<Value<'m>, Option<usize>>,
}

pub fn run(module: &Module) {
    let mut table = Table { module, declarations: module.declarations(), numbers: HashMap::new() };
    let mut pointers = Pointers::default();
    // The checker names a global by its address too.
    module.variables().into_iter().for_each(|global| _ = table.number(global.into()));
    for call in module.calls_of("__kmpc_alloc_shared") {
        table.number(call.into()).inspect(|number| call.set_note(VARIABLE, &number.to_string()));
    }
    for access in module.definitions().flat_map(|function| function.instructions()) {
        let Some(Source { base, is_indexed, is_passed }) =
            address(access).and_then(|it| pointers.source(it))
        else {
            continue;
        };
        let Some(number) = table.number(base).filter(|_| base.as_call().is_none()) else {
            continue;
        };
        access.set_note(
            VARIABLE,
            &format!("{number} {}", if is_indexed { "indexed" } else { "whole" }),
        );
        if let Some(local) = base.as_instruction().filter(|it| it.as_alloca().is_some()) {
            if is_passed {
                local.set_note(VARIABLE, &format!("{number} lent"));
            } else if !local.has_note(VARIABLE) {
                local.set_note(VARIABLE, &number.to_string());
            }
        }
    }
}

fn address(access: Instruction) -> Option<Value> {
    match access.opcode()? {
        Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => {
            Some(access.operands()[0])
        }
        Opcode::LLVMStore => Some(access.operands()[1]),
        _ => None,
    }
}

impl<'m> Table<'m> {
    fn number(&mut self, value: Value<'m>) -> Option<usize> {
        let next = self.numbers.len();
        if !self.numbers.contains_key(&value) {
            self.numbers.insert(value, self.enter(value, next).map(|()| next));
        }
        self.numbers[&value]
    }

    /// Records `value` under `number`, if it is a variable of a known size.
    fn enter(&self, value: Value<'m>, number: usize) -> Option<()> {
        let (declared, symbol) = (self.declarations.get(&value), value.name());
        let (mut address, mut name) = ("0".to_owned(), "");
        let (home, ty) = if let Some(global) = value.as_variable() {
            let is_foreign = NOT_THE_PROGRAMS.iter().any(|it| symbol.starts_with(it))
                || symbol.starts_with("_ZN") && symbol.contains("17h")
                || symbol.starts_with("__omp_offloading_") && symbol.ends_with("_environment");
            let has_symbol = global.linkage() != Linkage::LLVMPrivateLinkage
                && !symbol.is_empty()
                && symbol.bytes().all(|it| it.is_ascii_graphic() && !b"\"\\".contains(&it));
            name = &symbol;
            match value.ty().space()? {
                _ if is_foreign || global.is_declaration() => return None,
                space::LDS => ("lds", global.content_type()),
                _ if has_symbol && global.linkage() != Linkage::LLVMAvailableExternallyLinkage => {
                    address = format!("\"{symbol}\"");
                    ("global", global.content_type())
                }
                _ => return None,
            }
        } else if let Some((ty, count)) = value.as_instruction()?.as_alloca() {
            let ty = match count.as_int()? {
                // rustc's are all arrays of bytes.
                1 if declared.is_none()
                    && ty.elements().is_some_and(|it| it.0.bits() == Some(8)) =>
                {
                    return None;
                }
                1 => ty,
                count => ty.array(count.try_into().ok()?),
            };
            // Without optimisation, most accesses are to scalars.
            ("stack", Some(ty).filter(|ty| ty.elements().is_some() || ty.size() > 8)?)
        } else {
            let size = value
                .as_call()
                .filter(|it| declared.is_some() && it.calls("__kmpc_alloc_shared"))?
                .arguments();
            ("block", self.module.integer(8).array(size.first()?.as_int()?.try_into().ok()?))
        };
        let bytes = Some(ty.size()).filter(|&bytes| bytes > 0)?;
        let carried = name.strip_prefix(SHARED).and_then(|it| it.rsplit_once("_shared"));
        let shape = carried
            .map_or_else(|| shape(declared.unwrap_or(&guess(name, ty)), false), |it| it.0.into());
        record(self.module, &address, &format!("variable {number} {home} {bytes} {shape}"));
        if home == "lds" {
            lds::watch(value, number);
        }
        Some(())
    }
}

/// What a variable's symbol and type say of it.
fn guess(symbol: &str, mut ty: Type) -> Declaration {
    let mut dimensions = Vec::new();
    // flang's symbols end in `E` and the name, and its types lack the lower bounds.
    let fortran = symbol.strip_prefix("_Q").and_then(|it| it.rsplit_once('E'));
    while let Some((element, count)) = ty.elements().filter(|_| fortran.is_none()) {
        dimensions.push(Dimension { first: 0, count });
        ty = element;
    }
    // The optimiser gives this name to what it moves to LDS.
    let name = if symbol.starts_with("_shared") { "" } else { fortran.map_or(symbol, |it| it.1) };
    Declaration {
        name: name.into(),
        element_bytes: ty.size(),
        dimensions,
        is_pointer: false,
        is_fortran: fortran.is_some(),
    }
}

/// The last words of a record: how the source writes the variable's elements, or with `pointee` those that it points to.
pub fn shape(of: &Declaration, pointee: bool) -> String {
    let mut dimensions =
        Vec::from_iter(of.dimensions.iter().map(|it| format!("{}:{}", it.first, it.count)));
    if pointee {
        dimensions.push("0:0".into());
    }
    let element_bytes = if of.is_pointer && !pointee { 8 } else { of.element_bytes };
    let language = if of.is_fortran { "fortran" } else { "c" };
    format!("{language} {element_bytes} [{}] {}", dimensions.join(","), of.name)
}
