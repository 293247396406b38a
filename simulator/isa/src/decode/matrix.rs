//! The matrix instructions that VOP3P shelters: CDNA's MFMA and SMFMAC, and RDNA's WMMA and SWMMAC.

use gcnrt_abi::processor::Family;

use super::Decoded;
use super::reader::{LITERAL, Reader};
use crate::instruction::{FIRST_AGPR, Layout, MatrixOp, Operand, Operation, Scalar};
use crate::opcode::{Element, Product};
use crate::semantics::Type;

pub(super) fn decode(reader: &Reader, mut product: Product) -> Decoded {
    let [a, b, c] = [32, 41, 50].map(|low| reader.field(low + 8, low));
    for (factor, element) in product.elements[..2].iter_mut().enumerate() {
        *element = match (*element, reader.bit(61 + factor as u32)) {
            (Element::Iu8, true) => Element::I8,
            (Element::Iu4, true) => Element::I4,
            (other, _) => reader.element(other),
        };
    }
    let destination = reader.vgpr(0);
    let op = MatrixOp {
        product,
        layout: Layout::Gfx12,
        factors: [reader.vector(a)?, reader.vector(b)?],
        addend: match product.sparse {
            true => Operand::Vector(destination),
            false => addend(reader, c, product.elements[2])?,
        },
        destination,
        positions: if product.sparse { Some((reader.vector(c)?, 0)) } else { None },
        negate: [[false; 2]; 3],
        absolute: false,
        saturate: false,
        flushes: false,
    };
    let op = if reader.generation == 9 { cdna(reader, op)? } else { rdna(reader, op) };
    Ok(Operation::Matrix(Box::new(op)))
}

fn addend(reader: &Reader, code: u32, element: Element) -> Decoded<Operand> {
    let kind = match element {
        Element::F64 => Type::F64,
        Element::F16 => Type::F16,
        _ => Type::F32,
    };
    match reader.operand(code, kind)? {
        _ if code == LITERAL => Err(reader.illegal()),
        Operand::Scalar(Scalar::Word(_) | Scalar::Pair(_)) => Err(reader.illegal()),
        // A constant `bf16` is the top of the `f32`.
        Operand::Scalar(Scalar::Constant(bits)) if element == Element::Bf16 && code >= 240 => {
            Ok(Operand::Scalar(Scalar::Constant(bits >> 16)))
        }
        operand => Ok(operand),
    }
}

fn cdna(reader: &Reader, mut op: MatrixOp) -> Decoded<MatrixOp> {
    let bank = |accumulates: bool| if accumulates { FIRST_AGPR } else { 0 };
    op.factors = [op.factors[0] + bank(reader.bit(59)), op.factors[1] + bank(reader.bit(60))];
    let results = bank(reader.bit(15) || !reader.family.has_unified_registers());
    op.destination += results;
    if let Operand::Vector(first) = &mut op.addend {
        *first += results;
    }

    let Product { size, depth, blocks, elements: [input, ..], .. } = op.product;
    op.flushes = reader.family == Family::Gfx90a && matches!(input, Element::F16 | Element::Bf16);
    let [sharing, shared, pattern] =
        [(10, 8), (14, 11), (63, 61)].map(|(high, low)| reader.field(high, low) as u8);
    op.layout = Layout::Cdna { sharing: 0, shared: 0, pattern: 0 };
    if let Some((_, set)) = &mut op.positions {
        // gfx950's deeper products, whose B takes eight registers, arrange it in another way.
        if size * depth * input.bits() / 64 > 128 {
            return Err(reader.unknown());
        }
        *set = if sharing % 4 == 0 { shared } else { 0 };
    } else if input == Element::F64 {
        if reader.family == Family::Gfx94 {
            op.negate = [0, 1, 2].map(|matrix| [pattern >> matrix & 1 != 0; 2]);
        }
    } else if 1 << sharing <= blocks {
        op.layout = Layout::Cdna { sharing, shared: shared % (1 << sharing), pattern };
    } else {
        return Err(reader.illegal());
    }
    Ok(op)
}

fn rdna(reader: &Reader, mut op: MatrixOp) -> MatrixOp {
    if reader.generation == 11 {
        op.layout = Layout::Gfx11 { high: reader.bit(13) };
    }
    if let Some((_, set)) = &mut op.positions {
        *set = reader.field(12, 11) as u8;
    }
    if op.product.elements[2] == Element::I32 {
        op.saturate = reader.bit(15);
        return op;
    }
    if op.product.elements[0].bits() == 16 {
        op.negate[0] = [reader.bit(61), reader.bit(8)];
        op.negate[1] = [reader.bit(62), reader.bit(9)];
    }
    if !op.product.sparse {
        (op.negate[2], op.absolute) = ([reader.bit(63); 2], reader.bit(10));
    }
    op
}
