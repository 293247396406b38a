//! Makes `target update` of a section of several dimensions into one for each contiguous run.
//!
//! flang copies as many bytes as the section has, in one piece. Which dimensions are whole may only be
//! known at run time, so each but the first gets a loop, which takes one step if it can:
//!
//! ```text
//! step = if the dimensions before j are whole { all of j } else { 1 }
//! for j in lower..=upper by step:
//!     update a(i_lower:i_upper, j:j + step - 1)
//! ```

use crate::mlir::{Builder, Module, Op, Recipe, Value};
use crate::omp::bounds::{EXTENT, LOWER, UPPER};
use crate::omp::{self, map};

/// The group of `omp.target_update`'s operands that holds its maps.
const MAPS: usize = omp::UPDATED_MAPS;

/// Predicates of `arith.cmpi`.
const EQUAL: &str = "0";
const GREATER: &str = "4";

pub fn run(module: &Module) {
    for update in module.find(&["omp.target_update"]) {
        let items = omp::maps(update);
        if items.iter().all(|&item| section_of(item).is_none()) {
            continue;
        }
        // A derived type's map lists those of its components. They can do without it.
        let mut rest = Vec::new();
        for &item in &items {
            item.set_group(map::MEMBERS, &[]);
            item.clear_attribute("members_index");
            match section_of(item) {
                Some(dimensions) => update_by_runs(update, item, &dimensions),
                None if item.attribute("partial_map").is_some_and(|it| it == "true") => {}
                None => rest.push(item.result()),
            }
        }
        if rest.is_empty() {
            update.erase()
        } else {
            update.set_group(MAPS, &rest)
        }
        items.into_iter().filter(|item| item.result().users().is_empty()).for_each(Op::erase);
    }
}

/// The dimensions of a map that has subscripts for several.
fn section_of(item: Op<'_>) -> Option<Vec<Op<'_>>> {
    item.attribute("name").filter(|name| name.ends_with(')'))?;
    Some(omp::dimensions(item)).filter(|all| all.len() > 1)
}

fn update_by_runs<'m>(update: Op<'m>, item: Op<'m>, dimensions: &[Op<'m>]) {
    let top = Builder::before(update);
    let (one, mut inner) = (top.index(1), top);
    let (mut runs, mut is_contiguous) =
        (vec![dimensions[0].result()], is_whole(top, dimensions[0]));
    // libomptarget fails on a copy of no bytes.
    let has_elements = compare(top, GREATER, length(top, dimensions[0]), top.index(0));
    let loops = dimensions[1..].iter().map(|&dimension| {
        let [lower, upper] = [LOWER, UPPER].map(|it| operand(top, dimension, it));
        let upper = select(top, has_elements, upper, arithmetic(top, "subi", lower, one));
        let step =
            select(top, is_contiguous, arithmetic(top, "maxsi", length(top, dimension), one), one);
        is_contiguous = arithmetic(top, "andi", is_contiguous, is_whole(top, dimension));
        (dimension, [lower, upper, step])
    });
    for (dimension, [lower, upper, step]) in Vec::from_iter(loops).into_iter().rev() {
        let groups = &[&[lower][..], &[upper], &[step], &[], &[]];
        let each = inner.add("fir.do_loop", Recipe { groups, regions: 1, ..Recipe::default() });
        let body = each.regions()[0].add_block();
        let first = body.add_argument("index");
        inner = Builder::before(Builder::at_end(body, update).plain("fir.result", &[]));
        let last = arithmetic(inner, "subi", arithmetic(inner, "addi", first, step), one);
        let run = inner.duplicate(dimension);
        run.set_group(LOWER, &[first]);
        run.set_group(UPPER, &[last]);
        runs.insert(1, run.result());
    }
    let part = inner.duplicate(item);
    part.set_group(map::BOUNDS, &runs);
    inner.duplicate(update).set_group(MAPS, &[part.result()]);
}

fn is_whole<'m>(builder: Builder<'m>, dimension: Op<'m>) -> Value<'m> {
    let whole = operand(builder, dimension, EXTENT);
    compare(builder, EQUAL, length(builder, dimension), whole)
}

fn length<'m>(builder: Builder<'m>, dimension: Op<'m>) -> Value<'m> {
    let [lower, upper] = [LOWER, UPPER].map(|it| operand(builder, dimension, it));
    arithmetic(builder, "addi", arithmetic(builder, "subi", upper, lower), builder.index(1))
}

fn operand<'m>(builder: Builder<'m>, dimension: Op<'m>, which: usize) -> Value<'m> {
    builder.value("fir.convert", "index", &[dimension.operands()[which]], &[])
}

fn arithmetic<'m>(
    builder: Builder<'m>,
    name: &str,
    left: Value<'m>,
    right: Value<'m>,
) -> Value<'m> {
    builder.value(&format!("arith.{name}"), &left.ty(), &[left, right], &[])
}

fn compare<'m>(builder: Builder<'m>, how: &str, left: Value<'m>, right: Value<'m>) -> Value<'m> {
    builder.value("arith.cmpi", "i1", &[left, right], &[("predicate", how)])
}

fn select<'m>(
    builder: Builder<'m>,
    condition: Value<'m>,
    yes: Value<'m>,
    no: Value<'m>,
) -> Value<'m> {
    builder.value("arith.select", "index", &[condition, yes, no], &[])
}
