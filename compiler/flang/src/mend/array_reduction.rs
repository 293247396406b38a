//! Writes out each reduction that works on addresses: that of an array, an allocatable or a pointer.
//!
//! The variable leaves its clause. The construct starts with the reduction's own code to make two
//! private copies, and ends with a call of the runtime, and the code to free them. The second copy is
//! where a lane puts another lane's values.

use crate::mlir::{Builder, Module, Op, POINTER, Value};
use crate::omp::{self, Reduction};

/// The regions of `omp.declare_reduction`.
const ALLOCATE: usize = 0;
const INITIALISE: usize = 1;
const COMBINE: usize = 2;
const CLEAN_UP: usize = 4;

const CONSTRUCTS: [&str; 3] = ["omp.teams", "omp.parallel", "omp.wsloop"];

pub fn run(module: &Module) {
    // The variables that all teams reduce into.
    let mut league_wide = Vec::new();
    for construct in omp::on_device(module, &CONSTRUCTS) {
        let (group, mut reductions) = (Reduction::group(construct), Reduction::all(construct));
        for index in (0..reductions.len()).rev() {
            if !reductions[index].is_by_address {
                continue;
            }
            let (mut variables, body) = (construct.groups()[group].clone(), construct.body());
            let position = body.arguments().len() - variables.len() + index;
            let (original, symbol) = (variables.remove(index), reductions.remove(index).symbol);
            if construct.is(&["omp.teams"]) {
                league_wide.push(original);
            }
            // If only an inner construct reduces into a copy, that may as well have the original.
            let is_passed_on = |user: &Op| {
                let mut theirs = user.is(&CONSTRUCTS).then(|| {
                    user.groups()[Reduction::group(*user)]
                        .clone()
                        .into_iter()
                        .zip(Reduction::all(*user))
                });
                let copy = body.arguments()[position];
                theirs
                    .iter_mut()
                    .flatten()
                    .any(|(variable, it)| variable == copy && it.symbol == symbol)
            };
            let users = body.arguments()[position].users();
            let copy = match construct.is(&["omp.teams"]) && users.iter().all(is_passed_on) {
                true => original,
                false => write_out(construct, &symbol, original, league_wide.contains(&original)),
            };
            body.remove_argument(position, copy);
            construct.set_group(group, &variables);
            Reduction::describe(construct, &reductions);
        }
    }
}

/// Returns the copy that the construct is to use.
fn write_out<'m>(
    construct: Op<'m>,
    symbol: &str,
    original: Value<'m>,
    is_league_wide: bool,
) -> Value<'m> {
    let declaration = omp::declaration(construct.module, symbol);
    let name = &declaration.attribute("sym_name").expect("it was found by that");
    let (start, ends) = match construct.is(&["omp.wsloop"]) {
        true => (omp::whole_loop(construct), Vec::from_iter(omp::whole_loop(construct).next())),
        false => (construct.body().ops()[0], construct.regions()[0].ends()),
    };
    let run = |region, next, arguments: &[Value<'m>]| {
        omp::instantiate(declaration, region, next, arguments)
    };
    let make_copy = || {
        let room = run(ALLOCATE, start, &[original]);
        run(INITIALISE, start, &[&[original], &room[..]].concat())[0]
    };
    // Only plain numbers can go from lane to lane.
    let ty = name.split_once("_byref_box_").map(|(_, ty)| ty).filter(|ty| !ty.contains("rec_"));
    let (copy, spare) = (make_copy(), ty.map(|_| make_copy()));
    for end in ends {
        let builder = Builder::before(end);
        let combine = builder.address_of(&combiner(declaration, name), 0);
        let scope = builder.constant("i32", is_league_wide.into());
        let arguments = [original, copy, spare.unwrap_or_else(|| builder.null()), combine, scope];
        builder.call("__gcnrt_reduce_array", &arguments);
        spare.into_iter().chain([copy]).for_each(|copy| _ = run(CLEAN_UP, end, &[copy]));
    }
    copy
}

/// The name of a function that adds its second argument to its first.
fn combiner(declaration: Op, reduction: &str) -> String {
    let (module, name) = (declaration.module, format!("gcnrt.{reduction}"));
    if module.symbol(&name).is_none() {
        let text = format!(
            "llvm.func internal @\"{name}\"(%a: {POINTER}, %b: {POINTER}) {{ llvm.return }}"
        );
        let body = module.define(&name, &text).body();
        omp::instantiate(declaration, COMBINE, body.ops()[0], &body.arguments());
    }
    name
}
