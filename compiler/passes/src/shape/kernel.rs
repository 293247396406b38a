//! What the compiler records about a kernel, for the runtime and the host.

use crate::ir::{Builder, Call, Variable};

/// A kernel's `KernelEnvironmentTy`, whose first field holds its configuration.
pub struct KernelEnvironment<'m> {
    variable: Variable<'m>,
    start: Call<'m>,
}

const EXECUTION_MODE: u32 = 2;
const MOST_THREADS: u32 = 4;
const GENERIC: i64 = 1;

impl<'m> KernelEnvironment<'m> {
    /// That of the kernel whose call of `__kmpc_target_init` is `start`.
    pub fn of(start: Call<'m>) -> Option<Self> {
        let variable = start.arguments().first()?.without_casts().as_variable()?;
        variable.initial_value()?.element(0)?.element(MOST_THREADS)?.as_int()?;
        Some(Self { variable, start })
    }

    /// Whether a main thread alone runs its sequential part.
    pub fn is_generic(&self) -> bool {
        let mode = || self.variable.initial_value()?.element(0)?.element(EXECUTION_MODE)?.as_int();
        mode() == Some(GENERIC)
    }

    /// Has the host launch no more than `threads` in a team.
    pub fn set_most_threads(&self, threads: i64) {
        // All are constants, so this adds no instruction.
        let (builder, old) =
            (Builder::before(*self.start), self.variable.initial_value().expect("it was read"));
        let configuration = old.element(0).expect("it was read");
        let configuration =
            builder.with_element(configuration, MOST_THREADS, old.module().int(32, threads));
        self.variable.set_initial_value(builder.with_element(old, 0, configuration));
    }
}
