//! Random C expressions without undefined behaviour, and inputs that reach their corner cases.

use crate::support::Random;

const INTEGERS: [&str; 8] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"];
const FLOATS: [&str; 3] = ["f16", "f32", "f64"];
/// Pairs, for which there are packed instructions.
const PAIRS: [&str; 4] = ["i16x2", "u16x2", "f16x2", "f32x2"];

/// Each case reads three inputs of each kind: integer, `f16`, `f32` and `f64`.
pub const INPUTS: usize = 12;

/// In these, `@` is an operand, `$` the type and `%` the width less one. `differential.c` has the
/// helpers.
#[rustfmt::skip]
const ON_INTEGERS: [&str; 26] = [
    "@ + @", "@ - @", "@ * @", "@ * @ + @", "@ & @", "@ | @", "@ ^ @", "~@", "-@", "@ & ~@ | @",
    "(u64)@ << (@ & %)", "@ >> (@ & %)", "@ >> 3 & 31", "divide_$(@, @)", "remainder_$(@, @)",
    "E(min)(@, @)", "E(max)(@, @)", "E(min)(E(max)(@, @), @)", "E(add_sat)(@, @)", "E(sub_sat)(@, @)",
    "__builtin_popcountl(@)", "__builtin_clzg((u32)@, 32)", "__builtin_ctzg((u64)@, 64)",
    "__builtin_bswap32(@) + __builtin_bitreverse32(@)", "__builtin_rotateleft32(@, @)", "(__int128)@ * @ >> % >> 1",
];
#[rustfmt::skip]
const ON_FLOATS: [&str; 17] = [
    "@ + @", "@ - @", "@ * @", "@ / @", "-@", "E(fma)(@, @, @)", "E(sqrt)(@)", "E(abs)(@)", "E(floor)(@)",
    "E(ceil)(@)", "E(trunc)(@)", "E(rint)(@)", "E(round)(@)", "E(minimumnum)(@, @)", "E(maximumnum)(@, @)",
    "E(minimum)(@, @)", "E(maximum)(@, @)",
];
const ON_PAIRS: [&str; 7] = ["@ + @", "@ - @", "@ * @", "@ * @ - @", "-@", "@.yx", "@.xx"];
const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

fn any_type(random: &mut Random) -> &'static str {
    if random.below(2) == 0 { random.pick(&INTEGERS) } else { random.pick(&FLOATS) }
}

/// An expression for the bits of a random value.
pub fn case(random: &mut Random) -> String {
    let kind = any_type(random);
    format!(
        "BITS_{}({})",
        if FLOATS.contains(&kind) { kind } else { "u64" },
        expression(random, kind, 3)
    )
}

fn expression(random: &mut Random, kind: &str, depth: u32) -> String {
    let float = kind.starts_with('f');
    let pair = PAIRS.into_iter().find(|pair| pair.strip_suffix("x2") == Some(kind));
    let text = match (kind.strip_suffix("x2"), random.below(12)) {
        (Some(element), choice) if depth == 0 || choice < 3 => {
            format!(
                "({kind}){{{}, {}}}",
                expression(random, element, 0),
                expression(random, element, 0)
            )
        }
        (Some(_), _) => fill(random, kind, &ON_PAIRS, depth),
        (_, 0 | 1) if depth == 0 && float => {
            random.pick(&["-0.0", "0.5", "-1.0", "4.0", "3.25", "-1e-3"]).to_owned()
        }
        (_, 0 | 1) if depth == 0 => {
            random.pick(&["0", "1", "-7", "64", "255", "0x12345", "-0x87654321l"]).to_owned()
        }
        _ if depth == 0 => format!("IN_{}({})", if float { kind } else { "u64" }, random.below(3)),
        (_, 0 | 1) => {
            let from = any_type(random);
            format!("{}{}", detour(from, kind), expression(random, from, depth - 1))
        }
        (_, 2) => {
            let compared = any_type(random);
            let [a, b, c, d] =
                [compared, compared, kind, kind].map(|kind| expression(random, kind, depth - 1));
            format!("{a} {} {b} ? {c} : {d}", random.pick(&COMPARISONS))
        }
        (_, 3 | 4) if let Some(pair) = pair => {
            format!("difference_{kind}({})", expression(random, pair, depth))
        }
        (_, 5) => expression(random, kind, 0),
        _ => fill(random, kind, if float { &ON_FLOATS } else { &ON_INTEGERS }, depth),
    };
    format!("(({kind})({text}))")
}

/// A cast that keeps a conversion from being one of those that llc 23 gets wrong (`clamped-integers`).
pub fn detour(from: &str, to: &str) -> &'static str {
    match (from, to) {
        ("f32", "i16") => "(f64)",
        ("f16", "i64" | "u64") => "(f32)",
        _ => "",
    }
}

fn fill(random: &mut Random, kind: &str, templates: &[&str], depth: u32) -> String {
    let template = random.pick(templates).chars();
    let part = |symbol| match symbol {
        '@' => expression(random, kind, depth - 1),
        '$' => kind.to_owned(),
        '%' => (kind[1..].parse::<u32>().unwrap() - 1).to_string(),
        other => other.to_string(),
    };
    template.map(part).collect()
}

/// One set of inputs.
pub fn inputs(random: &mut Random) -> [u64; INPUTS] {
    std::array::from_fn(|index| match index / 3 {
        0 => integer(random),
        1 => float(random, 5, 10),
        2 => float(random, 8, 23),
        _ => float(random, 11, 52),
    })
}

fn integer(random: &mut Random) -> u64 {
    match random.below(4) {
        0 => (1_u64 << random.pick(&[0, 7, 8, 15, 16, 23, 24, 31, 32, 63]))
            .wrapping_sub(random.below(3)),
        1 => (random.bits() as i64 >> random.below(64)) as u64,
        _ => random.bits(),
    }
}

/// Zeros, subnormals, infinities and NaNs are about half of these.
fn float(random: &mut Random, exponent_bits: u32, fraction_bits: u32) -> u64 {
    let top = (1 << exponent_bits) - 1;
    let exponent = match random.below(8) {
        0 => 0,
        1 => random.pick(&[0, top]),
        2 => random.below(4),
        3 => top - random.below(4),
        4 | 5 => random.below(top),
        _ => top / 2 - 3 + random.below(16),
    };
    let any = random.bits() >> (64 - fraction_bits);
    let shift = random.below(fraction_bits.into());
    let fraction =
        random.pick(&[0, (1 << fraction_bits) - 1, any >> shift, any >> shift << shift, any, any]);
    (random.below(2) << exponent_bits | exponent) << fraction_bits | fraction
}
