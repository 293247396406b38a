//! Passes on the accesses to global memory, which the checker has to work out anyway.

use std::ops::Range;

use simulator_isa::instruction::Access;

/// Is told of each vector and scalar access to global memory, just before it happens. It may yet fault.
pub trait Observer {
    /// Lanes that follow each other, and whose bytes adjoin or repeat, make one access. `thread` is the first of them.
    fn access(
        &mut self,
        issue_pc: u64,
        workgroup: u64,
        thread: u32,
        access: Access,
        addresses: Range<u64>,
    );
}
