//! Makes a combined loop's default chunk as long as the team is large.
//!
//! clang asks for the threads in the block, and the OpenMP optimiser answers with the most that the
//! kernel allows. For a short loop, libomptarget launches more and smaller teams than that.

use crate::ir::{Builder, Module};
use crate::shape::{Combined, StaticLoop};

pub fn run(module: &Module) {
    for Combined { distribute, .. } in
        Combined::all(module).into_iter().filter(|it| it.has_default_chunks())
    {
        let builder = Builder::before(*distribute.init);
        let threads = builder.call_runtime("omp_get_thread_limit", module.integer(32), &[]);
        distribute.init.set_operand(
            StaticLoop::CHUNK,
            builder.resize(threads.into(), distribute.counter.size_in_bits()),
        );
    }
}
