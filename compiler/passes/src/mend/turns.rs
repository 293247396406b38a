//! Letting the lanes of a wave through a region in turns.
//!
//! A lane that waits for a lock stops its whole wave, the owner too. So lanes that want the same lock
//! must not be in its region together:
//!
//! ```text
//! rank = the number of lower lanes with the same key
//! for (turn = 0; ; turn++):
//!     if rank == turn: the region
//!     if no lane has rank > turn: break
//! ```
//!
//! Each lane still runs the region once, so this never changes what a program means. All lanes go
//! round the loop together, since it ends on a ballot. Lanes with different keys share a turn.

use std::collections::{HashMap, HashSet};

use crate::ir::{Block, Builder, Call, Instruction, Opcode, Predicate, Value, space};
use crate::shape::flow;

/// The code from a call that takes a lock to the calls that balance it.
pub struct Region<'m> {
    enter: Call<'m>,
    /// The last instruction of each way out.
    exits: Vec<Instruction<'m>>,
    /// The calls in between.
    pub calls: Vec<Call<'m>>,
    /// The blocks that start inside.
    blocks: Vec<Block<'m>>,
}

impl<'m> Region<'m> {
    /// `change` says how many more locks a thread holds after a call. There is no region unless
    /// `enter` is the one way in, and every path that goes on gives the lock back.
    pub fn from(enter: Call<'m>, change: impl Fn(Call<'m>) -> i32) -> Option<Self> {
        let mut region = Self { enter, exits: Vec::new(), calls: Vec::new(), blocks: Vec::new() };
        let (mut held_at_start, mut passed_through) = (HashMap::new(), HashSet::new());
        let mut pending = vec![(enter.next()?, 1)];
        'paths: while let Some((first, mut held)) = pending.pop() {
            for instruction in std::iter::successors(Some(first), |it| it.next()) {
                held += instruction.as_call().map_or(0, &change);
                if held == 0 {
                    region.exits.push(instruction);
                    continue 'paths;
                }
                region.calls.extend(instruction.as_call());
            }
            let block = first.block();
            (block.terminator().opcode() != Some(Opcode::LLVMRet)).then_some(())?;
            passed_through.insert(block);
            for next in block.successors() {
                match held_at_start.insert(next, held) {
                    _ if next == enter.block() => return None,
                    Some(earlier) => (earlier == held).then_some(())?,
                    None => {
                        region.blocks.push(next);
                        pending.push((next.instructions()[0], held));
                    }
                }
            }
        }
        let live = flow::blocks_from(enter.function().entry());
        let mut sources = region.blocks.iter().flat_map(|block| block.predecessors());
        let is_closed = sources.all(|from| passed_through.contains(&from) || !live.contains(&from));
        (is_closed && !region.exits.is_empty() && live.contains(&enter.block())).then_some(region)
    }

    /// Lanes with the same pointer for `key` take turns. With none, all do.
    pub fn take_turns(mut self, key: Option<Value<'m>>) {
        let (module, enter) = (self.enter.module(), *self.enter);
        let (number, outside) = (module.integer(32), enter.block());
        let start = enter.split_before();
        self.blocks.push(start);
        let ways_on = Vec::from_iter(
            self.exits.iter().map(|exit| exit.next().expect("a call").split_before()),
        );
        for value in self.blocks.iter().flat_map(|block| block.instructions()) {
            if self.is_used_outside(value) {
                value.keep_in_memory();
            }
        }

        let (top, bottom, done) =
            (start.add_before(), ways_on[0].add_before(), ways_on[0].add_before());
        let way = enter.function().add_local(number);
        let before = Builder::before(outside.terminator());
        let key =
            key.map_or(module.pointer(space::FLAT).zero(), |key| before.in_space(key, space::FLAT));
        let rank = before.call_runtime("__gcnrt_rank_among_equals", number, &[key]).into();
        outside.redirect(start, top);
        for (index, (exit, &next)) in (0..).zip(self.exits.iter().zip(&ways_on)) {
            Builder::before(exit.block().terminator()).store(number.constant(index), way);
            exit.block().redirect(next, bottom);
        }

        let builder = Builder::at_end(top, enter);
        let turn = builder.phi(number);
        builder.branch(builder.compare(Predicate::LLVMIntEQ, rank, turn.into()), start, bottom);
        let builder = Builder::at_end(bottom, enter);
        let waits = builder.compare(Predicate::LLVMIntUGT, rank, turn.into());
        let waiting = builder.intrinsic("llvm.amdgcn.ballot", &[module.integer(64)], &[waits]);
        turn.add_incoming(number.zero(), outside);
        turn.add_incoming(builder.plus(turn.into(), 1), bottom);
        builder.branch(builder.is_nonzero(waiting), top, done);
        let builder = Builder::at_end(done, enter);
        builder.switch(builder.load(number, way), &ways_on);
    }

    fn is_used_outside(&self, value: Instruction<'m>) -> bool {
        let mut users = value.users().into_iter().filter_map(Value::as_instruction);
        users.any(|user| !self.blocks.contains(&user.block()))
    }
}
