//! Addresses an array of fixed size by a 32-bit offset, in a region that is one loop.
//!
//! The hardware adds a lane's 32-bit offset to a base that the wave shares, at no cost. clang's 64-bit
//! subscripts take two instructions for each sum instead. An access to such an array lies inside it,
//! so its offset is right modulo 2^32. The last subscript's constant goes into the instruction:
//!
//! ```text
//! a[i - 1][j + 1]    is at    (a + SIZE - bias) + u32((i - 1) * ROW + j * SIZE + bias)
//! ```
//!
//! So neighbours in a row share one offset. The bias keeps that from falling below 0.
//!
//! An inner loop keeps its subscripts: unrolled, its neighbouring accesses can become one wide one.

use std::collections::HashSet;
use std::ops::Range;

use crate::ir::{Block, Builder, Instruction, Module, Opcode, Value};
use crate::shape::{Parallel, body_of, flow, is_flangs, origin};

/// The sizes of array that qualify. A smaller one may be better off in registers.
const SIZES: Range<u64> = 4096..1 << 30;

/// The constants that every processor's instructions have room for, with any of them as the bias.
const NEAR: Range<i64> = -1024..1024;

/// The address of an element: `array + constant + the sum of index * stride`.
struct Element<'m> {
    address: Instruction<'m>,
    array: Value<'m>,
    constant: i64,
    terms: Vec<(Value<'m>, i64)>,
}

pub fn run(module: &Module) {
    if !is_flangs(module) {
        shorten_all(module, |headers| headers.len() == 1, Element::at);
    }
}

/// By now flang's loops are written out, some in two versions. It has one subscript for all dimensions.
pub fn run_for_flang(module: &Module) {
    if is_flangs(module) {
        let are_apart = |headers: &HashSet<Block>| {
            headers.iter().all(|&it| flow::blocks_from(it).intersection(headers).count() == 1)
        };
        shorten_all(module, are_apart, |address| Some(Element::at(address)?.multiplied_out()));
    }
}

fn shorten_all<'m>(
    module: &'m Module,
    is_one_loop: impl Fn(&HashSet<Block<'m>>) -> bool,
    read: impl Fn(Instruction<'m>) -> Option<Element<'m>>,
) {
    for body in Parallel::all(module).map(|parallel| body_of(parallel.outlined)) {
        if is_one_loop(&flow::loop_headers(body)) {
            let elements = Vec::from_iter(body.instructions().filter_map(&read));
            let bias = elements.iter().map(|it| it.constant).fold(0, i64::max);
            elements.iter().for_each(|element| element.shorten(bias));
        }
    }
}

/// A subscript as a value and a near constant in bytes, whose sum it is modulo 2^32.
fn split(index: Value<'_>, stride: i64) -> Option<(Value<'_>, i64)> {
    let near = |constant: Value, scale| {
        constant.as_int()?.checked_mul(scale).filter(|it| NEAR.contains(it))
    };
    if index.is_constant() {
        return Some((index.ty().zero(), near(index, stride)?));
    }
    let narrow = index.matches(Opcode::LLVMSExt).or(index.matches(Opcode::LLVMZExt));
    let index = narrow.filter(|[it]| it.ty().bits() == Some(32)).map_or(index, |[it]| it);
    [(Opcode::LLVMAdd, stride), (Opcode::LLVMSub, -stride)].into_iter().find_map(
        |(opcode, scale)| {
            let [rest, constant] = index.matches(opcode)?;
            Some((rest, near(constant, scale)?))
        },
    )
}

impl<'m> Element<'m> {
    /// An address that is only formed, such as `&a[-1]`, need not be inside the array.
    fn at(address: Instruction<'m>) -> Option<Self> {
        let is_access = |user: &Value| {
            user.loaded_from().is_some()
                || user.matches(Opcode::LLVMStore).is_some_and(|[value, _]| value != *address)
        };
        address.indexed_type().filter(|_| address.users().iter().all(is_access))?;
        let (mut element, mut size) =
            (Self { address, array: *address, constant: 0, terms: vec![] }, 0);
        while let Some([outer, first, index]) = element.array.matches(Opcode::LLVMGetElementPtr) {
            let array =
                element.array.as_instruction()?.indexed_type().filter(|_| first.is_null())?;
            let stride = i64::try_from(array.elements()?.0.size()).ok()?;
            let (index, constant) =
                split(index, stride).filter(|_| element.terms.is_empty()).unwrap_or((index, 0));
            (index.ty().bits()? >= 32).then_some(())?;
            element.terms.push((index, stride));
            element.constant += constant;
            (element.array, size) = (outer, array.size());
        }
        // An array in a structure or behind a pointer may be longer than its type says.
        let whole = origin(element.array);
        let is_whole = whole.as_parameter().is_some() || whole.as_variable().is_some();
        (is_whole && SIZES.contains(&size)).then_some(element)
    }

    /// The same with its sums and products by constants taken apart, so that it has one constant. What
    /// is not near of that becomes a term.
    fn multiplied_out(mut self) -> Self {
        let (mut pending, mut constant) = (std::mem::take(&mut self.terms), self.constant);
        while let Some((index, stride)) = pending.pop() {
            let factor =
                index.matches(Opcode::LLVMMul).and_then(|[rest, by]| Some((rest, by.as_int()?)));
            if let Some(value) = index.as_int() {
                constant = constant.wrapping_add(value.wrapping_mul(stride));
            } else if let Some([narrow]) =
                index.matches(Opcode::LLVMSExt).filter(|[it]| it.ty().bits() == Some(32))
            {
                pending.push((narrow, stride));
            } else if let Some([left, right]) = index.matches(Opcode::LLVMAdd) {
                pending.extend([(left, stride), (right, stride)]);
            } else if let Some([left, right]) = index.matches(Opcode::LLVMSub) {
                pending.extend([(left, stride), (right, stride.wrapping_neg())]);
            } else if let Some((rest, by)) = factor {
                pending.push((rest, stride.wrapping_mul(by)));
            } else {
                self.terms.push((index, stride));
            }
        }
        self.constant =
            constant.wrapping_sub(NEAR.start).rem_euclid(NEAR.end - NEAR.start) + NEAR.start;
        self.terms.push((self.address.module().int(32, 1), constant.wrapping_sub(self.constant)));
        self
    }

    fn shorten(&self, bias: i64) {
        let (builder, module) = (Builder::before(self.address), self.address.module());
        let term = |&(index, stride)| {
            builder.binary(Opcode::LLVMMul, builder.resize(index, 32), module.int(32, stride))
        };
        let offset = self
            .terms
            .iter()
            .map(term)
            .fold(module.int(32, bias), |sum, it| builder.binary(Opcode::LLVMAdd, sum, it));
        let base =
            builder.offset(module.integer(8), self.array, &[module.int(64, self.constant - bias)]);
        self.address.supersede_with(builder.offset(
            module.integer(8),
            base,
            &[builder.resize(offset, 64)],
        ));
    }
}
