//! A kernel reserves the registers, stack and LDS of all that it can reach, whether or not that
//! ever runs. These passes keep the runtime's share small.

pub mod few_registers;
pub mod non_null_globals;
pub mod plain_panics;
pub mod thread_state;
