//! The scalar arithmetic encodings: SOP1, SOP2, SOPC and SOPK.

use super::reader::{LITERAL, Reader};
use super::{Decoded, control};
use crate::instruction::{Operation, Scalar, ScalarForm, ScalarOp, sgpr};
use crate::meaning::Variant;

pub(super) fn decode(reader: &Reader, name: &str) -> Decoded {
    if let Some(operation) = control::decode(reader, name)? {
        return Ok(operation);
    }
    let (first, second, own) = (reader.field(7, 0), reader.field(15, 8), reader.field(22, 16));
    let (stem, types) = name[2..].split_once('_').ok_or_else(|| reader.unknown())?;
    let exec = sgpr::EXEC.into();
    let (mut form, mut destination) = (ScalarForm::Plain, reader.register(own));
    // Many instructions are another with its operands in other places. In SOPK, `LITERAL` stands
    // for the immediate.
    let (stem, types, codes) = match (stem, types.split_once('_')) {
        (_, Some((exec_form @ ("saveexec" | "wrexec"), types))) => {
            form = ScalarForm::Exec { to: destination, old: exec_form == "saveexec" };
            destination = sgpr::EXEC;
            (stem, types, [first, exec, 0])
        }
        ("movrels" | "movreld", _) => {
            form = ScalarForm::Relative { source: stem == "movrels" };
            ("mov", types, [first, 0, 0])
        }
        ("cmov", _) => ("cselect", types, [first, own, 0]),
        ("bitset0" | "bitset1", _) => (stem, types, [first, own, 0]),
        ("fmac", _) => ("fma", types, [first, second, own]),
        ("fmaak", _) => ("fma", types, [first, second, LITERAL]),
        ("fmamk", _) => ("fma", types, [first, LITERAL, second]),
        ("movk", _) => ("mov", "b32", [LITERAL, 0, 0]),
        ("cmovk", _) => ("cselect", "b32", [LITERAL, own, 0]),
        ("addk" | "mulk" | "cmpk", _) => (&stem[..3], types, [own, LITERAL, 0]),
        _ => (stem, types, [first, second, 0]),
    };
    let meaning = reader.meaning(&format!("s_{stem}_{types}"), Variant::default())?;
    let source = |index: usize| match (reader.encoding, codes[index]) {
        ("sopk", LITERAL) if types.ends_with("u32") => {
            Ok(Scalar::Constant(reader.field(15, 0).into()))
        }
        ("sopk", LITERAL) => Ok(Scalar::Constant(reader.signed_field(15, 0) as u64)),
        (_, code) => reader.scalar(code, meaning.sources[index]),
    };
    let sources = [source(0)?, source(1)?, source(2)?];
    Ok(Operation::Scalar(ScalarOp::new(meaning, sources, destination, form)))
}
