//! What the mnemonic of a matrix instruction says, such as `v_mfma_f32_16x16x4_4b_f16`.

use crate::shape::camel_case;

const INPUTS: [&str; 10] = ["f64", "f32", "xf32", "f16", "bf16", "fp8", "bf8", "i8", "iu8", "iu4"];

/// The source text of a `Shape`, given the words after `v`.
pub fn shape(words: &[&str]) -> Option<String> {
    let [kind, result, sizes, ref rest @ ..] = *words else { return None };
    let [size, _, last] = *Vec::from_iter(sizes.splitn(3, 'x')) else { return None };
    let (depth, joined) = last.split_at(last.find(char::is_alphabetic).unwrap_or(last.len()));
    let (size, depth) = (size.parse::<u32>().ok()?, depth.parse::<u32>().ok()?);
    let mut inputs = rest.iter().chain([&joined]).filter(|word| INPUTS.contains(word));
    let a = inputs.next()?;
    let [a, b, result] = [a, inputs.next().unwrap_or(a), &result].map(|word| camel_case(word));

    // Before gfx940 the name leaves out the blocks: there are as many as it takes to fill a wave.
    let blocks_for = |values_in_a_lane: u32| 64 * values_in_a_lane / (size * depth);
    let blocks = match joined {
        "" => rest.iter().find_map(|word| word.strip_suffix('b')?.parse().ok()).unwrap_or(1),
        "f32" | "f64" => blocks_for(1),
        "bf16" if rest != ["1k"] => blocks_for(2),
        _ => blocks_for(4),
    };
    let sparse = if kind.starts_with('s') { ".sparse()" } else { "" };
    let elements = format!("[Element::{a}, Element::{b}, Element::{result}]");
    Some(format!("Matrix(Product::of({size}, {depth}, {blocks}, {elements}){sparse})"))
}
