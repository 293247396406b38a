//! Branches, waits and hardware registers.

use super::{CachePolicy, Field, Scalar};
use crate::opcode::CacheEffect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    Scc(bool),
    /// Whether the mask in this register has any lane.
    Any(u8, bool),
}

/// How many operations of each kind may still be outstanding after a wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    /// `vmcnt` or `loadcnt`. Before gfx10 it counts stores too.
    pub loads: Option<u8>,
    /// `vscnt` or `storecnt`.
    pub stores: Option<u8>,
    /// `lgkmcnt`, which before gfx12 counts scalar loads too, or `dscnt`.
    pub lds: Option<u8>,
    /// `kmcnt`.
    pub scalar: Option<u8>,
}

/// Some bits of a hardware register.
#[derive(Clone, Copy, Debug)]
pub struct HardwareField {
    pub register: HardwareRegister,
    pub field: Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HardwareRegister {
    Mode,
    /// The compute unit, placed as `HW_ID` has it.
    Gfx9Id,
    /// The workgroup processor, placed as `HW_ID1` has it.
    Gfx10Id,
    /// The low or the high word.
    FlatScratch(bool),
    Clock(bool),
    Constant(u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Control {
    /// A hint, which changes nothing that a program can see.
    Nop,
    Branch(Condition, u64),
    /// `link` takes the address of the next instruction.
    Jump {
        target: Scalar,
        link: u8,
    },
    End,
    Trap(u16),
    /// Interrupts the host with the code in M0. Where it `may_abort`, that can stand in for a trap.
    Interrupt {
        may_abort: bool,
    },
    Halt,
    Barrier {
        arrive: bool,
        wait: bool,
    },
    Sleep,
    Wait(Wait),
    Cache(CacheEffect, CachePolicy),
    /// To one register or two.
    ReadClock(Scalar),
    GetRegister(u8, HardwareField),
    SetRegister(HardwareField, Scalar),
    /// Starts or ends the mode in which M0 is added to vector register numbers, as in
    /// [`VectorOp::relative`](super::VectorOp::relative).
    Indexing {
        index: Option<Scalar>,
        operands: Option<u8>,
    },
}
