//! Matrix instructions, against the host's product of the same matrices.
//!
//! The simulator goes from an element to its register. These tests go the other way, by the formulas of AMD's
//! Matrix Instruction Calculator.

use gcnrt_abi::processor::Processor;
use simulator::isa::Decoder;
use simulator::isa::opcode::{Element, Product, Shape};

use crate::assembly::{Pieces, Vgprs};
use crate::support::Random;

/// The first registers of the operands.
const A: usize = 16;
const B: usize = 24;
const POSITIONS: usize = 32;
const C: usize = 40;
const D: usize = 72;

/// A block, a row or column, and a place in that.
type Coordinates = [usize; 3];

#[derive(Clone, Copy)]
struct Form {
    target: &'static str,
    mnemonic: &'static str,
    product: Product,
    lanes: usize,
}

impl Form {
    /// Those of the processor, but for gfx950's sparse ones, which are refused or are gfx942's.
    fn all(target: &'static str) -> Vec<Self> {
        let decoder =
            Decoder::new(Processor::from_name(target.split(' ').next().unwrap()).unwrap());
        let lanes = if target.starts_with("gfx9") || target.ends_with("64") { 64 } else { 32 };
        let forms = decoder.opcodes().filter_map(|(opcode, _)| match opcode.shape() {
            Shape::Matrix(product) => {
                Some(Self { target, mnemonic: opcode.mnemonic(), product, lanes })
            }
            _ => None,
        });
        forms.filter(|form| target != "gfx950" || !form.product.sparse).collect()
    }

    fn is(&self, generation: &str) -> bool {
        self.target.starts_with(generation)
    }

    /// How many values of A, B or C a lane holds.
    fn held(&self, matrix: usize) -> usize {
        let Product { size, depth, blocks, elements, sparse } = self.product;
        match matrix {
            2 => size * size * blocks / self.lanes,
            _ if self.is("gfx11") => depth,
            _ => (size * depth * blocks / self.lanes / if sparse && matrix == 0 { 2 } else { 1 })
                .max(32 / elements[matrix].bits()),
        }
    }

    /// The bits from one value to the next.
    fn pitch(&self, matrix: usize) -> usize {
        if matrix == 2 && self.is("gfx11") { 32 } else { self.product.elements[matrix].bits() }
    }

    fn text(&self, modifiers: &str) -> String {
        let words = |matrix| self.held(matrix) * self.pitch(matrix) / 32;
        let name = |first, matrix| format!("v[{first}:{}]", first + words(matrix) - 1);
        let (mnemonic, a, b, c, d) =
            (self.mnemonic, name(A, 0), name(B, 1), name(C, 2), name(D, 2));
        let each = |step: &dyn Fn(usize) -> String| String::from_iter((0..words(2)).map(step));
        if self.product.sparse {
            let copy = each(&|at| format!("v_mov_b32 v{}, v{}; ", D + at, C + at));
            format!("{copy}{mnemonic} {d}, {a}, {b}, v{POSITIONS} {modifiers}")
        } else if self.is("gfx90") {
            let write = each(&|at| format!("v_accvgpr_write_b32 a{at}, v{}; ", C + at));
            let read = each(&|at| format!("; v_accvgpr_read_b32 v{}, a{at}", D + at));
            let d = format!("a[0:{}]", words(2) - 1);
            format!("{write}{mnemonic} {d}, {a}, {b}, {d} {modifiers}{read}")
        } else {
            format!("{mnemonic} {d}, {a}, {b}, {c} {modifiers}")
        }
    }

    /// Which value of A or B a lane holds at `index`. The place of a sparse A's counts only stored values.
    fn in_factor(&self, matrix: usize, lane: usize, index: usize) -> Coordinates {
        let (Product { size, blocks, depth, sparse, .. }, held) = (self.product, self.held(matrix));
        let stored = if sparse && matrix == 0 { depth / 2 } else { depth };
        let run = match lane / size / blocks {
            _ if self.is("gfx11") => 0,
            quarter if self.is("gfx12") && stored / held == 4 => [0, 2, 1, 3][quarter],
            run => run,
        };
        [lane / size % blocks, lane % size, run * held + index]
    }

    fn in_result(&self, lane: usize, index: usize) -> Coordinates {
        let Product { size, elements: [.., result], .. } = self.product;
        let (block, row) = match (size, result) {
            _ if self.is("gfx11") => (0, self.lanes / 16 * index + lane / 16),
            _ if self.is("gfx12") => (0, 8 * (lane / 16 % 2) + 4 * (lane / 32) + index),
            (4, Element::F64) => (lane / 4 % 4, lane / 16),
            (_, Element::F64) => (0, 4 * index + lane / 16),
            (4, _) => (lane / 4, index),
            (16, _) => (index / 4, 4 * (lane / 16) + index % 4),
            _ => (index / 16, 8 * (index / 4) % 32 + 4 * (lane / 32) + index % 4),
        };
        [block, row, lane % size]
    }

    /// The bits of a small integer, which every type holds exactly.
    fn encode(&self, matrix: usize, value: i32) -> u64 {
        let single = (value as f32).to_bits();
        let fnuz = u32::from(self.is("gfx942"));
        let narrow = |bits: u32, fraction: u32, bias: u32| match value {
            0 => 0,
            _ => {
                single >> 31 << (bits - 1)
                    | ((single & 0x7fff_ffff) - ((127 - bias) << 23)) >> (23 - fraction)
            }
        };
        u64::from(match self.product.elements[matrix] {
            Element::F64 => return f64::from(value).to_bits(),
            Element::F32 | Element::Xf32 => single,
            Element::Bf16 => single >> 16,
            Element::F16 => narrow(16, 10, 15),
            Element::Fp8 => narrow(8, 3, 7 + fnuz),
            Element::Bf8 => narrow(8, 2, 15 + fnuz),
            integer => value as u32 & u32::MAX >> (32 - integer.bits()),
        })
    }

    fn put(
        &self,
        vgprs: &mut Vgprs,
        first: usize,
        matrix: usize,
        value: impl Fn(usize, usize) -> i32,
    ) {
        let (pitch, bits) = (self.pitch(matrix), self.product.elements[matrix].bits());
        for (lane, index) in
            (0..self.lanes * self.held(matrix)).map(|at| (at % self.lanes, at / self.lanes))
        {
            let (value, start) = (self.encode(matrix, value(lane, index)), index * pitch);
            for part in 0..bits.div_ceil(32) {
                *vgprs.word(first + start / 32 + part, lane) |=
                    ((value >> (32 * part)) as u32) << (start % 32);
            }
        }
    }

    /// Multiplies random matrices. `seen` gives the value that the modifiers make the instruction see of
    /// A, B or C, from the values in the registers.
    fn check(&self, pieces: &Pieces, piece: usize, signed: bool, seen: Seen) {
        let Product { depth, sparse, .. } = self.product;
        let random = &mut Random::new(piece as u64);
        let values = Vec::from_iter((0..4099).map(|_| random.below(5) as i32 - 2));
        let value = |matrix: usize, [block, line, place]: Coordinates| {
            let value = values[(matrix * 1361 + block * 1021 + line * 131 + place) % values.len()];
            if signed || matrix == 2 { value } else { value.abs() }
        };
        // Which two of four places in a row have the stored values.
        let pairs = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
        let position = |row: usize, stored: usize| pairs[(row + stored / 2 * 5) % 6][stored % 2];

        let mut before = Vgprs::new(|_, _| 0);
        self.put(&mut before, A, 0, |lane, index| value(0, self.in_factor(0, lane, index)));
        self.put(&mut before, B, 1, |lane, index| value(1, self.in_factor(1, lane, index)));
        self.put(&mut before, C, 2, |lane, index| value(2, self.in_result(lane, index)));
        for lane in (0..self.lanes).filter(|_| sparse) {
            for index in 0..self.held(0) {
                let [_, row, stored] = self.in_factor(0, lane, index);
                *before.word(POSITIONS, lane) |= (position(row, stored) as u32) << (2 * index);
            }
        }

        let mut expected = Vgprs::new(|_, _| 0);
        self.put(&mut expected, D, 2, |lane, index| {
            let [block, i, j] = self.in_result(lane, index);
            let term = |stored: usize| {
                let k = if sparse { stored / 2 * 4 + position(i, stored) } else { stored };
                seen(&value, 0, [block, i, stored]) * seen(&value, 1, [block, j, k])
            };
            (0..if sparse { depth / 2 } else { depth }).map(term).sum::<i32>()
                + seen(&value, 2, [block, i, j])
        });
        let after = pieces.run(piece, &before, 0).unwrap();
        for (vgpr, lane) in (0..32 * self.lanes).map(|at| (D + at / self.lanes, at % self.lanes)) {
            let (actual, expected) = (after.get(vgpr, lane), expected.get(vgpr, lane));
            // Negated zeros may add up to -0.
            let same = actual == expected || (actual, expected) == (1 << 31, 0);
            assert!(
                same,
                "{} {}: v{vgpr} of lane {lane} is {actual:x}, not {expected:x}",
                self.target, self.mnemonic
            );
        }
    }
}

type Seen = fn(&dyn Fn(usize, Coordinates) -> i32, usize, Coordinates) -> i32;

fn check_all(target: &'static str, count: usize) {
    let forms = Form::all(target);
    assert_eq!(forms.len(), count, "{target}");
    let pieces = Pieces::compile(target, forms.iter().map(|form| form.text("")));
    for (piece, form) in forms.iter().enumerate() {
        form.check(&pieces, piece, !form.mnemonic.contains("_iu"), |value, matrix, at| {
            value(matrix, at)
        });
    }
}

#[test]
fn every_product_of_cdna_is_the_hosts() {
    for (target, count) in [("gfx908", 20), ("gfx90a", 27), ("gfx942", 46), ("gfx950", 36)] {
        check_all(target, count);
    }
}

#[test]
fn every_product_of_rdna_is_the_hosts() {
    check_all("gfx1100", 6);
    check_all("gfx1100 -mwavefrontsize64", 6);
    check_all("gfx1200", 22);
    check_all("gfx1200 -mwavefrontsize64", 22);
}

#[test]
#[rustfmt::skip]
fn modifiers_move_and_negate_the_operands() {
    let check = |target, cases: &[(&str, &str, Seen)]| {
        let forms = Form::all(target);
        let form = |mnemonic| forms.iter().find(|form| form.mnemonic == mnemonic).unwrap();
        let pieces = Pieces::compile(target, cases.iter().map(|case| form(case.0).text(case.1))).checked();
        cases.iter().enumerate().for_each(|(piece, case)| form(case.0).check(&pieces, piece, true, case.2));
    };
    check("gfx942", &[
        ("v_mfma_f32_16x16x1_4b_f32", "cbsz:1 abid:1", |value, m, [block, line, k]| value(m, [block | usize::from(m == 0), line, k])),
        ("v_mfma_f32_16x16x1_4b_f32", "blgp:2", |value, m, [block, line, k]| value(m, [if m == 1 { block | 2 } else { block }, line, k])),
        ("v_mfma_f32_16x16x1_4b_f32", "blgp:3", |value, m, [block, line, k]| value(m, [if m == 1 { (block + 1) % 4 } else { block }, line, k])),
        ("v_mfma_f32_16x16x4_f32", "blgp:6", |value, m, [block, line, k]| value(m, [block, line, if m == 1 { 2 } else { k }])),
        ("v_mfma_f64_16x16x4_f64", "neg:[0,1,1]", |value, m, at| value(m, at) * [1, -1, -1][m]),
    ]);
    check("gfx1100", &[
        ("v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0]", |value, m, at| value(m, at)),
        ("v_wmma_i32_16x16x16_iu4", "neg_lo:[1,0,0]", |value, m, at| value(m, at) & if m == 1 { 15 } else { -1 }),
        ("v_wmma_f32_16x16x16_f16", "neg_lo:[1,0,0] neg_hi:[0,0,1]", |value, m, at| match m {
            0 if at[2] % 2 == 0 => -value(m, at),
            2 => value(m, at).abs(),
            _ => value(m, at),
        }),
    ]);
}

#[test]
fn a_product_of_doubles_is_a_chain_of_fused_multiply_adds() {
    let pieces =
        Pieces::compile("gfx90a", ["v_mfma_f64_16x16x4f64 v[72:79], v[16:17], v[24:25], 1.0"]);
    let double = |first: usize, lane: usize| ((first * 64 + lane) as f64).sin();
    let before =
        Vgprs::new(|vgpr, lane| (double(vgpr & !1, lane).to_bits() >> (vgpr % 2 * 32)) as u32);
    let after = pieces.run(0, &before, 0).unwrap();
    for (i, j) in (0..256).map(|at| (at / 16, at % 16)) {
        let sum =
            (0..4).fold(1.0, |sum, k| double(A, 16 * k + i).mul_add(double(B, 16 * k + j), sum));
        let [low, high] =
            [0, 1].map(|word| u64::from(after.get(D + i / 4 * 2 + word, i % 4 * 16 + j)));
        assert_eq!(f64::from_bits(high << 32 | low), sum);
    }
}
