//! What the compiler records about a kernel, for the runtime and the host.

use crate::ir::{Builder, Call, Function, Module, Value, Variable};

/// A kernel's `KernelEnvironmentTy`, whose first field holds its configuration.
pub struct KernelEnvironment<'m> {
    variable: Variable<'m>,
    pub kernel: Function<'m>,
}

const HAS_WORKERS_LOOP: u32 = 0;
const EXECUTION_MODE: u32 = 2;
const MOST_THREADS: u32 = 4;
const GENERIC: i64 = 1;
const REWRITTEN: i64 = 3;

impl<'m> KernelEnvironment<'m> {
    pub fn all(module: &'m Module) -> impl Iterator<Item = Self> {
        module.variables().into_iter().filter_map(Self::read)
    }

    /// That of the kernel whose call of `__kmpc_target_init` is `start`.
    pub fn of(start: Call<'m>) -> Option<Self> {
        Self::read(start.arguments().first()?.without_casts().as_variable()?)
    }

    fn read(variable: Variable<'m>) -> Option<Self> {
        let kernel =
            variable.module().function(variable.name().strip_suffix("_kernel_environment")?)?;
        Some(Self { variable, kernel })
            .filter(|it| !kernel.is_declaration() && it.setting(MOST_THREADS).is_some())
    }

    fn setting(&self, field: u32) -> Option<i64> {
        self.variable.initial_value()?.element(0)?.element(field)?.as_int()
    }

    /// Whether a main thread alone runs its sequential part.
    pub fn is_generic(&self) -> bool {
        self.setting(EXECUTION_MODE) == Some(GENERIC)
    }

    /// Whether it asks for the runtime's loop in which workers wait for regions.
    pub fn has_workers_loop(&self) -> bool {
        self.setting(HAS_WORKERS_LOOP) != Some(0)
    }

    /// Has the host launch no more than `threads` in a team.
    pub fn set_most_threads(&self, threads: i64) {
        self.set(MOST_THREADS, self.kernel.module().int(32, threads));
    }

    /// Makes it generic, if it claims to have been rewritten as SPMD.
    pub fn undo_rewrite(&self) {
        if self.setting(EXECUTION_MODE) != Some(REWRITTEN) {
            return;
        }
        let (module, name) = (self.kernel.module(), format!("{}_exec_mode", self.kernel.name()));
        self.set(EXECUTION_MODE, module.int(8, GENERIC));
        let copies = module.variables().into_iter().filter(|it| it.name() == name);
        copies.for_each(|copy| copy.set_initial_value(module.int(8, GENERIC)));
    }

    fn set(&self, field: u32, value: Value<'m>) {
        // All are constants, so this adds no instruction.
        let builder = Builder::before(self.kernel.start());
        let old = self.variable.initial_value().expect("it was read");
        let configuration =
            builder.with_element(old.element(0).expect("it was read"), field, value);
        self.variable.set_initial_value(builder.with_element(old, 0, configuration));
    }
}
