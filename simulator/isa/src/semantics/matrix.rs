//! Matrix products: where each element is, and how they are summed.
//!
//! Products of `f32` or `f64` are a chain of fused multiply-adds. Narrower ones are summed in `f64`
//! and rounded once, since AMD does not publish how the hardware rounds them.

use super::byte_float::ByteFloat;
use super::half::{from_bfloat, to_bfloat};
use super::{Float, Half, Value, Vgpr};
use crate::instruction::{Field, Layout, MatrixOp, Operand, Scalar};
use crate::opcode::{Element, Product};

/// A lane, and the number of an element among those that the lane holds.
#[derive(Clone, Copy)]
struct Place {
    lane: usize,
    index: usize,
}

impl Place {
    fn field(self, bits: usize) -> Field {
        Field { shift: (self.index * bits % 32) as u8, bits: bits as u8 }
    }

    fn read(self, vgprs: &[Vgpr], bits: usize) -> u64 {
        let vgprs = &vgprs[self.index * bits / 32..];
        match bits {
            64 => Vgpr::read(vgprs, self.lane),
            _ => self.field(bits).extract(vgprs[0].0[self.lane].get(), false).into(),
        }
    }

    fn write(self, vgprs: &[Vgpr], bits: usize, value: u64) {
        let vgprs = &vgprs[self.index * bits / 32..];
        match bits {
            64 => Vgpr::write(vgprs, self.lane, value),
            _ => vgprs[0].0[self.lane].update(|old| self.field(bits).insert(old, value as u32)),
        }
    }
}

impl Element {
    fn widen(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::decode(bits),
            Self::F32 => f32::decode(bits).into(),
            Self::Xf32 => f32::decode(bits & !0x1fff).into(),
            Self::F16 => Half::decode(bits).widen(),
            Self::Bf16 => from_bfloat(bits as u16).into(),
            Self::Fp8 | Self::Bf8 | Self::Fp8Fnuz | Self::Bf8Fnuz => {
                ByteFloat::of(self).widen(bits as u8).into()
            }
            Self::I32 => i32::decode(bits).into(),
            Self::I8 => (bits as i8).into(),
            Self::I4 => ((bits as i8) << 4 >> 4).into(),
            Self::Iu8 | Self::Iu4 => bits as f64,
        }
    }

    fn narrow(self, value: f64, saturate: bool) -> u64 {
        match self {
            Self::F64 => value.encode(),
            Self::F16 => Half::narrow(value).encode(),
            Self::Bf16 => to_bfloat(value as f32).encode(),
            Self::I32 if saturate => (value as i32).encode(),
            Self::I32 => (value as i64 as i32).encode(),
            _ => f32::narrow(value).encode(),
        }
    }

    fn flushed(self, bits: u64) -> u64 {
        match self {
            Self::F32 => f32::decode(bits).flushed().encode(),
            Self::F16 => Half::decode(bits).flushed().encode(),
            Self::Bf16 => f32::decode(bits << 16).flushed().encode() >> 16,
            _ => bits,
        }
    }
}

/// gfx12 deals four runs of elements to the quarters of a wave in the order 0, 2, 1, 3.
fn dealt(run: usize, runs: usize) -> usize {
    if runs == 4 { run % 2 * 2 + run / 2 } else { run }
}

impl MatrixOp {
    /// Executes it in a wave of `lanes`, which has all the [registers](Self::visit_vgprs).
    /// `flushes_f32` says whether the mode flushes subnormal sources, and results.
    pub fn apply(&self, vgprs: &[Vgpr], lanes: usize, flushes_f32: [bool; 2]) {
        let Product { size, depth, blocks, elements: [input, _, output], .. } = self.product;
        let [flush_in, flush_out] =
            flushes_f32.map(|it| self.flushes || it && input == Element::F32);
        let [a, b] = [0, 1].map(|factor| self.lines(factor, vgprs, lanes, flush_in));
        let mut results = Vec::with_capacity(blocks * size * size);
        for (line, row) in a.chunks(depth).enumerate() {
            let block = line / size;
            for (j, column) in b[block * size * depth..].chunks(depth).take(size).enumerate() {
                let place = self.result_place(block, line % size, j, lanes);
                let step = |sum: f64, &(k, a): &(usize, f64)| match (input, column[k].1) {
                    (Element::F64, b) => a.mul_add(b, sum),
                    (Element::F32, b) => (a as f32).mul_add(b as f32, sum as f32).into(),
                    (_, b) => a * b + sum,
                };
                let row = &row[..self.product.stored_depth(0)];
                let sum = row.iter().fold(self.addend_at(place, vgprs), step);
                let bits = output.narrow(sum, self.saturate);
                results.push((place, if flush_out { output.flushed(bits) } else { bits }));
            }
        }
        for (place, bits) in results {
            place.write(&vgprs[self.destination.into()..], output.bits(), bits);
        }
    }

    /// The rows of A or the columns of B, block after block. Each has `depth` entries, of which a
    /// sparse row uses the first half. An entry is a value and its position in the line.
    fn lines(&self, factor: usize, vgprs: &[Vgpr], lanes: usize, flush: bool) -> Vec<(usize, f64)> {
        let Product { size, depth, blocks, elements, .. } = self.product;
        let (element, each) = (elements[factor], self.factor_elements(factor, lanes));
        let mut entries = vec![(0, 0.0); blocks * size * depth];
        for (line, entries) in entries.chunks_mut(depth).enumerate() {
            for (k, entry) in entries.iter_mut().enumerate().take(self.product.stored_depth(factor))
            {
                let place =
                    Place { lane: self.factor_lane(factor, line, k / each, each), index: k % each };
                let bits = place.read(&vgprs[self.factors[factor].into()..], element.bits());
                let value = element.widen(if flush { element.flushed(bits) } else { bits });
                let position = match self.positions.filter(|_| factor == 0) {
                    // Two of every four values are stored, and two bits say which of the four each is.
                    Some((vgpr, set)) => {
                        let index = (usize::from(set) * each + place.index) % 16;
                        k / 2 * 4 + Place { index, ..place }.read(&vgprs[vgpr.into()..], 2) as usize
                    }
                    None => k,
                };
                *entry = (position, if self.negate[factor][k % 2] { -value } else { value });
            }
        }
        entries
    }

    /// The lane that holds a line's `run`th run of `each` values.
    fn factor_lane(&self, factor: usize, line: usize, run: usize, each: usize) -> usize {
        let Product { size, blocks, .. } = self.product;
        match self.layout {
            Layout::Cdna { sharing, shared, .. } if factor == 0 => {
                let block = (line / size) >> sharing << sharing | usize::from(shared);
                (run * blocks + block) * size + line % size
            }
            Layout::Cdna { pattern, .. } => {
                let lane = run * blocks * size + line;
                match usize::from(pattern) {
                    0 => lane,
                    half @ (1 | 2) => lane % 32 + 32 * (half - 1),
                    3 => (lane + 16) % 64,
                    quarter => lane % 16 + 16 * (quarter - 4),
                }
            }
            Layout::Gfx11 { .. } => line,
            Layout::Gfx12 => dealt(run, self.product.stored_depth(factor) / each) * size + line,
        }
    }

    /// Where C and D have row `i` and column `j` of a block.
    fn result_place(&self, block: usize, i: usize, j: usize, lanes: usize) -> Place {
        let Product { size, blocks, elements: [.., output], .. } = self.product;
        let rows_at_once = lanes / size;
        match self.layout {
            Layout::Cdna { .. } => {
                // Bands of rows fill the lanes, and then the next registers.
                let height = if output == Element::F64 { 1 } else { 4 };
                let band = if size == 4 {
                    i / height * blocks + block
                } else {
                    (block * size + i) / height
                };
                Place {
                    lane: band % rows_at_once * size + j,
                    index: band / rows_at_once * height + i % height,
                }
            }
            Layout::Gfx11 { high } => {
                let (lane, vgpr) = (i % rows_at_once * size + j, i / rows_at_once);
                Place {
                    lane,
                    index: if output.bits() == 16 { 2 * vgpr + usize::from(high) } else { vgpr },
                }
            }
            Layout::Gfx12 => {
                let height = size / rows_at_once;
                Place { lane: dealt(i / height, rows_at_once) * size + j, index: i % height }
            }
        }
    }

    fn addend_at(&self, place: Place, vgprs: &[Vgpr]) -> f64 {
        let output = self.product.elements[2];
        let value = output.widen(match self.addend {
            Operand::Vector(first) => place.read(&vgprs[first.into()..], output.bits()),
            Operand::Scalar(Scalar::Constant(bits)) => bits,
            Operand::Scalar(_) => unreachable!("the decoder refuses scalar registers"),
        });
        let value = if self.absolute { value.abs() } else { value };
        if self.negate[2][0] { -value } else { value }
    }
}
