//! Two instructions that add 64 bits, which is how compilers work out an address. Executed as one, they need
//! no mask of carries.

use simulator_isa::instruction::{Instruction, Operand, Operation, Scalar, VectorOp, sgpr};
use simulator_isa::opcode::{Shape, Stem, Suffix};
use simulator_isa::semantics::{Vgpr, vectorised};

use super::Registers;

/// The low half's operands, and then the high half's.
#[derive(Clone, Copy)]
pub(super) struct LongAdd {
    firsts: [Operand; 2],
    seconds: [u16; 2],
    sums: [u16; 2],
    carries: u8,
}

fn addition(instruction: &Instruction, wanted: Stem) -> Option<&VectorOp> {
    let (Shape::Arithmetic(stem, Suffix::U32, ..), Operation::Vector(op)) =
        (instruction.opcode?.shape(), &instruction.operation)
    else {
        return None;
    };
    // The additions that saturate have no form for the host's vector unit.
    (stem == wanted && op.is_plain() && op.semantics.simd.is_some()).then_some(op)
}

impl LongAdd {
    /// There is one if `high` adds the carries of `low`, replaces them by its own, and reads nothing else that
    /// `low` writes.
    pub fn new(low: &Instruction, high: &Instruction) -> Option<Self> {
        let (low, high) = (addition(low, Stem::AddCo)?, addition(high, Stem::AddcCo)?);
        let carries = low.flags_out;
        let is_written = |source: &Operand| match *source {
            Operand::Vector(vgpr) => vgpr == low.destination,
            Operand::Scalar(Scalar::Word(register) | Scalar::Pair(register)) => {
                register.abs_diff(carries) < 2
            }
            Operand::Scalar(Scalar::Constant(_)) => false,
        };
        let (Operand::Vector(b), Operand::Vector(d)) = (low.sources[1], high.sources[1]) else {
            return None;
        };
        let is_chain = high.flags_in == Scalar::Pair(carries)
            && high.flags_out == carries
            && carries != sgpr::DISCARD;
        (is_chain && !high.sources[..2].iter().any(is_written)).then_some(Self {
            firsts: [low.sources[0], high.sources[0]],
            seconds: [b, d],
            sums: [low.destination, high.destination],
            carries,
        })
    }

    /// Returns false, having done nothing, if the two must be executed one at a time.
    #[inline(always)]
    pub fn apply(&self, registers: &mut Registers, active: u64) -> bool {
        // The constant gives a whole wave code of its own.
        if active == u64::MAX {
            self.apply_to(registers, u64::MAX)
        } else {
            self.apply_to_some(registers, active)
        }
    }

    #[inline(never)]
    fn apply_to_some(&self, registers: &mut Registers, active: u64) -> bool {
        vectorised(
            #[inline(always)]
            || self.apply_to(registers, active),
        )
    }

    #[inline(always)]
    fn apply_to(&self, registers: &mut Registers, active: u64) -> bool {
        use Operand::{Scalar, Vector};
        let (vgpr, word) =
            (|number| registers.vgpr(number), |scalar| registers.read(scalar) as u32);
        let (sums, b, d) = (
            [vgpr(self.sums[0]), vgpr(self.sums[1])],
            vgpr(self.seconds[0]),
            vgpr(self.seconds[1]),
        );
        let done = match self.firsts {
            [Scalar(a), Scalar(c)] => {
                Vgpr::add_with_carry(sums, (word(a), b), (word(c), d), active)
            }
            [Scalar(a), Vector(c)] => {
                Vgpr::add_with_carry(sums, (word(a), b), (vgpr(c), d), active)
            }
            [Vector(a), Scalar(c)] => {
                Vgpr::add_with_carry(sums, (vgpr(a), b), (word(c), d), active)
            }
            [Vector(a), Vector(c)] => {
                Vgpr::add_with_carry(sums, (vgpr(a), b), (vgpr(c), d), active)
            }
        };
        if done {
            registers.write(registers.mask(self.carries), 0);
        }
        done
    }
}
