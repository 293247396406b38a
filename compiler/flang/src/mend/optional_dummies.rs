//! Lets a directive name an optional dummy argument that is absent.
//!
//! flang maps a copy of such an argument's descriptor, or its value, so that it always seems present. So a
//! region gets one more argument, which says whether it is. And the host reads nothing from one that is absent.

use crate::mlir::{Builder, Module, Op, Recipe, Value};
use crate::omp::bounds::{LOWER, UPPER};
use crate::omp::{self, map, target};

const FLAG: &str = "!fir.ref<i32>";

/// The symbols of the optional arguments. The regions that `do concurrent` becomes do not say which they are.
const OPTIONAL: &str = "gcnrt.optional";

pub fn list(module: &Module) {
    let declarations = module.find(&["hlfir.declare"]).into_iter().filter(|&it| is_optional(it));
    let names = Vec::from_iter(declarations.filter_map(|it| it.attribute("uniq_name")));
    module.top().set_attribute(OPTIONAL, &format!("{names:?}"));
}

pub fn tell_regions(module: &Module) {
    let names = module.top().list(OPTIONAL);
    let is_listed =
        |op: &Op| op.attribute("uniq_name").is_some_and(|it| names.contains(&format!("{it:?}")));
    for construct in module.find(&["omp.target"]) {
        for (_, inside) in omp::target_arguments(construct, target::MAPS) {
            let Some(declaration) = inside.users().into_iter().find(is_listed) else {
                continue;
            };
            let add = Builder::before(construct);
            let flag = add.on_stack("i32");
            if !module.is_device() {
                let answer =
                    is_present(add, outer_declaration(construct, declaration).results()[1]);
                add.plain("fir.store", &[add.value("fir.convert", "i32", &[answer], &[]), flag]);
            }
            let flag = omp::add_map(construct, map_by_copy(construct, flag));

            let add = Builder::before(construct.body().ops()[0]);
            let answer = add.value("fir.load", "i32", &[flag], &[]);
            let answer = add.value("fir.convert", "i1", &[answer], &[]);
            // `do concurrent` loads an assumed-shape array's descriptor, where `target` has it as it is.
            if inside.ty().starts_with("!fir.ref<!fir.box<!fir.array<") {
                let loads = declaration.results().into_iter().flat_map(Value::users);
                for load in loads.filter(|it| it.is(&["fir.load"])) {
                    absent_unless(Builder::after(load), answer, load.result());
                }
            } else {
                absent_unless(add, answer, inside);
            }
        }
    }
}

fn absent_unless<'m>(add: Builder<'m>, is_present: Value<'m>, variable: Value<'m>) {
    let absent = add.value("fir.absent", &variable.ty(), &[], &[]);
    let either = select(add, is_present, absent, absent);
    variable.replace_with(either);
    either.source().expect("it is new").set_operands(&[is_present, variable, absent]);
}

pub fn spare_host(module: &Module) {
    let outside = |it: &Op| !it.ancestors().any(|outer| outer.is(&["omp.target"]));
    let declarations = module.find(&["hlfir.declare"]).into_iter().filter(|&it| is_optional(it));
    for variable in declarations.filter(outside).flat_map(Op::results) {
        for user in variable.users() {
            let add = Builder::before(user);
            if user.is(&["omp.map.info"]) && omp::is_by_copy(user) {
                let stand_in = add.on_stack(&omp::mapped_type(user));
                user.set_group(
                    map::VARIABLE,
                    &[select(add, is_present(add, variable), variable, stand_in)],
                );
            } else if user.is(&["omp.map.info"]) {
                map_nothing_if_absent(user, variable);
            } else if user.is(&["fir.store"]) && variable.ty().starts_with("!fir.box<!fir.array<") {
                // `do concurrent` copies the descriptor without a test.
                let either =
                    select(add, is_present(add, variable), variable, empty(add, &variable.ty()));
                user.set_operands(&[either, user.operands()[1]]);
            }
        }
    }
}

fn is_optional(op: Op) -> bool {
    op.is(&["hlfir.declare"])
        && op.attribute("fortran_attrs").is_some_and(|it| it.contains("optional"))
}

fn outer_declaration<'m>(construct: Op<'m>, inner: Op<'m>) -> Op<'m> {
    let procedure = construct.ancestors().find(|it| it.is(&["func.func"]));
    let declarations = procedure.expect("a region is in one").find(&["hlfir.declare"]);
    let is_same = |it: &Op| it.attribute("uniq_name") == inner.attribute("uniq_name");
    declarations.into_iter().find(is_same).expect("the inner one, if no other")
}

fn is_present<'m>(add: Builder<'m>, variable: Value<'m>) -> Value<'m> {
    add.value("fir.is_present", "i1", &[variable], &[])
}

fn select<'m>(add: Builder<'m>, condition: Value<'m>, yes: Value<'m>, no: Value<'m>) -> Value<'m> {
    add.value("arith.select", &yes.ty(), &[condition, yes, no], &[])
}

/// A scalar becomes an array of one element, or of none.
fn map_nothing_if_absent<'m>(item: Op<'m>, variable: Value<'m>) {
    let groups = item.groups();
    if !groups[map::MEMBERS].is_empty() || variable.ty().starts_with("!fir.ref<!fir.box<") {
        return;
    }
    let add = Builder::before(item);
    let (zero, one) = (add.index(0), add.index(1));
    let mut bounds = groups[map::BOUNDS].clone();
    let outermost = bounds.pop().and_then(Value::source).map(Op::groups);
    let mut parts =
        outermost.unwrap_or_else(|| [zero, zero, one, one, one].map(|it| vec![it]).into());
    let none = add.value("arith.subi", "index", &[parts[LOWER][0], one], &[]);
    parts[UPPER] = vec![select(add, is_present(add, variable), parts[UPPER][0], none)];
    let groups = &Vec::from_iter(parts.iter().map(Vec::as_slice));
    let recipe = Recipe { groups, results: &["!omp.map_bounds_ty"], ..Recipe::default() };
    bounds.push(add.add("omp.map.bounds", recipe).result());
    item.set_group(map::BOUNDS, &bounds);
}

/// A descriptor of type `ty` with no elements.
fn empty<'m>(add: Builder<'m>, ty: &str) -> Value<'m> {
    let null = add.value("fir.zero_bits", &ty.replacen("!fir.box", "!fir.ref", 1), &[], &[]);
    let extents = vec![add.index(0); omp::extents(ty).len()];
    let shape = add.value("fir.shape", &format!("!fir.shape<{}>", extents.len()), &extents, &[]);
    let length = if ty.ends_with(",?>>>") { &extents[..1] } else { &[] };
    let groups = &[&[null][..], &[shape], &[], length, &[]];
    add.add("fir.embox", Recipe { groups, results: &[ty], ..Recipe::default() }).result()
}

fn map_by_copy<'m>(next: Op<'m>, flag: Value<'m>) -> Value<'m> {
    let attributes = &[
        (map::TYPE, "i32"),
        ("map_type", "#omp<clause_map_flags implicit>"),
        ("map_capture_type", "#omp<variable_capture_kind(ByCopy)>"),
    ];
    let groups = &[&[flag][..], &[], &[], &[]];
    let recipe = Recipe { groups, attributes, results: &[FLAG], ..Recipe::default() };
    Builder::before(next).add("omp.map.info", recipe).result()
}
