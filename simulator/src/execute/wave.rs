//! The state of one wave.

use super::poll::Poll;
use crate::instruction::{FIRST_AGPR, Scalar, sgpr};
use crate::meaning::{Pair, Row, Scalars, Type};
use crate::memory::GARBAGE;
use crate::{Counts, FaultKind};

/// The address of a wave's scratch memory, as kernels see it in `FLAT_SCRATCH` and in their buffer
/// descriptor. No memory is there: a stack belongs to its [`Registers`], and the address only shows
/// that a kernel has set it up.
pub(crate) const WAVE_SCRATCH: u64 = 0x5c00_0001_0000;

/// All that a wave can read without another being able to change it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Registers {
    pub scalars: Scalars,
    pub wave32: bool,
    /// The `MODE` register.
    pub mode: u32,
    /// Which operands M0 is added to, as in `VectorOp::relative`.
    pub indexing: u8,
    /// The register that holds `FLAT_SCRATCH`.
    pub flat_scratch: u8,
    agprs: u16,
    /// The vector registers, and one more row so that each starts a [`Pair`].
    pub rows: Vec<Row>,
    /// A row for each word of the stack, as far as it has been touched.
    pub stack: Vec<Row>,
}

impl Registers {
    /// Registers full of garbage.
    pub fn new(vgprs: u16, agprs: u16, wave32: bool, mode: u32, flat_scratch: u8) -> Self {
        let mut scalars = [GARBAGE; 257];
        scalars[usize::from(sgpr::SCC)] = 1;
        scalars[usize::from(sgpr::ZERO)..][..2].fill(0);
        let rows = vec![Row::filled(GARBAGE); usize::from(vgprs.min(FIRST_AGPR)) + 1];
        Self { scalars, wave32, mode, indexing: 0, flat_scratch, agprs, rows, stack: Vec::new() }
    }

    #[inline]
    pub fn word(&self, register: u8) -> u32 {
        self.scalars[usize::from(register)]
    }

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

    pub fn lanes(&self) -> u32 {
        if self.wave32 { 32 } else { 64 }
    }

    /// The one or two registers from `register` that hold a bit for each lane.
    #[inline]
    pub fn mask(&self, register: u8) -> Scalar {
        if self.wave32 { Scalar::Word(register) } else { Scalar::Pair(register) }
    }

    #[inline]
    pub fn exec(&self) -> u64 {
        self.read(self.mask(sgpr::EXEC))
    }

    #[inline]
    pub fn scc(&self) -> bool {
        self.word(sgpr::SCC) != 0
    }

    /// Fails unless the kernel has that many rows. Those of the AGPRs are made when they are first
    /// named, because most kernels that have a few have them only from rounding up.
    #[inline]
    pub fn check_rows(&mut self, rows: u16) -> Result<(), FaultKind> {
        if usize::from(rows) < self.rows.len() { Ok(()) } else { self.add_agprs(rows) }
    }

    #[cold]
    fn add_agprs(&mut self, rows: u16) -> Result<(), FaultKind> {
        if !(FIRST_AGPR + 1..=FIRST_AGPR + self.agprs).contains(&rows) {
            return Err(FaultKind::RegisterOutOfRange);
        }
        self.rows.resize(self.most_rows(), Row::filled(GARBAGE));
        Ok(())
    }

    /// The length that `rows` may reach.
    pub fn most_rows(&self) -> usize {
        if self.agprs == 0 { self.rows.len() } else { usize::from(FIRST_AGPR + self.agprs) + 1 }
    }

    #[inline]
    pub fn row(&self, row: u16) -> &Row {
        &self.rows[usize::from(row)]
    }

    #[inline]
    pub fn pair(&self, row: u16) -> &Pair {
        self.rows[usize::from(row)..usize::from(row) + 2]
            .first_chunk()
            .expect("the range has two rows")
    }

    /// Whether the mode flushes subnormal sources and results of this type.
    #[inline]
    pub fn flushes(&self, kind: Type) -> [bool; 2] {
        let kept = self.mode >> if kind == Type::F32 { 4 } else { 6 };
        [1, 2].map(|bit| kind.is_float() && kept & bit == 0)
    }

    /// No mode changes what a vector instruction does.
    #[inline]
    pub fn plain(&self) -> bool {
        self.mode & 0xf0 == 0xf0 && self.indexing == 0
    }
}

pub(crate) struct Wave {
    pub pc: u64,
    pub registers: Registers,
    /// The number of its first work-item in the workgroup.
    pub first_thread: u32,
    pub counts: Counts,
    /// When profiling, the blocks that it has run and that are not yet in the profile.
    pub trail: Vec<u64>,
    pub peak_stack_bytes: u32,
    pub poll: Poll,
    /// It has stored to global memory since it last waited for its stores.
    pub stores_in_flight: bool,
    /// Its vector loads have not reached global memory since its latest barrier, or since its
    /// start.
    pub in_step: bool,
}

impl Wave {
    pub fn new(pc: u64, registers: Registers, first_thread: u32) -> Self {
        let (counts, trail, poll) = Default::default();
        Self {
            pc,
            registers,
            first_thread,
            counts,
            trail,
            peak_stack_bytes: 0,
            poll,
            stores_in_flight: false,
            in_step: true,
        }
    }
}
