//! For `--check-host`: has the host's code tell a checked run of its loads and stores.
//!
//! Each becomes a call of [`HOST_ACCESS`], which is weak, so the program also runs by itself.

use std::collections::HashMap;

use gcnrt_abi::offload::{HOST_ACCESS, host_access};

use crate::ir::Opcode::{LLVMLoad, LLVMMul, LLVMStore};
use crate::ir::{Builder, Function, Instruction, Linkage, Module, Value};

/// A copy of no more than this is of one structure, whose other members may be all that matters.
const STRUCTURE_BYTES: i64 = 64;

/// The starts of the names of library functions that free, or may write, what their first argument points to.
const RELEASE_FIRST: [&str; 10] =
    ["free", "realloc", "munmap", "_ZdlPv", "_ZdaPv", "omp_free", "mem", "str", "fread", "fgets"];
/// Likewise for any of their arguments.
const RELEASE_ANY: [&str; 7] = ["read", "pread", "MPI_", "mpi_", "PMPI_", "__isoc99_", "__isoc23_"];
/// Those of flang's library that take a descriptor, with its place, and write its array.
const WRITE_DESCRIBED: [(&str, usize); 5] = [
    ("_FortranAAssign", 0),
    ("_FortranAAllocatableDeallocate", 0),
    ("_FortranAPointerDeallocate", 0),
    ("_FortranARandomNumber", 0),
    ("_FortranAioInputDescriptor", 1),
];

pub fn run(module: &Module) {
    if !gcnrt_plugin::disabled_passes().iter().any(|name| name == gcnrt_errata::CHECK_HOST) {
        return;
    }
    let functions = Vec::from_iter(module.definitions());
    let mut calls = Calls { module, tell: add_helper(module), places: HashMap::new() };
    for function in functions {
        for instruction in Vec::from_iter(function.instructions()) {
            calls.add(instruction);
        }
    }
}

/// A function that calls the checker's, if that is there.
fn add_helper(module: &Module) -> Function<'_> {
    let signature = module.void().function(&[
        module.pointer(0),
        module.integer(64),
        module.integer(32),
        module.pointer(0),
    ]);
    let (checker, helper) = (
        module.add_function(HOST_ACCESS, signature),
        module.add_function("gcnrt.host_access", signature),
    );
    checker.set_linkage(Linkage::LLVMExternalWeakLinkage);
    Builder::in_new_body(helper).leave_function();
    helper.set_linkage(Linkage::LLVMInternalLinkage);
    let exit = helper.start().split_before();
    let add = Builder::before(helper.entry().terminator());
    add.leave_unless(add.is_nonzero(checker.into()), exit);
    add.call(checker, &helper.parameters());
    helper
}

/// Whether nothing but the function's own loads and stores can reach it, or nothing can change it.
fn is_private(pointer: Value) -> bool {
    let is_accessed = |user: Value| {
        user.loaded_from().is_some()
            || user.matches(LLVMStore).is_some_and(|[value, _]| value != pointer)
    };
    let is_local = pointer.as_instruction().is_some_and(|it| it.as_alloca().is_some());
    is_local
        && pointer
            .users()
            .into_iter()
            .all(|it| is_accessed(it) || it.as_call().is_some_and(|it| it.calls("llvm.lifetime.")))
        || pointer.as_variable().is_some_and(|it| it.is_read_only())
}

struct Calls<'m> {
    module: &'m Module,
    tell: Function<'m>,
    places: HashMap<String, Value<'m>>,
}

impl<'m> Calls<'m> {
    fn add(&mut self, it: Instruction<'m>) {
        let module = self.module;
        let size = |value: Value<'m>| module.int(64, value.ty().size() as i64);
        if let Some([pointer]) = it.matches(LLVMLoad) {
            self.tell(it, pointer, size(it.into()), host_access::READ);
        } else if let Some([value, pointer]) = it.matches(LLVMStore) {
            self.tell(it, pointer, size(value), host_access::WRITE);
        } else if let Some((ty, count)) = it.as_alloca() {
            let is_fixed = count.is_constant() && it.block() == it.function().entry();
            let start = Some(it.function().start())
                .filter(|start| is_fixed && start.earlier().any(|before| before == it));
            let place = start.or(it.next()).expect("a terminator follows");
            let add = Builder::before(place);
            let bytes =
                add.binary(LLVMMul, add.resize(count, 64), module.int(64, ty.size() as i64));
            self.tell(place, it.into(), bytes, host_access::BIRTH);
        } else if let Some(call) =
            it.as_call().filter(|call| call.callee().is_some_and(|it| it.is_declaration()))
        {
            let (arguments, nothing) = (call.arguments(), module.int(64, 0));
            let calls = |names: &[&str]| names.iter().any(|name| call.calls(name));
            let described = WRITE_DESCRIBED
                .iter()
                .find(|it| call.calls(it.0))
                .and_then(|it| arguments.get(it.1));
            if calls(&["llvm.memcpy.", "llvm.memmove.", "llvm.memset."]) {
                let bytes = Builder::before(it).resize(arguments[2], 64);
                if bytes.as_int().is_none_or(|bytes| bytes > STRUCTURE_BYTES) {
                    self.tell(it, arguments[1], bytes, host_access::COPY);
                }
                self.tell(it, arguments[0], bytes, host_access::WRITE);
            } else if let (true, &[data, size, count, _]) = (call.calls("fwrite"), &arguments[..]) {
                let add = Builder::before(it);
                let bytes = add.binary(LLVMMul, add.resize(size, 64), add.resize(count, 64));
                self.tell(it, data, bytes, host_access::READ);
            } else if call.calls("llvm.lifetime.start") {
                self.tell(it, arguments[0], nothing, host_access::RELEASE);
            } else if let Some(&descriptor) = described.filter(|it| it.ty().space() == Some(0)) {
                self.tell(
                    it,
                    Builder::before(it).load(module.pointer(0), descriptor),
                    nothing,
                    host_access::RELEASE,
                );
            } else if call.calls("_FortranAioOutputDescriptor") {
                // Its first element stands for the array.
                let (add, word) = (Builder::before(it), module.integer(64));
                let bytes = add.load(word, add.offset(word, arguments[1], &[module.int(64, 1)]));
                self.tell(it, add.load(module.pointer(0), arguments[1]), bytes, host_access::READ);
            } else {
                let released = if calls(&RELEASE_ANY) {
                    arguments.len()
                } else {
                    calls(&RELEASE_FIRST).into()
                };
                arguments
                    .iter()
                    .take(released)
                    .for_each(|&pointer| self.tell(it, pointer, nothing, host_access::RELEASE));
            }
        }
    }

    fn tell(&mut self, before: Instruction<'m>, pointer: Value<'m>, bytes: Value<'m>, kind: u32) {
        if pointer.ty().space() != Some(0) || is_private(pointer) {
            return;
        }
        let module = self.module;
        let text = before
            .locations()
            .first()
            .map(|at| format!(";{};{};{};0;;", at.file, before.function().name(), at.line));
        let place = *self.places.entry(text.unwrap_or_default()).or_insert_with_key(|text| {
            let variable = module.add_variable("gcnrt.place", module.c_string(text.as_bytes()), 0);
            variable.set_read_only();
            variable.into()
        });
        Builder::before(before)
            .call(self.tell, &[pointer, bytes, module.int(32, kind.into()), place]);
    }
}
