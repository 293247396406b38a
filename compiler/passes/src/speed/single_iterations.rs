//! Removes the loop over a chunk where every chunk is one iteration, as in a plain `for` on a device.

use crate::ir::{Module, Opcode, Value};
use crate::shape::{Chunks, StaticLoop, flow};

pub fn run(module: &Module) {
    for each in StaticLoop::all(module).filter(|each| each.chunk.and_then(Value::as_int) == Some(1))
    {
        flatten(module, each);
    }
}

fn flatten<'m>(module: &'m Module, each: StaticLoop<'m>) -> Option<()> {
    let chunks = Chunks::of(each).filter(|chunks| !chunks.has_single_iterations())?;
    let [top] = chunks.body().successors()[..] else { return None };
    let (condition, _, done) = top.terminator().as_choice()?;
    let [_, bound] = condition.matches(Opcode::LLVMICmp)?;
    // For an unsigned counter, the test is `i < upper + 1`.
    let bound = bound.matches(Opcode::LLVMAdd).map_or(bound, |[upper, _]| upper);
    (bound.loaded_from()?.without_casts() == each.upper).then_some(())?;
    let [bottom] =
        Vec::from_iter(top.predecessors().into_iter().filter(|&it| it != chunks.body()))[..]
    else {
        return None;
    };
    (flow::blocks_from(top).contains(&bottom) && done.phis().next().is_none()).then_some(())?;
    top.terminator().set_operand(0, module.int(1, 1));
    bottom.redirect(top, done);
    Some(())
}
