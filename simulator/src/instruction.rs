//! Decoded instructions. Nothing here, or in what executes it, knows a generation's encodings.

use std::ops::Range;

use crate::meaning::{Meaning, Type, Wiring};
use crate::{Access, FaultKind};

/// Numbers of scalar registers. They are the operand codes of gfx10.
pub(crate) mod sgpr {
    /// Before gfx10; later these are ordinary registers.
    pub const FLAT_SCRATCH: u8 = 102;
    pub const VCC: u8 = 106;
    pub const TTMP: u8 = 108;
    pub const M0: u8 = 124;
    pub const EXEC: u8 = 126;
    /// Takes results that nothing keeps.
    pub const DISCARD: u8 = 128;
    /// From gfx10, `FLAT_SCRATCH` has no operand code.
    pub const HIDDEN_FLAT_SCRATCH: u8 = 160;
    /// A pair that always holds zero.
    pub const ZERO: u8 = 162;
    pub const SCC: u8 = 253;
}

/// The row of the first accumulation register. Ordinary vector registers come before it.
pub(crate) const FIRST_AGPR: u16 = 256;

/// The flat addresses of a workgroup's LDS start here, and take 4 GiB.
pub(crate) const SHARED_APERTURE: u64 = 1 << 48;
/// Likewise those of a work-item's stack.
pub(crate) const PRIVATE_APERTURE: u64 = 2 << 48;

pub(crate) struct Instruction {
    pub operation: Operation,
    pub mnemonic: &'static str,
    pub address: u64,
    pub bytes: u8,
}

#[repr(u8)]
pub(crate) enum Operation {
    Scalar(ScalarOp),
    Vector(VectorOp),
    /// Two operations that both read before either writes: VOPD, or the halves of a packed instruction.
    Dual(Box<[VectorOp; 2]>),
    Lanes(LaneOp),
    ScalarLoad(ScalarLoad),
    Memory(MemoryOp),
    Control(Control),
    /// It cannot be executed.
    Fail(Box<FaultKind>),
}

/// A value that all lanes share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Word(u8),
    Pair(u8),
    Constant(u64),
}

impl Scalar {
    pub const ZERO: Self = Self::Constant(0);

    pub fn register(register: u8, kind: Type) -> Self {
        if kind.words() == 2 { Self::Pair(register) } else { Self::Word(register) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ScalarOp {
    pub meaning: &'static Meaning,
    pub wiring: Wiring,
    pub form: ScalarForm,
}

impl ScalarOp {
    pub fn new(
        meaning: &'static Meaning,
        sources: [Scalar; 3],
        destination: u8,
        form: ScalarForm,
    ) -> Self {
        Self { meaning, wiring: Wiring::new(sources, destination), form }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum ScalarForm {
    Plain,
    /// The destination is EXEC, and `to` takes its old value or its new one.
    Exec {
        to: u8,
        old: bool,
    },
    /// M0 is added to the register number of the source, or else of the destination.
    Relative {
        source: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// The first row.
    Vector(u16),
    Scalar(Scalar),
}

/// Some of the bits of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub shift: u8,
    pub bits: u8,
}

impl Field {
    pub const WHOLE: Self = Self { shift: 0, bits: 32 };

    pub fn half(high: bool) -> Self {
        Self { shift: 16 * u8::from(high), bits: 16 }
    }

    /// The field of `word`, moved down and extended.
    #[inline]
    pub fn extract(self, word: u32, signed: bool) -> u32 {
        let (top, unused) = (word << (32 - self.shift - self.bits), 32 - self.bits);
        if signed { (top as i32 >> unused) as u32 } else { top >> unused }
    }

    /// `word` with the low bits of `value` in the field.
    #[inline]
    pub fn insert(self, word: u32, value: u32) -> u32 {
        let mask = u32::MAX >> (32 - self.bits) << self.shift;
        word & !mask | value << self.shift & mask
    }
}

/// What happens to a source before the operation sees it, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modifiers {
    pub field: Field,
    pub sign_extend: bool,
    /// The field is an `f16`, and the operation takes an `f32`.
    pub widen: bool,
    /// The bits to clear in the top word, for an absolute value.
    pub clear: u32,
    /// The bits to flip there, for negation.
    pub flip: u32,
}

impl Modifiers {
    pub const NONE: Self =
        Self { field: Field::WHOLE, sign_extend: false, widen: false, clear: 0, flip: 0 };
}

/// What becomes of the bits of a destination that are outside its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    Zero,
    SignExtend,
    Preserve,
}

/// What happens to a result on its way to the register, in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Finish {
    pub factor: f32,
    /// To between 0 and 1.
    pub clamp: bool,
    /// The operation gives an `f32`, and the field is an `f16`.
    pub narrow: bool,
    pub field: Field,
    pub rest: Rest,
}

impl Finish {
    pub const NONE: Self =
        Self { factor: 1.0, clamp: false, narrow: false, field: Field::WHOLE, rest: Rest::Zero };
}

/// Data-parallel primitives: the first source comes from another lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dpp {
    pub pattern: DppPattern,
    /// The lanes that may be written.
    pub enabled: u64,
    /// A lane without a source reads zero; otherwise it is not written.
    pub zero_if_missing: bool,
    pub fetch_inactive: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DppPattern {
    /// The `dpp_ctrl` field.
    Control(u16),
    /// Three bits for each lane of eight.
    Eight(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct VectorOp {
    pub meaning: &'static Meaning,
    pub sources: [Operand; 3],
    /// The mask that gives each lane its flag, if the meaning reads one.
    pub flags_in: Scalar,
    /// The first row, or with `to_scalar` a scalar register.
    pub destination: u16,
    /// The register that takes the flags, if the meaning writes them.
    pub flags_out: u8,
    /// EXEC takes the flags too.
    pub writes_exec: bool,
    pub modifiers: [Modifiers; 3],
    pub finish: Finish,
    pub dpp: Option<Dpp>,
    /// M0 is added to some register numbers: bits 0 to 2 for the sources, and bit 3 for the destination.
    pub relative: u8,
    pub to_scalar: bool,
}

/// Moves between lanes, or between a lane and a scalar register.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LaneOp {
    /// Without a lane, the first active one.
    Read {
        to: u8,
        from: u16,
        lane: Option<Scalar>,
    },
    Write {
        to: u16,
        value: Scalar,
        lane: Scalar,
    },
    /// Each active lane takes the value of the lane that `pattern` names.
    Gather {
        to: u16,
        from: u16,
        pattern: Pattern,
        inactive: Inactive,
    },
    /// Each active lane sends its value to the lane whose number, times four, is in `addresses`.
    Scatter {
        to: u16,
        from: u16,
        addresses: u16,
        offset: u32,
        reach: u8,
    },
    Swap([(u16, Field); 2]),
    /// Every second run of `run` lanes of the first register changes places with the run before it in the second.
    SwapRuns {
        registers: [u16; 2],
        run: u8,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    /// The lane whose number, times four, is in `addresses`. It is in the same aligned group of `reach` lanes.
    Addressed {
        addresses: u16,
        offset: u32,
        reach: u8,
    },
    /// The `offset` field of `ds_swizzle_b32`.
    Swizzle(u16),
    /// A lane of the same sixteen, or with `across` of the other sixteen of 32. Two scalars hold four bits for each.
    Sixteen {
        selectors: [Scalar; 2],
        across: bool,
    },
    /// Likewise, with each lane's choice in a vector register.
    VariableSixteen {
        selectors: u16,
        across: bool,
    },
    OtherHalf,
}

/// What a lane gets from an inactive one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inactive {
    Value,
    Zero,
    Nothing,
}

/// The bits with which an instruction steers the caches. They mean what AMDGPUUsage says for the processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CachePolicy {
    /// `glc`, which gfx94x calls `sc0`.
    pub glc: bool,
    /// `slc`, which gfx94x calls `nt`.
    pub slc: bool,
    pub dlc: bool,
    /// `scc` on gfx90a.
    pub sc1: bool,
    /// From gfx12: 0 for the compute unit, 1 the shader engine, 2 the device, 3 the system.
    pub scope: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ScalarLoad {
    pub destination: u8,
    pub bytes: u32,
    pub signed: bool,
    pub base: Scalar,
    pub offset: Scalar,
    pub immediate: i32,
    pub policy: CachePolicy,
}

/// A vector load, store or atomic operation.
#[derive(Clone, Copy)]
pub(crate) struct MemoryOp {
    pub address: Address,
    /// The bytes that each lane moves at one address.
    pub bytes: u32,
    pub first: Transfer,
    /// LDS instructions can move two values.
    pub second: Option<Transfer>,
    pub policy: CachePolicy,
}

#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    /// It is added to the address.
    pub offset: i32,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// With a `half`, the other half of the register is kept.
    Load {
        to: u16,
        signed: bool,
        half: Option<Field>,
    },
    Store {
        from: u16,
        shift: u8,
    },
    /// The meaning takes the old value and the data.
    Atomic {
        meaning: &'static Meaning,
        data: [u16; 2],
        old_to: Option<u16>,
    },
}

impl Action {
    pub fn access(&self) -> Access {
        match self {
            Self::Load { .. } => Access::Read,
            Self::Store { .. } => Access::Write,
            Self::Atomic { .. } => Access::Atomic,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Address {
    /// Two rows. The apertures lead to LDS and the stack.
    Flat(u16),
    /// Two rows.
    Global(u16),
    /// A scalar base and a row of unsigned offsets.
    Based(Scalar, u16),
    Lds(u16),
    Scratch(Scalar, Option<u16>),
    /// The stack, through the descriptor in four scalar registers. The scalar offset counts the bytes of all lanes.
    Buffer {
        descriptor: u8,
        wave_offset: Scalar,
        lane_offset: Option<u16>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Always,
    Scc(bool),
    /// Whether the mask in this register has any lane.
    Any(u8, bool),
}

/// How many operations of each kind may still be outstanding after a wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wait {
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
pub(crate) struct HardwareField {
    pub register: HardwareRegister,
    pub field: Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HardwareRegister {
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
pub(crate) enum Control {
    /// A hint, which changes nothing that a program can see.
    Nop,
    Branch(Condition, u64),
    /// `link` takes the address of the next instruction.
    Jump {
        target: Scalar,
        link: u8,
    },
    End,
    Barrier {
        arrive: bool,
        wait: bool,
    },
    Sleep,
    Wait(Wait),
    /// A write-back or an invalidation; the mnemonic says which.
    Cache(CachePolicy),
    /// To one register or two.
    ReadClock(Scalar),
    GetRegister(u8, HardwareField),
    SetRegister(HardwareField, Scalar),
    /// Starts or ends the mode in which M0 is added to vector register numbers, as in [`VectorOp::relative`].
    Indexing {
        index: Option<Scalar>,
        operands: Option<u8>,
    },
}

impl Operation {
    /// Whether a wave may go elsewhere, or give way to another, after this.
    pub fn ends_block(&self) -> bool {
        use Control::{Barrier, Branch, End, Jump, Sleep};
        match self {
            Self::Control(control) => {
                matches!(control, Branch(..) | Jump { .. } | End | Barrier { .. } | Sleep)
            }
            Self::Memory(memory) => memory.first.action.access() == Access::Atomic,
            other => matches!(other, Self::Fail(_)),
        }
    }

    /// Calls `visit` with each run of vector registers that is named, and whether it is written.
    pub fn visit_rows(&self, visit: &mut dyn FnMut(Range<u16>, bool)) {
        let mut rows = |first: u16, count: usize, written| {
            if count > 0 {
                visit(first..first + count as u16, written);
            }
        };
        match self {
            Self::Vector(op) => op.visit_rows(&mut rows),
            Self::Dual(ops) => ops.iter().for_each(|op| op.visit_rows(&mut rows)),
            Self::Lanes(op) => op.visit_rows(&mut |row, written| rows(row, 1, written)),
            Self::Memory(op) => op.visit_rows(&mut rows),
            Self::Scalar(_) | Self::ScalarLoad(_) | Self::Control(_) | Self::Fail(_) => {}
        }
    }
}

impl VectorOp {
    /// Whether it is only its meaning, applied to whole registers.
    pub fn is_plain(&self) -> bool {
        let unmodified = self.modifiers == [Modifiers::NONE; 3] && self.finish == Finish::NONE;
        unmodified && self.dpp.is_none() && self.relative == 0 && !self.to_scalar
    }

    pub fn visit_rows(&self, rows: &mut dyn FnMut(u16, usize, bool)) {
        for (source, kind) in self.sources.iter().zip(self.meaning.sources) {
            if let Operand::Vector(row) = *source {
                rows(row, kind.words(), false);
            }
        }
        if !self.to_scalar {
            rows(self.destination, self.meaning.result.words(), true);
        }
    }
}

impl LaneOp {
    fn visit_rows(&self, row: &mut dyn FnMut(u16, bool)) {
        let (read, written) = match *self {
            Self::Read { from, .. } => (vec![from], vec![]),
            Self::Write { to, .. } => (vec![], vec![to]),
            Self::Gather {
                to, from, pattern: Pattern::Addressed { addresses: lanes, .. }, ..
            }
            | Self::Gather {
                to,
                from,
                pattern: Pattern::VariableSixteen { selectors: lanes, .. },
                ..
            }
            | Self::Scatter { to, from, addresses: lanes, .. } => (vec![from, lanes], vec![to]),
            Self::Gather { to, from, .. } => (vec![from], vec![to]),
            Self::Swap([(a, _), (b, _)]) | Self::SwapRuns { registers: [a, b], .. } => {
                (vec![a, b], vec![a, b])
            }
        };
        read.into_iter().for_each(|read| row(read, false));
        written.into_iter().for_each(|written| row(written, true));
    }
}

impl MemoryOp {
    fn visit_rows(&self, rows: &mut dyn FnMut(u16, usize, bool)) {
        match self.address {
            Address::Flat(row) | Address::Global(row) => rows(row, 2, false),
            Address::Based(_, row) | Address::Lds(row) => rows(row, 1, false),
            Address::Scratch(_, row) | Address::Buffer { lane_offset: row, .. } => {
                row.into_iter().for_each(|row| rows(row, 1, false));
            }
        }
        let words = self.bytes.div_ceil(4) as usize;
        for transfer in [self.first].iter().chain(&self.second) {
            match transfer.action {
                Action::Load { to, .. } => rows(to, words, true),
                Action::Store { from, .. } => rows(from, words, false),
                Action::Atomic { meaning, data, old_to } => {
                    data.iter()
                        .zip(&meaning.sources[1..])
                        .for_each(|(&row, kind)| rows(row, kind.words(), false));
                    old_to.into_iter().for_each(|row| rows(row, words, true));
                }
            }
        }
    }
}
