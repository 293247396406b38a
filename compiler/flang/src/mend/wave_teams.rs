//! Finds the kernels that the pass `wave-teams` is for, and marks them with a call on both sides.

use gcnrt_errata::{SMALL_LOOP, WAVE_TEAMS_MARK};

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::target;

/// Marks a `target` from one stage to the next.
const CHOSEN: &str = "gcnrt_wave_teams";

/// The operations, or their dialects, that take a few instructions and no array.
const LIGHT: [&str; 14] = [
    "arith.",
    "math.",
    "complex.",
    "hlfir.assign",
    "hlfir.declare",
    "hlfir.designate",
    "hlfir.no_reassoc",
    "fir.box_dims",
    "fir.convert",
    "fir.if",
    "fir.load",
    "fir.result",
    "fir.shape",
    "omp.yield",
];

pub fn choose(module: &Module) {
    for construct in module.find(&["omp.target"]) {
        if construct.groups()[target::THREAD_LIMIT].is_empty()
            && has_small_inner_loops(construct).is_some()
        {
            construct.set_attribute(CHOSEN, "unit");
        }
    }
}

pub fn mark(module: &Module) {
    for construct in module.find(&["omp.target"]).into_iter().filter(|it| it.has(CHOSEN)) {
        Builder::before(construct.body().ops()[0]).call(WAVE_TEAMS_MARK, &[]);
    }
}

fn has_small_inner_loops(construct: Op) -> Option<()> {
    let teams = only(construct, "omp.teams").filter(|it| it.operands().is_empty())?;
    let distribute =
        only(teams, "omp.distribute").filter(|it| is_plain(*it, &["dist_schedule_static"]))?;
    let (regions, rest): (Vec<_>, Vec<_>) = only(distribute, "omp.loop_nest")?
        .children()
        .into_iter()
        .partition(|op| op.is(&["omp.parallel"]));
    let is_small = |&region: &Op| is_small_loop(region).is_some();
    (!regions.is_empty() && regions.iter().all(is_small) && rest.into_iter().all(is_light))
        .then_some(())
}

fn is_small_loop(region: Op) -> Option<()> {
    let has_no_clause = is_plain(region, &[]) && region.groups()[..4].iter().all(Vec::is_empty);
    let each = only(region, "omp.wsloop")
        .filter(|it| has_no_clause && is_plain(*it, &["schedule_kind", "ordered"]))?;
    let nest = only(each, "omp.loop_nest")?;
    let [first, last, step] = nest.operands()[..] else { return None };
    let count = (constant(last)? - constant(first)?).checked_div(constant(step)?)? + 1;
    (count <= SMALL_LOOP && nest.children().into_iter().all(is_light)).then_some(())
}

/// The one construct directly in `outer`, if it is a `name`.
fn only<'m>(outer: Op<'m>, name: &str) -> Option<Op<'m>> {
    let is_construct = |op: &Op| op.name().starts_with("omp.") && !op.is(&["omp.terminator"]);
    let [inner] = Vec::from_iter(outer.children().into_iter().filter(is_construct))[..] else {
        return None;
    };
    Some(inner).filter(|it| it.is(&[name]))
}

/// Whether it has none of `clauses`, and only scalars for its private copies.
fn is_plain(construct: Op, clauses: &[&str]) -> bool {
    let is_scalar = |copy: &Value| {
        !["!fir.array", "!fir.type", "!fir.char"].iter().any(|it| copy.ty().contains(it))
    };
    !clauses.iter().any(|it| construct.has(it))
        && construct.body().arguments().iter().all(is_scalar)
}

fn is_light(op: Op) -> bool {
    LIGHT.iter().any(|it| op.name().starts_with(it)) && op.children().into_iter().all(is_light)
}

fn constant(value: Value) -> Option<i64> {
    let text = value.source().filter(|it| it.is(&["arith.constant"]))?.attribute("value")?;
    text.split(' ').next()?.parse::<i32>().ok().map(i64::from)
}
