//! The bits of one instruction, and the operand codes that all encodings share.

use std::cell::Cell;

use gcnrt_abi::processor::{Family, Processor};

use super::Decoded;
use crate::instruction::{Operand, PRIVATE_APERTURE, SHARED_APERTURE, Scalar, sgpr};
use crate::opcode::{Element, Encoding};
use crate::semantics::{Class, Float, Half, Name, Semantics, Type, Value, Variant};
use crate::{DecodeError, Opcode};

/// The operand code of the word that follows an instruction.
pub(super) const LITERAL: u32 = 255;
/// The operand code of `v0`.
pub(super) const FIRST_VGPR: u32 = 256;

pub(super) struct Reader {
    pub family: Family,
    pub generation: u32,
    /// Its waves are privileged, so that `s_trap 2` does nothing (LLVM's `priv-enabled-trap2-nop-bug`).
    pub ignores_trap: bool,
    /// Its 8-bit floats are gfx942's, and not those of the Open Compute Project.
    pub fnuz: bool,
    pub encoding: Encoding,
    pub opcode: Opcode,
    /// That of VOPD's second operation.
    pub second: Option<Opcode>,
    address: u64,
    bits: u128,
    /// The words that every instruction of the encoding has.
    words: u32,
    /// Whether the word after those belongs to the instruction too.
    extended: Cell<bool>,
}

impl Reader {
    pub fn new(
        processor: &Processor,
        encoding: Encoding,
        opcode: Opcode,
        address: u64,
        words: &[u32],
    ) -> Self {
        use Encoding::*;
        let generation = processor.generation();
        Self {
            family: processor.family,
            generation,
            ignores_trap: processor.name.starts_with("gfx110"),
            fnuz: processor.name.starts_with("gfx94"),
            encoding,
            opcode,
            second: None,
            address,
            bits: words.iter().take(4).rev().fold(0, |bits, &word| bits << 32 | u128::from(word)),
            words: match encoding {
                Sop1 | Sop2 | Sopc | Sopk | Sopp | Vop1 | Vop2 | Vopc => 1,
                Flat | Scratch | Global | Buffer if generation >= 12 => 3,
                _ => 2,
            },
            extended: Cell::new(false),
        }
    }

    /// The instruction's size, once its operands have been read.
    pub fn bytes(&self) -> u8 {
        4 * (self.words as u8 + u8::from(self.extended.get()))
    }

    pub fn next_address(&self) -> u64 {
        self.address + u64::from(self.bytes())
    }

    /// The bits from `high` down to `low`, numbered as in the manuals.
    pub fn field(&self, high: u32, low: u32) -> u32 {
        (self.bits >> low & ((1 << (high - low + 1)) - 1)) as u32
    }

    pub fn signed_field(&self, high: u32, low: u32) -> i32 {
        let unused = 31 - (high - low);
        (self.field(high, low) << unused) as i32 >> unused
    }

    pub fn bit(&self, index: u32) -> bool {
        self.field(index, index) != 0
    }

    /// The number of a vector register, in the eight bits from `low`.
    pub fn vgpr(&self, low: u32) -> u16 {
        self.field(low + 7, low) as u16
    }

    /// The word that follows: a literal, or the controls of DPP or SDWA.
    pub fn extension(&self) -> u32 {
        self.extended.set(true);
        (self.bits >> (32 * self.words)) as u32
    }

    pub fn unknown(&self) -> DecodeError {
        DecodeError::Unknown(self.opcode)
    }

    pub fn illegal(&self) -> DecodeError {
        DecodeError::Illegal(self.bits as u32)
    }

    pub fn semantics(&self, class: Class, name: Name) -> Decoded<&'static Semantics> {
        Semantics::find(class, name, Variant::default()).ok_or_else(|| self.unknown())
    }

    /// What the processor means by a type's name.
    pub fn element(&self, element: Element) -> Element {
        match element {
            Element::Fp8 if self.fnuz => Element::Fp8Fnuz,
            Element::Bf8 if self.fnuz => Element::Bf8Fnuz,
            other => other,
        }
    }

    /// A scalar register. The null register is [`sgpr::DISCARD`].
    pub fn register(&self, code: u32) -> u8 {
        match (code & 127, self.generation) {
            (125, ..=10) | (124, 11..) => sgpr::DISCARD,
            (125, _) => sgpr::M0,
            (code, _) => code as u8,
        }
    }

    pub fn scalar(&self, code: u32, kind: Type) -> Decoded<Scalar> {
        Ok(Scalar::Constant(match code {
            _ if kind == Type::None => 0,
            0..128 => match self.register(code) {
                sgpr::DISCARD => 0,
                register => return Ok(Scalar::register(register, kind)),
            },
            128..=192 => (code - 128).into(),
            193..=208 => (192 - i64::from(code)) as u64,
            235 => SHARED_APERTURE,
            236 => SHARED_APERTURE | u64::from(u32::MAX),
            237 => PRIVATE_APERTURE,
            238 => PRIVATE_APERTURE | u64::from(u32::MAX),
            240..=248 => {
                // 1/2π is rounded down.
                let constants = [
                    0.5,
                    -0.5,
                    1.0,
                    -1.0,
                    2.0,
                    -2.0,
                    4.0,
                    -4.0,
                    f64::from_bits(0x3fc4_5f30_6dc9_c882),
                ];
                let constant = constants[code as usize - 240];
                match kind {
                    Type::F16 | Type::F16x2 => Half::narrow(constant).encode(),
                    Type::F64 | Type::U64 | Type::I64 => constant.encode(),
                    _ => f32::narrow(constant).encode(),
                }
            }
            253 => return Ok(Scalar::Word(sgpr::SCC)),
            LITERAL => match kind {
                Type::F64 => u64::from(self.extension()) << 32,
                Type::I64 => self.extension() as i32 as u64,
                _ => self.extension().into(),
            },
            239 | 251 | 252 | 254 => return Err(DecodeError::Unsupported("this special operand")),
            _ => return Err(self.illegal()),
        }))
    }

    pub fn operand(&self, code: u32, kind: Type) -> Decoded<Operand> {
        match code.checked_sub(FIRST_VGPR) {
            // A vector register costs nothing to fetch.
            _ if kind == Type::None => Ok(Operand::Vector(0)),
            Some(vgpr) => Ok(Operand::Vector(vgpr as u16)),
            None => self.scalar(code, kind).map(Operand::Scalar),
        }
    }

    /// An operand that can only be a vector register.
    pub fn vector(&self, code: u32) -> Decoded<u16> {
        code.checked_sub(FIRST_VGPR).map(|vgpr| vgpr as u16).ok_or_else(|| self.illegal())
    }
}
