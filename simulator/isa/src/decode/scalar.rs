//! The scalar arithmetic encodings: SOP1, SOP2, SOPC and SOPK.

use super::reader::{LITERAL, Reader};
use super::{Decoded, control};
use crate::instruction::{Operation, Scalar, ScalarForm, ScalarOp, sgpr};
use crate::opcode::{Effect, Encoding, Shape, Source, Suffix};
use crate::semantics::Class;

pub(super) fn decode(reader: &Reader) -> Decoded {
    if let Some(operation) = control::decode(reader)? {
        return Ok(operation);
    }
    let Shape::Arithmetic(stem, suffix, sources, effect) = reader.opcode.shape() else {
        return Err(reader.unknown());
    };
    let semantics = reader.semantics(Class::Scalar, (stem, suffix))?;
    let own = reader.field(22, 16);
    let source = |index: usize| {
        let code = match (sources[index], reader.encoding) {
            (Source::Constant, Encoding::Sopk) if suffix == Suffix::U32 => {
                return Ok(Scalar::Constant(reader.field(15, 0).into()));
            }
            (Source::Constant, Encoding::Sopk) => {
                return Ok(Scalar::Constant(reader.signed_field(15, 0) as u64));
            }
            (Source::Constant, _) => LITERAL,
            (Source::Operand(0), _) => reader.field(7, 0),
            (Source::Operand(_), _) => reader.field(15, 8),
            (Source::Destination, _) => own,
            (Source::Exec, _) => sgpr::EXEC.into(),
        };
        reader.scalar(code, semantics.sources[index])
    };
    let to = reader.register(own);
    let (form, destination) = match effect {
        Effect::SaveExec | Effect::WriteExec => {
            (ScalarForm::Exec { to, old: effect == Effect::SaveExec }, sgpr::EXEC)
        }
        Effect::Relative(operands) => (ScalarForm::Relative { source: operands & 1 != 0 }, to),
        Effect::Plain if semantics.rounds() => (ScalarForm::Rounded, to),
        Effect::Plain | Effect::ToScalar => (ScalarForm::Plain, to),
    };
    let sources = [source(0)?, source(1)?, source(2)?];
    Ok(Operation::Scalar(ScalarOp::new(semantics, sources, destination, form)))
}
