//! Makes the thread that ran the last iteration of `distribute parallel for` write the original.
//!
//! In SPMD mode each thread has its own copy of what should be the team's variable. The region sets
//! the copy of the thread that ran the chunk's last iteration, and only the region knows which that
//! was. So its flag moves to the caller, which keeps it if the chunk was the loop's last:
//!
//! ```text
//! end = upper; distribute_init(&is_last, &lower, &upper); is_last = 0
//! for each chunk:
//!     ran_last = 0; parallel(region, lower, upper, &ran_last)
//!     is_last = ran_last && upper == end
//! if is_last: original = copy
//! ```

use crate::ir::{Builder, Module, Opcode, Predicate};
use crate::shape::Combined;

pub fn run(module: &Module) {
    for combined in Combined::all(module) {
        mend(module, combined);
    }
}

fn mend<'m>(module: &'m Module, mut combined: Combined<'m>) -> Option<()> {
    let (outer, flag) = (combined.distribute, module.integer(32));
    outer.is_last.users_through_casts().iter().find(|user| user.loaded_from().is_some())?;
    let inner_is_last = combined.inner_is_last()?.as_instruction()?;
    let ran_last = outer.init.function().add_local(flag);
    let in_region = combined.parallel.add_capture(ran_last)?;
    super::flat_pointers::replace(inner_is_last, in_region);

    let end = Builder::before(*outer.init).load(outer.counter, outer.upper);
    Builder::after(*outer.init).store(flag.zero(), outer.is_last);
    Builder::before(*combined.parallel.call).store(flag.zero(), ran_last);
    let after = Builder::after(*combined.parallel.call);
    let is_last_chunk =
        after.compare(Predicate::LLVMIntEQ, after.load(outer.counter, outer.upper), end);
    let is_last =
        after.binary(Opcode::LLVMAnd, after.load(flag, ran_last), after.resize(is_last_chunk, 32));
    after.store(is_last, outer.is_last);
    Some(())
}
