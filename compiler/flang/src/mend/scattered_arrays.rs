//! Stops a program that maps an assumed-shape array or a pointer whose elements are not contiguous.
//!
//! flang copies as many bytes as the elements have, from the first one on, and the device then steps through
//! them with the host's strides. That is right only where nothing is copied: if the array is a part of
//! one that is present, or the memory is shared.

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::bounds::EXTENT;
use crate::omp::{self, map};

const CHECK: &str = "gcnrt.check_contiguous";

/// What the check calls. A declaration that flang has made already is the same.
const CALLEES: [(&str, &str); 4] = [
    ("_FortranAIsContiguous", "(!llvm.ptr) -> i1"),
    ("_FortranAStopStatementText", "(!llvm.ptr, i64, i1, i1)"),
    ("omp_get_default_device", "() -> i32"),
    ("omp_target_is_present", "(!llvm.ptr, i32) -> i32"),
];

/// An absent or empty array's descriptor may hold anything. A negative device is the default one.
const BODY: &str = r#"(%descriptor: !llvm.ptr, %extent: i64, %offloads: i1, %named: i64, %text: !llvm.ptr, %length: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %has_elements = llvm.icmp "sgt" %extent, %zero : i64
  %applies = llvm.and %has_elements, %offloads : i1
  llvm.cond_br %applies, ^allocated, ^done
^allocated:
  %first = llvm.load %descriptor : !llvm.ptr -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %is_null = llvm.icmp "eq" %first, %null : !llvm.ptr
  llvm.cond_br %is_null, ^done, ^contiguous
^contiguous:
  %is_contiguous = llvm.call @_FortranAIsContiguous(%descriptor) : (!llvm.ptr) -> i1
  llvm.cond_br %is_contiguous, ^done, ^present
^present:
  %default = llvm.call @omp_get_default_device() : () -> i32
  %is_default = llvm.icmp "slt" %named, %zero : i64
  %narrow = llvm.trunc %named : i64 to i32
  %device = llvm.select %is_default, %default, %narrow : i1, i32
  %answer = llvm.call @omp_target_is_present(%first, %device) : (!llvm.ptr, i32) -> i32
  %is_present = llvm.trunc %answer : i32 to i1
  llvm.cond_br %is_present, ^done, ^stop
^stop:
  llvm.call @_FortranAStopStatementText(%text, %length, %applies, %is_null) : (!llvm.ptr, i64, i1, i1) -> ()
  llvm.unreachable
^done:
  llvm.return
}"#;

const MARK: &str = "gcnrt.may_have_gaps";

/// Runs while the types still tell an allocatable, which has no gaps, from the rest.
pub fn mark(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        let ty = item.attribute(map::TYPE).unwrap_or_default();
        if ["!fir.box<!fir.array<", "!fir.box<!fir.ptr<!fir.array<"]
            .iter()
            .any(|it| ty.starts_with(it))
        {
            item.set_attribute(MARK, "unit");
        }
    }
}

pub fn run(module: &Module) {
    if omp::requires_shared_memory(module) {
        return;
    }
    let mut count = 0;
    for (name, device, condition) in omp::ENTERING {
        for directive in module.find(&[name]) {
            let groups = directive.groups();
            let items = directive.operands().into_iter().filter_map(Value::source);
            for item in items.filter(|item| item.has(MARK)) {
                let data = omp::maps(item).into_iter().flat_map(omp::dimensions).next();
                let Some(&[extent]) = data.map(|it| it.groups().swap_remove(EXTENT)).as_deref()
                else {
                    continue;
                };
                // A `target`'s own location is in the region's function.
                let add = Builder::before(directive).like(item);
                let text = message(directive, item);
                count += 1;
                let arguments = [
                    item.groups()[map::VARIABLE][0],
                    extent,
                    groups[condition].first().copied().unwrap_or_else(|| add.constant("i1", 1)),
                    groups[device]
                        .first()
                        .map_or_else(|| add.constant("i64", -1), |&it| add.widen(it)),
                    add.string(&format!("gcnrt.gaps.{count}"), &text, 0),
                    add.constant("i64", text.len() as i64),
                ];
                define_check(module);
                add.call(CHECK, &arguments);
            }
        }
    }
}

fn define_check(module: &Module) {
    let declarations = CALLEES.map(|(name, signature)| format!("llvm.func @{name}{signature}"));
    for ((name, _), declaration) in CALLEES.iter().zip(&declarations) {
        module.define(name, declaration);
    }
    module.define_among(CHECK, &format!("llvm.func internal @\"{CHECK}\"{BODY}"), &declarations);
}

fn message(directive: Op, item: Op) -> String {
    let place = directive.place().map(|place| format!("{place}: ")).unwrap_or_default();
    let name = item.attribute("name").unwrap_or_default();
    // The maps that flang makes for `do concurrent` have its symbols for names.
    let name = name.rsplit('E').next().unwrap_or_default();
    format!(
        "{place}flang cannot map `{name}`, whose elements are not contiguous\n\
         help: declare the dummy argument `contiguous`, or map the whole array first"
    )
}
