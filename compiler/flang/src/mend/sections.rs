//! Makes `sections` into a worksharing loop, with an iteration for each section.

use crate::mlir::{Builder, Module, Op, Recipe};
use crate::omp::{self, Reduction};

pub fn run(module: &Module) {
    for construct in omp::on_device(module, &["omp.sections"]) {
        let (group, groups) = (Reduction::group(construct), construct.groups());
        // flang refuses the clauses that have the other groups.
        if groups[..group].iter().all(Vec::is_empty) {
            make_loop(construct);
        }
    }
}

fn make_loop(construct: Op) {
    let sections =
        Vec::from_iter(construct.children().into_iter().filter(|op| op.is(&["omp.section"])));
    let (top, variables) = (Builder::before(construct), construct.operands());
    let bounds = [0, sections.len() as i64, 1].map(|value| top.constant("i32", value));
    let groups = &[&[][..], &[], &[], &[], &[], &variables, &[]];
    let each = top.add("omp.wsloop", Recipe { groups, regions: 1, ..Recipe::default() });
    Reduction::describe(each, &Reduction::all(construct));
    if construct.has("nowait") {
        each.set_attribute("nowait", "unit");
    }

    let wrapper = each.regions()[0].add_block();
    let copies = Vec::from_iter(variables.iter().map(|it| wrapper.add_argument(&it.ty())));
    let recipe = Recipe { operands: &bounds, regions: 1, ..Recipe::default() };
    let nest = Builder::at_end(wrapper, construct).add("omp.loop_nest", recipe);
    let mut test = nest.regions()[0].add_block();
    let iteration = test.add_argument("i32");
    for (number, section) in (0..).zip(sections) {
        let (chosen, builder) = (test.add_after(), Builder::at_end(test, section));
        let operands = [iteration, builder.constant("i32", number)];
        test = chosen.add_after();
        builder.branch(
            builder.value("llvm.icmp", "i1", &operands, &[("predicate", "0")]),
            chosen,
            test,
        );
        Builder::at_end(chosen, section).jump(test, &[]);
        section.regions()[0].splice_before(chosen.ops()[0], &copies);
    }
    Builder::at_end(test, construct).plain("omp.yield", &[]);
    construct.erase();
}
