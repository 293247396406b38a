//! Asks LLVM's disassembler about every opcode number of every encoding.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use gcnrt_abi::processor::Processor;
use toolchain::Llvm;

/// Where an instruction's first word shows its encoding, and where it keeps its opcode.
pub struct Encoding {
    pub name: &'static str,
    pub mask: u32,
    pub value: u32,
    pub shift: u32,
    pub bits: u32,
    /// Values for the other bits of the first two words. The disassembler accepts each opcode with
    /// one of them.
    operands: &'static [u64],
}

/// A generation's encodings. Where two match a word, the earlier one is meant.
#[rustfmt::skip]
pub fn encodings(generation: u32) -> Vec<Encoding> {
    const ZEROS: &[u64] = &[0];
    const VGPR: &[u64] = &[0, 0x100];
    const VGPRS: &[u64] = &[0, 0x100 << 32, 0x2_0100 << 32, 0x402_0100 << 32, 0x1800_0100_0000_4000];
    // Without a scalar address, and with the bit that makes an atomic return the old value.
    const FLAT: &[u64] = &[0, 0x7f << 48, 0x7d << 48, 0x7c << 48, 0x7c, 1 << 16, 1 << 14, 1 << 52];
    const BUFFER: &[u64] = &[0, 1 << 14, 1 << 16, 1 << 55, 3 << 54 | 1 << 52];
    // Some exist only for the global data share.
    const DS: &[u64] = &[0, 1 << 16, 1 << 17];
    let encoding = |name, mask, value, shift, bits, operands| Encoding { name, mask, value, shift, bits, operands };
    let mut encodings = vec![
        encoding("sop1", 0xff80_0000, 0xbe80_0000, 8, 8, ZEROS),
        encoding("sopc", 0xff80_0000, 0xbf00_0000, 16, 7, ZEROS),
        encoding("sopp", 0xff80_0000, 0xbf80_0000, 16, 7, ZEROS),
        encoding("sopk", 0xf000_0000, 0xb000_0000, 23, 5, ZEROS),
        encoding("sop2", 0xc000_0000, 0x8000_0000, 23, 7, ZEROS),
        encoding("vopc", 0xfe00_0000, 0x7c00_0000, 17, 8, ZEROS),
        encoding("vop1", 0xfe00_0000, 0x7e00_0000, 9, 8, VGPR),
        encoding("vop2", 0x8000_0000, 0x0000_0000, 25, 6, ZEROS),
    ];
    encodings.extend(match generation {
        9 => [
            encoding("vop3p", 0xff80_0000, 0xd380_0000, 16, 7, VGPRS),
            encoding("vop3", 0xfc00_0000, 0xd000_0000, 16, 10, VGPRS),
            encoding("smem", 0xfc00_0000, 0xc000_0000, 18, 8, ZEROS),
            encoding("ds", 0xfc00_0000, 0xd800_0000, 17, 8, &DS[..2]),
        ],
        _ => [
            encoding("vop3p", 0xff00_0000, 0xcc00_0000, 16, 7, VGPRS),
            encoding("vop3", 0xfc00_0000, 0xd400_0000, 16, 10, VGPRS),
            encoding("smem", 0xfc00_0000, 0xf400_0000, if generation < 12 { 18 } else { 13 }, 8, ZEROS),
            encoding("ds", 0xfc00_0000, 0xd800_0000, 18, 8, DS),
        ],
    });
    let segment = if generation < 11 { 14 } else { 16 };
    encodings.extend(match generation {
        ..12 => [
            encoding("flat", 0xfc00_0000 | 3 << segment, 0xdc00_0000, 18, 7, FLAT),
            encoding("scratch", 0xfc00_0000 | 3 << segment, 0xdc00_0000 | 1 << segment, 18, 7, FLAT),
            encoding("global", 0xfc00_0000 | 3 << segment, 0xdc00_0000 | 2 << segment, 18, 7, FLAT),
            encoding("buffer", 0xfc00_0000, 0xe000_0000, 18, if generation == 9 { 7 } else { 8 }, BUFFER),
        ],
        _ => [
            encoding("flat", 0xff00_0000, 0xec00_0000, 14, 8, FLAT),
            encoding("scratch", 0xff00_0000, 0xed00_0000, 14, 8, FLAT),
            encoding("global", 0xff00_0000, 0xee00_0000, 14, 8, FLAT),
            encoding("buffer", 0xfc00_0000, 0xc400_0000, 14, 8, BUFFER),
        ],
    });
    if generation >= 11 {
        // Both halves number their operations alike, so the second is listed, beside a move in the
        // first.
        encodings.push(encoding("vopd", 0xfc00_0000, 0xc800_0000, 17, 5, &[8 << 22]));
    }
    encodings
}

/// Each instruction that a processor has: the index of its encoding, its opcode and its mnemonic.
pub fn instructions(
    llvm: &Llvm,
    processor: &Processor,
    encodings: &[Encoding],
) -> Result<Vec<(usize, u32, String)>> {
    // It serves as a literal where one is needed, and is an instruction of its own where not.
    const S_NOP: u128 = 0xbf80_0000;
    let mut probes = String::new();
    for encoding in encodings {
        let short =
            encoding.name.starts_with("sop") || ["vopc", "vop1", "vop2"].contains(&encoding.name);
        let tail = if short { S_NOP << 32 | S_NOP << 64 } else { 0 };
        for opcode in 0..1 << encoding.bits {
            for &operands in encoding.operands {
                let words = u128::from(encoding.value | opcode << encoding.shift)
                    | u128::from(operands)
                    | tail;
                writeln!(probes, "{:?}", &words.to_le_bytes()[..12])?;
            }
        }
    }

    let mut command = llvm.command("llvm-mc")?;
    command.args(["--triple=amdgcn-amd-amdhsa", "--disassemble", "--show-encoding"]);
    // gfx12 has the moves of half a register too, but LLVM 22 decodes them there only if asked.
    command.args((processor.generation() >= 11).then_some("--mattr=+real-true16"));
    command
        .arg(format!("--mcpu={processor}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().context("cannot start llvm-mc")?;
    child.stdin.take().context("llvm-mc has no input")?.write_all(probes.as_bytes())?;
    // Its status is 1, because most probes are no instruction.
    let output = child.wait_with_output()?;
    ensure!(
        output.status.code().is_some() && !output.stdout.is_empty(),
        "llvm-mc failed for {processor}"
    );

    let instruction = |line: &str| {
        let (text, bytes) = line.split_once("; encoding: [")?;
        let mut bytes = bytes
            .split([',', ']'])
            .map(|byte| u32::from_str_radix(byte.strip_prefix("0x")?, 16).ok());
        let word = (0..4).try_fold(0, |word, index| Some(word | bytes.next()?? << (8 * index)))?;
        let index = encodings.iter().position(|encoding| word & encoding.mask == encoding.value)?;
        let opcode = word >> encodings[index].shift & ((1 << encodings[index].bits) - 1);
        let mnemonic = text.rsplit("::").next()?.split_whitespace().next()?;
        Some((index, opcode, mnemonic.trim_end_matches("_e32").trim_end_matches("_e64").to_owned()))
    };
    Ok(String::from_utf8(output.stdout)?.lines().filter_map(instruction).collect())
}
