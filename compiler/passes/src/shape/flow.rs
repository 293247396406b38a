//! Paths through a function.

use std::collections::HashSet;

use crate::ir::{Block, Function, Instruction};

/// The blocks on the paths from `start`, itself included.
pub fn blocks_from(start: Block<'_>) -> HashSet<Block<'_>> {
    let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(block) = pending.pop() {
        pending.extend(block.successors().into_iter().filter(|&next| seen.insert(next)));
    }
    seen
}

/// What can run after `start`, on paths that end before an instruction for which `stops` holds.
pub fn after<'m>(
    start: Instruction<'m>,
    stops: impl Fn(Instruction<'m>) -> bool,
) -> HashSet<Instruction<'m>> {
    let (mut seen, mut pending) = (HashSet::new(), vec![start]);
    while let Some(current) = pending.pop() {
        let firsts = || {
            current.block().successors().into_iter().map(|block| block.instructions()[0]).collect()
        };
        let following: Vec<_> = current.next().map_or_else(firsts, |next| vec![next]);
        pending.extend(following.into_iter().filter(|&next| !stops(next) && seen.insert(next)));
    }
    seen
}

/// Whether it can run more than once in a call of its function.
pub fn repeats(instruction: Instruction) -> bool {
    let block = instruction.block();
    block.successors().into_iter().any(|next| blocks_from(next).contains(&block))
}

/// The blocks that a loop's back edge goes to.
pub fn loop_headers(function: Function<'_>) -> HashSet<Block<'_>> {
    let entry = function.entry();
    let (mut headers, mut seen, mut open) =
        (HashSet::new(), HashSet::from([entry]), HashSet::from([entry]));
    let mut path = vec![(entry, entry.successors())];
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(next) if open.contains(&next) => _ = headers.insert(next),
            Some(next) if seen.insert(next) => {
                open.insert(next);
                path.push((next, next.successors()));
            }
            Some(_) => {}
            None => {
                open.remove(block);
                path.pop();
            }
        }
    }
    headers
}
