//! The state of one wave.

use std::sync::atomic::{Ordering, fence};

use simulator_isa::instruction::{FIRST_AGPR, Scalar, sgpr};
use simulator_isa::semantics::{Scalars, Type, Vgpr, VgprPair};

use super::poll::Poll;
use crate::Exception;
use crate::memory::GARBAGE;

/// The address of a wave's scratch memory, as kernels see it in `FLAT_SCRATCH` and in their buffer
/// descriptor. No memory is there: a stack belongs to its [`Registers`], and the address only shows
/// that a kernel has set it up.
pub(crate) const WAVE_SCRATCH: u64 = 0x5c00_0001_0000;

/// All that a wave can read without another being able to change it.
pub struct Registers {
    /// The scalar registers, numbered as in [`sgpr`].
    pub scalars: Scalars,
    wave32: bool,
    /// The `MODE` register.
    pub mode: u32,
    /// Which operands M0 is added to, as in `VectorOp::relative`.
    pub indexing: u8,
    /// The register that holds `FLAT_SCRATCH`.
    pub(crate) flat_scratch: u8,
    agprs: u16,
    /// The vector registers, and one more so that each starts a [`VgprPair`].
    pub vgprs: Vec<Vgpr>,
    /// The lanes of each word of the stack, as far as it has been touched.
    pub stack: Vec<Vgpr>,
}

impl Registers {
    /// Registers full of garbage.
    pub(crate) fn new(vgprs: u16, agprs: u16, wave32: bool, mode: u32, flat_scratch: u8) -> Self {
        let mut scalars = [GARBAGE; 257];
        scalars[usize::from(sgpr::SCC)] = 1;
        scalars[usize::from(sgpr::ZERO)..][..2].fill(0);
        let vgprs = vec![Vgpr::filled(GARBAGE); usize::from(vgprs.min(FIRST_AGPR)) + 1];
        Self { scalars, wave32, mode, indexing: 0, flat_scratch, agprs, vgprs, stack: Vec::new() }
    }

    /// A scalar register.
    #[inline]
    pub fn word(&self, register: u8) -> u32 {
        self.scalars[usize::from(register)]
    }

    /// A scalar operand.
    #[inline]
    pub fn read(&self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::Word(register) => self.word(register).into(),
            Scalar::Pair(register) => {
                u64::from(self.word(register))
                    | u64::from(self.scalars[usize::from(register) + 1]) << 32
            }
            Scalar::Constant(value) => value,
        }
    }

    /// Writing to a constant does nothing.
    #[inline]
    pub fn write(&mut self, to: Scalar, value: u64) {
        match to {
            Scalar::Word(register) => self.scalars[usize::from(register)] = value as u32,
            Scalar::Pair(register) => {
                self.scalars[usize::from(register)..][..2]
                    .copy_from_slice(&[value as u32, (value >> 32) as u32]);
            }
            Scalar::Constant(_) => {}
        }
    }

    /// The size of the wave.
    #[inline]
    pub fn lanes(&self) -> u32 {
        if self.wave32 { 32 } else { 64 }
    }

    /// The one or two registers from `register` that hold a bit for each lane.
    #[inline]
    pub fn mask(&self, register: u8) -> Scalar {
        if self.wave32 { Scalar::Word(register) } else { Scalar::Pair(register) }
    }

    /// The active lanes.
    #[inline]
    pub fn exec(&self) -> u64 {
        self.read(self.mask(sgpr::EXEC))
    }

    /// The scalar condition code.
    #[inline]
    pub fn scc(&self) -> bool {
        self.word(sgpr::SCC) != 0
    }

    /// Fails unless the kernel has that many registers. Those of the AGPRs are made when they are first
    /// named, because most kernels that have a few have them only from rounding up.
    #[inline]
    pub(crate) fn check_vgprs(&mut self, vgprs: u16) -> Result<(), Exception> {
        if usize::from(vgprs) < self.vgprs.len() { Ok(()) } else { self.add_agprs(vgprs) }
    }

    #[cold]
    fn add_agprs(&mut self, vgprs: u16) -> Result<(), Exception> {
        if !(FIRST_AGPR + 1..=FIRST_AGPR + self.agprs).contains(&vgprs) {
            return Err(Exception::RegisterOutOfRange);
        }
        self.vgprs.resize(self.most_vgprs(), Vgpr::filled(GARBAGE));
        Ok(())
    }

    /// The length that `vgprs` may reach.
    pub fn most_vgprs(&self) -> usize {
        if self.agprs == 0 { self.vgprs.len() } else { usize::from(FIRST_AGPR + self.agprs) + 1 }
    }

    /// A vector register.
    #[inline]
    pub fn vgpr(&self, vgpr: u16) -> &Vgpr {
        &self.vgprs[usize::from(vgpr)]
    }

    /// That register and the next.
    #[inline]
    pub fn pair(&self, vgpr: u16) -> &VgprPair {
        self.vgprs[usize::from(vgpr)..usize::from(vgpr) + 2]
            .first_chunk()
            .expect("the range has two registers")
    }

    /// Whether the mode flushes subnormal sources and results of this type.
    #[inline]
    pub(crate) fn flushes(&self, kind: Type) -> [bool; 2] {
        let kept = self.mode >> if kind == Type::F32 { 4 } else { 6 };
        [1, 2].map(|bit| kind.is_float() && kept & bit == 0)
    }

    #[inline]
    pub(crate) fn rounds_to_nearest(&self) -> bool {
        self.mode & 0xf == 0
    }

    pub(crate) fn is_ieee(&self) -> bool {
        self.mode >> 9 & 1 != 0
    }

    /// No mode changes what a vector instruction does.
    #[inline]
    pub(crate) fn plain(&self) -> bool {
        self.mode & 0xff == 0xf0 && self.indexing == 0
    }
}

/// Whether a wave can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It can.
    Ready,
    /// It waits for the others of its workgroup.
    AtBarrier,
    /// It would only spin.
    Parked,
}

/// Up to 64 work-items that execute together.
pub struct Wave {
    /// The address of its next instruction.
    pub pc: u64,
    /// Its registers and stacks.
    pub registers: Registers,
    /// The number of its first work-item in the workgroup.
    pub first_thread: u32,
    /// Whether it can run.
    pub state: State,
    /// The end of its highest access to the stack.
    pub peak_stack_bytes: u32,
    /// The instructions that are left of its time slice.
    pub(crate) slice: u64,
    /// The start of the basic block in which it is paused.
    pub(crate) paused_in: Option<u64>,
    /// The basic blocks that it has run and that are not yet reported, since it may have been spinning.
    pub(crate) trail: Vec<u64>,
    pub(crate) poll: Poll,
    /// It has stored to global memory since it last [ordered](Self::order_stores) its stores.
    pub(crate) stores_in_flight: bool,
}

impl Wave {
    pub(crate) fn new(pc: u64, registers: Registers, first_thread: u32) -> Self {
        Self {
            pc,
            registers,
            first_thread,
            state: State::Ready,
            peak_stack_bytes: 0,
            slice: 0,
            paused_in: None,
            trail: Vec::new(),
            poll: Poll::default(),
            stores_in_flight: false,
        }
    }

    /// The host may let a load pass an earlier store. This forbids it, and comes before whatever a kernel uses
    /// to see other workgroups' stores: an instruction that steers the caches, or a load that gets round them.
    #[inline]
    pub(super) fn order_stores(&mut self) {
        if std::mem::take(&mut self.stores_in_flight) {
            fence(Ordering::SeqCst);
        }
    }

    /// The number in its workgroup of a lane's work-item, or else of the first active one.
    pub fn thread(&self, lane: Option<usize>) -> u32 {
        self.first_thread
            + lane.map_or(self.registers.exec().trailing_zeros() % 64, |lane| lane as u32)
    }

    /// If it is parked, the addresses in global memory whose change would wake it.
    pub fn polled(&self) -> impl Iterator<Item = u64> {
        let global =
            self.poll.watched.iter().filter(|watched| watched.space == super::Space::Global);
        global.map(|watched| watched.address)
    }
}
