//! How clang's loops go from one chunk to the next.
//!
//! There are three such loops: for `distribute`, for `for`, and for `for` with chunks of one inside
//! `distribute`. All test a bound at the top, and add the stride to each bound in one block at the bottom.

use super::StaticLoop;
use crate::ir::{Block, Instruction, Opcode, Value};

/// `variable += stride`
pub struct Advance<'m> {
    pub variable: Value<'m>,
    pub old: Instruction<'m>,
    pub sum: Instruction<'m>,
    pub store: Instruction<'m>,
}

/// The control of a loop whose chunks go round.
pub struct Chunks<'m> {
    /// In order. The first is that of the chunk's first iteration.
    pub advances: Vec<Advance<'m>>,
    /// The branch that stays in the loop if its condition holds.
    pub test: Instruction<'m>,
}

impl<'m> Advance<'m> {
    fn using(stride: Instruction<'m>) -> Option<Self> {
        let [sum] = stride.users()[..] else { return None };
        let [old, _] = sum.matches(Opcode::LLVMAdd)?;
        let [store] = sum.users()[..] else { return None };
        let [_, variable] = store.matches(Opcode::LLVMStore)?;
        (old.loaded_from()? == variable).then_some(Self {
            variable: variable.without_casts(),
            old: old.as_instruction()?,
            sum: sum.as_instruction()?,
            store: store.as_instruction()?,
        })
    }
}

impl<'m> Chunks<'m> {
    pub fn of(each: StaticLoop<'m>) -> Option<Self> {
        each.chunk?;
        let reads = Vec::from_iter(
            each.stride.users_through_casts().into_iter().filter(|it| it.loaded_from().is_some()),
        );
        let bottom = reads.first()?.block();
        let in_order =
            Vec::from_iter(bottom.instructions().into_iter().filter(|it| reads.contains(it)));
        let advances = in_order.into_iter().map(Advance::using).collect::<Option<Vec<_>>>()?;
        if advances.len() != reads.len() || advances[0].variable == each.upper {
            return None;
        }
        // On the way to the test there are only jumps, and the two arms of `min`.
        let mut block = bottom;
        for _ in 0..4 {
            block = match block.successors()[..] {
                [next] => next,
                [yes, no] if yes.successors().len() == 1 && yes.successors() == no.successors() => {
                    yes.successors()[0]
                }
                [_, exit] if exit.phis().next().is_none() && block != bottom => {
                    return Some(Self { advances, test: block.terminator() });
                }
                _ => return None,
            };
        }
        None
    }

    /// The first block of a trip.
    pub fn body(&self) -> Block<'m> {
        self.test.block().successors()[0]
    }

    /// Where the loop goes when it has ended.
    pub fn exit(&self) -> Block<'m> {
        self.test.block().successors()[1]
    }

    /// Whether it has no loop over a chunk inside, and counts in the variable that the body reads.
    pub fn has_single_iterations(&self) -> bool {
        self.advances.len() == 1
    }
}
