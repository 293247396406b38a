//! The vector arithmetic encodings: VOP1, VOP2 and VOPC, their long form VOP3, and the SDWA and DPP
//! extensions.

use super::reader::{FIRST_VGPR, LITERAL, Reader};
use super::{Decoded, packed};
use crate::DecodeError;
use crate::instruction::{
    Control, Dpp, DppPattern, FIRST_AGPR, Field, Finish, Inactive, LaneOp, Modifiers, Operation,
    Pattern, Rest, Scalar, VectorOp, sgpr,
};
use crate::opcode::{Effect, Encoding, Opcode as O, Shape, Source, Stem, Suffix};
use crate::semantics::{Class, Name, Semantics, Type, Variant};

const DPP8: u32 = 233;
const DPP8_FETCH_INACTIVE: u32 = 234;
const SDWA: u32 = 249;
const DPP16: u32 = 250;
/// The [`Variant::selector`] of a two-way dot product that multiplies low by low and high by high.
const HALVES_IN_ORDER: u8 = 0b1100;

/// An instruction's operands, wherever its encoding keeps them.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    /// Operand codes.
    pub sources: [u32; 3],
    pub destination: u16,
    /// A bit for each source.
    pub absolute: u32,
    pub negate: u32,
    /// Which 16-bit operands are in the high half: a bit for each source, and bit 3 for the
    /// destination.
    pub high: u32,
    pub clamp: bool,
    pub factor: f32,
    pub selector: u8,
}

impl Fields {
    pub fn new(sources: [u32; 3], destination: u16) -> Self {
        let selector = HALVES_IN_ORDER;
        Self {
            sources,
            destination,
            absolute: 0,
            negate: 0,
            high: 0,
            clamp: false,
            factor: 1.0,
            selector,
        }
    }
}

fn factor(output_modifier: u32) -> f32 {
    [1.0, 2.0, 4.0, 0.5][output_modifier as usize]
}

/// A vector operation, and where its operands are.
pub(super) struct Form {
    pub name: Name,
    /// For each source of the operation, the bit of [`Fields::high`] that belongs to its operand;
    /// `None` is the literal.
    order: [Option<usize>; 3],
    effect: Effect,
}

/// In [`Form::order`].
const DESTINATION: usize = 3;

impl Form {
    pub fn plain(stem: Stem, suffix: Suffix) -> Self {
        Self { name: (stem, suffix), order: [0, 1, 2].map(Some), effect: Effect::Plain }
    }

    /// With the destination for its third source.
    pub fn accumulating(stem: Stem, suffix: Suffix) -> Self {
        Self { order: [0, 1, DESTINATION].map(Some), ..Self::plain(stem, suffix) }
    }

    /// That of the reader's opcode.
    pub fn of(reader: &Reader) -> Decoded<Self> {
        let Shape::Arithmetic(stem, suffix, sources, effect) = reader.opcode.shape() else {
            return Err(reader.unknown());
        };
        let order = sources.map(|source| match source {
            Source::Operand(number) => Some(number.into()),
            Source::Destination => Some(DESTINATION),
            Source::Constant | Source::Exec => None,
        });
        Ok(Self { name: (stem, suffix), order, effect })
    }

    fn semantics(&self, reader: &Reader, fields: &Fields) -> Decoded<&'static Semantics> {
        let find = |saturate| {
            Semantics::find(
                Class::Vector,
                self.name,
                Variant { saturate, selector: fields.selector, fnuz: reader.fnuz },
            )
        };
        let semantics = find(false).ok_or_else(|| reader.unknown())?;
        if !fields.clamp || semantics.result.is_float() || semantics.result == Type::None {
            return Ok(semantics);
        }
        find(true).ok_or(DecodeError::Unsupported("`clamp` on this instruction"))
    }

    /// The operation, with VCC for its flags.
    pub fn build(&self, reader: &Reader, fields: &Fields) -> Decoded<VectorOp> {
        let semantics = self.semantics(reader, fields)?;
        let (writes_exec, to_scalar) =
            (self.effect == Effect::WriteExec, self.effect == Effect::ToScalar);
        let codes = [
            fields.sources[0],
            fields.sources[1],
            fields.sources[2],
            FIRST_VGPR + u32::from(fields.destination),
        ];
        let source = |index: usize| {
            reader.operand(
                self.order[index].map_or(LITERAL, |at| codes[at]),
                semantics.sources[index],
            )
        };
        let modifiers = std::array::from_fn(|index| {
            let kind = semantics.sources[index];
            let set = |bits: u32| {
                kind != Type::None && self.order[index].is_some_and(|at| bits >> at & 1 != 0)
            };
            let sign = if kind.bits() == 16 { 1 << 15 } else { 1 << 31 };
            Modifiers {
                field: if kind.bits() == 16 && set(fields.high) {
                    Field::half(true)
                } else {
                    Field::WHOLE
                },
                clear: if set(fields.absolute) { sign } else { 0 },
                flip: if set(fields.negate) { sign } else { 0 },
                ..Modifiers::NONE
            }
        });
        let mut finish = Finish::NONE;
        if semantics.result.is_float() {
            (finish.factor, finish.clamp) = (fields.factor, fields.clamp);
            finish.yields_to_ieee = fields.factor != 1.0 && reader.generation < 12;
        }
        if semantics.result.bits() == 16
            && !to_scalar
            && !zeroes_high_half(reader, self.name.0, fields)
        {
            (finish.field, finish.rest) =
                (Field::half(fields.high >> DESTINATION != 0), Rest::Preserve);
        }
        Ok(VectorOp {
            semantics,
            sources: [source(0)?, source(1)?, source(2)?],
            flags_in: Scalar::Pair(sgpr::VCC),
            destination: if to_scalar {
                reader.register(fields.destination.into()).into()
            } else {
                fields.destination
            },
            flags_out: if writes_exec && reader.generation >= 10 {
                sgpr::DISCARD
            } else {
                sgpr::VCC
            },
            writes_exec,
            modifiers,
            finish,
            dpp: None,
            relative: if let Effect::Relative(operands) = self.effect { operands } else { 0 },
            to_scalar,
        })
    }
}

/// The 16-bit instructions that gfx9 took over from gfx8 clear the high half of their destination, unless
/// they can write it and do.
fn zeroes_high_half(reader: &Reader, stem: Stem, fields: &Fields) -> bool {
    /// Lower VOP3 opcodes are the long forms of short instructions.
    const FIRST_LONG_ONLY: u32 = 0x1c0;
    let short = reader.encoding != Encoding::Vop3 || reader.field(25, 16) < FIRST_LONG_ONLY;
    let legacy = matches!(
        reader.opcode,
        O::VMadLegacyF16
            | O::VMadLegacyI16
            | O::VMadLegacyU16
            | O::VFmaLegacyF16
            | O::VDivFixupLegacyF16
    );
    reader.generation == 9
        && (short && stem != Stem::Mad || legacy && fields.high >> DESTINATION == 0)
}

pub(super) fn decode_short(reader: &Reader) -> Decoded {
    let mut fields =
        Fields::new([reader.field(8, 0), FIRST_VGPR + reader.field(16, 9), 0], reader.vgpr(17));
    let sdwa = fields.sources[0] == SDWA;
    let dpp = take_dpp(reader, &mut fields);
    if let Some(operation) = decode_move(reader, &fields)? {
        return Ok(operation);
    }
    if reader.opcode == O::VPkFmacF16 && !sdwa {
        return packed::accumulate(reader, fields, dpp);
    }
    let form = Form::of(reader)?;
    if sdwa {
        return decode_sdwa(reader, &form, fields).map(Operation::Vector);
    }
    if let Some(Dpp { pattern: DppPattern::Control(_), .. }) = dpp {
        fields.negate = reader.field(52, 52) | reader.field(54, 54) << 1;
        fields.absolute = reader.field(53, 53) | reader.field(55, 55) << 1;
    }
    if reader.generation >= 11 {
        name_halves(&form, form.semantics(reader, &fields)?, &mut fields);
    }
    Ok(Operation::Vector(VectorOp { dpp, ..form.build(reader, &fields)? }))
}

/// From gfx11, the top bit of a 16-bit operand's register number selects the high half.
fn name_halves(form: &Form, semantics: &Semantics, fields: &mut Fields) {
    for (at, kind) in form.order.iter().zip(semantics.sources) {
        if let Some(at @ (0 | 1)) = *at
            && kind.bits() == 16
            && fields.sources[at] >= FIRST_VGPR + 128
        {
            fields.sources[at] -= 128;
            fields.high |= 1 << at;
        }
    }
    if semantics.result.bits() == 16 && fields.destination >= 128 {
        fields.destination -= 128;
        fields.high |= 1 << DESTINATION;
    }
}

fn decode_sdwa(reader: &Reader, form: &Form, mut fields: Fields) -> Decoded<VectorOp> {
    let field = |low| match reader.field(low + 2, low) {
        byte @ 0..4 => Field::byte(byte),
        half @ 4..6 => Field::half(half == 5),
        _ => Field::WHOLE,
    };
    let first = reader.extension() & 0xff;
    for (index, code, low) in [(0, first, 48), (1, reader.field(16, 9), 56)] {
        fields.sources[index] = if reader.bit(low + 7) { code } else { FIRST_VGPR + code };
        fields.negate |= reader.field(low + 4, low + 4) << index;
        fields.absolute |= reader.field(low + 5, low + 5) << index;
    }
    let compare = reader.encoding == Encoding::Vopc;
    if !compare {
        (fields.clamp, fields.factor) = (reader.bit(45), factor(reader.field(47, 46)));
    }
    let mut op = form.build(reader, &fields)?;
    for (index, low) in [(0, 48), (1, 56)] {
        if op.semantics.sources[index] != Type::None {
            (op.modifiers[index].field, op.modifiers[index].sign_extend) =
                (field(low), reader.bit(low + 3));
        }
    }
    if !compare && op.semantics.result.words() == 1 {
        op.finish.field = field(40);
        op.finish.rest = *[Rest::Zero, Rest::SignExtend]
            .get(reader.field(44, 43) as usize)
            .unwrap_or(&Rest::Preserve);
    } else if compare && reader.bit(47) && op.flags_out != sgpr::DISCARD {
        op.flags_out = reader.register(reader.field(46, 40));
    }
    Ok(op)
}

/// If the first source says so, reads the DPP word and puts the real source in its place.
pub(super) fn take_dpp(reader: &Reader, fields: &mut Fields) -> Option<Dpp> {
    let code = fields.sources[0];
    let word = matches!(code, DPP8 | DPP8_FETCH_INACTIVE | DPP16).then(|| reader.extension())?;
    fields.sources[0] = FIRST_VGPR + (word & 0xff);
    if code != DPP16 {
        let (pattern, fetch_inactive) = (DppPattern::Eight(word >> 8), code == DPP8_FETCH_INACTIVE);
        return Some(Dpp { pattern, enabled: !0, zero_if_missing: true, fetch_inactive });
    }
    let bit = |index: u32| word >> index & 1 != 0;
    let in_masks = |lane: &u32| bit(28 + lane / 16) && bit(24 + lane % 16 / 4);
    // gfx10 dropped the moves across rows, and added `row_xmask`.
    let pattern = match (word >> 8 & 0x1ff, reader.generation) {
        (0x130..=0x13c | 0x142 | 0x143, 10..) | (0x160..=0x16f, ..10) => DppPattern::Absent,
        (control, _) => DppPattern::Control(control as u16),
    };
    Some(Dpp {
        pattern,
        enabled: (0..64).filter(in_masks).map(|lane| 1 << lane).sum(),
        zero_if_missing: bit(19),
        fetch_inactive: bit(18),
    })
}

/// The operands that VOP3 and VOP3P keep in the same places.
pub(super) fn long_fields(reader: &Reader) -> Fields {
    let sources = [32, 41, 50].map(|low| reader.field(low + 8, low));
    Fields {
        negate: reader.field(63, 61),
        clamp: reader.bit(15),
        ..Fields::new(sources, reader.vgpr(0))
    }
}

pub(super) fn decode_long(reader: &Reader) -> Decoded {
    let mut fields = Fields { factor: factor(reader.field(60, 59)), ..long_fields(reader) };
    let dpp = take_dpp(reader, &mut fields);
    let form = Form::of(reader);
    // An operation with both a result and flags has the flags' register in place of these
    // modifiers.
    let both = form
        .as_ref()
        .ok()
        .and_then(|form| reader.semantics(Class::Vector, form.name).ok())
        .is_some_and(|semantics| semantics.writes_flag && semantics.result != Type::None);
    if !both {
        (fields.absolute, fields.high) = (reader.field(10, 8), reader.field(14, 11));
    }
    if let Some(operation) = decode_move(reader, &fields)? {
        return Ok(operation);
    }
    let form = form?;
    if form.name.0 == Stem::Bitop3 {
        fields.selector = (reader.field(60, 59) << 6 | fields.absolute << 3 | fields.negate) as u8;
        (fields.absolute, fields.negate) = (0, 0);
    }
    let mut op = VectorOp { dpp, ..form.build(reader, &fields)? };
    match form.name {
        // The two bits of the byte's number are the other way round.
        (Stem::Cvt, Suffix::F32Fp8 | Suffix::F32Bf8) => {
            op.modifiers[0].field = Field::byte(fields.high.reverse_bits() >> 30)
        }
        (Stem::CvtSr, _) => {
            (op.finish.field, op.finish.rest) = (Field::byte(fields.high >> 2), Rest::Preserve)
        }
        _ => {}
    }
    if op.semantics.reads_flag && op.semantics.sources[2] == Type::None {
        op.flags_in = reader.scalar(fields.sources[2], Type::U64)?;
    }
    if op.flags_out != sgpr::DISCARD {
        op.flags_out =
            reader.register(if both { reader.field(14, 8) } else { fields.destination.into() });
    }
    Ok(Operation::Vector(op))
}

/// A copy of one register, such as to or from an accumulation register.
pub(super) fn copy(reader: &Reader, source: u32, destination: u16) -> Decoded {
    let op = Form::plain(Stem::Mov, Suffix::B32)
        .build(reader, &Fields::new([source, 0, 0], destination))?;
    Ok(Operation::Vector(op))
}

/// The instructions that are no function of one lane.
fn decode_move(reader: &Reader, fields: &Fields) -> Decoded<Option<Operation>> {
    let (to, [first, second, third]) = (fields.destination, fields.sources);
    let scalar = |code| reader.scalar(code, Type::B32);
    let read = |lane| {
        Ok(LaneOp::Read { to: reader.register(to.into()), from: reader.vector(first)?, lane })
    };
    let gather = |pattern, inactive| {
        Ok(LaneOp::Gather { to, from: reader.vector(first)?, pattern, inactive })
    };
    let inactive = [Inactive::Nothing, Inactive::Value, Inactive::Zero, Inactive::Value]
        [fields.high as usize & 3];
    let across = matches!(reader.opcode, O::VPermlanex16B32 | O::VPermlanex16VarB32);
    let half = |vgpr: u16| (vgpr % 128, Field::half(vgpr >= 128));
    let op: Decoded<_> = match reader.opcode {
        O::VNop | O::VPipeflush | O::VClrexcp => return Ok(Some(Operation::Control(Control::Nop))),
        O::VIllegal => Err(reader.illegal()),
        O::VAccvgprMovB32 => {
            return copy(reader, first + u32::from(FIRST_AGPR), to + FIRST_AGPR).map(Some);
        }
        O::VReadfirstlaneB32 => read(None),
        O::VReadlaneB32 => read(Some(scalar(second)?)),
        O::VWritelaneB32 => Ok(LaneOp::Write { to, value: scalar(first)?, lane: scalar(second)? }),
        O::VPermlane16B32 | O::VPermlanex16B32 => gather(
            Pattern::Sixteen { selectors: [scalar(second)?, scalar(third)?], across },
            inactive,
        ),
        O::VPermlane16VarB32 | O::VPermlanex16VarB32 => {
            gather(Pattern::VariableSixteen { selectors: reader.vector(second)?, across }, inactive)
        }
        O::VPermlane64B32 => gather(Pattern::OtherHalf, Inactive::Value),
        O::VPermlane16SwapB32 => {
            Ok(LaneOp::SwapRuns { registers: [to, reader.vector(first)?], run: 16 })
        }
        O::VPermlane32SwapB32 => {
            Ok(LaneOp::SwapRuns { registers: [to, reader.vector(first)?], run: 32 })
        }
        O::VSwapB32 => {
            Ok(LaneOp::Swap([to, reader.vector(first)?].map(|vgpr| (vgpr, Field::WHOLE))))
        }
        O::VSwapB16 => Ok(LaneOp::Swap([to, reader.vector(first)?].map(half))),
        _ => return Ok(None),
    };
    op.map(|op| Some(Operation::Lanes(op)))
}
