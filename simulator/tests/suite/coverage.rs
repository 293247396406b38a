//! How many of a processor's opcodes the simulator executes. `--nocapture` shows the figures and what is missing.

use std::collections::BTreeMap;

use gcnrt_abi::processor::Processor;
use simulator::FaultKind;
use simulator::isa::instruction::Operation;
use simulator::isa::{Decoder, Opcode};

use crate::support::Gpu;

/// Formatted buffers, interpolation, cube maps and ray tracing. The encodings of images and exports have no table.
fn is_for_graphics(opcode: Opcode) -> bool {
    ["_format_", "v_interp_", "v_cube", "ds_bvh_"].iter().any(|it| opcode.mnemonic().contains(it))
}

/// Operand bits, of which each opcode accepts some: zeros, vector registers, two offsets or a message.
const OPERANDS: [u64; 7] = [0, 0x100, 0x100 << 32, 0x2_0100 << 32, 0x402_0100 << 32, 1, 0x83];

/// For each opcode that is not for graphics, whether a wave gets through it, or to a fault that its operands explain.
fn executed(target: &str) -> BTreeMap<Opcode, bool> {
    let decoder = Decoder::new(Processor::from_name(target).unwrap());
    let (mut executed, mut tries) = (BTreeMap::new(), BTreeMap::new());
    for (opcode, first) in decoder.opcodes().filter(|it| !is_for_graphics(it.0)) {
        executed.insert(opcode, false);
        // VOPD's table is of its second operation, and a move goes first.
        let first = first | if opcode.mnemonic().starts_with("v_dual") { 8 << 22 } else { 0 };
        let words = OPERANDS.iter().find_map(|operands| {
            let words = [first | *operands as u32, (operands >> 32) as u32, 0];
            let instruction = decoder.decode(0, &words)?;
            let own = instruction.opcode == Some(opcode) || opcode.mnemonic().starts_with("v_dual");
            (own && !matches!(instruction.operation, Operation::Invalid(_)))
                .then(|| words[..usize::from(instruction.bytes) / 4].to_vec())
        });
        tries.extend(words.map(|words| (opcode, words)));
    }

    // The descriptor in `s[0:3]` is that of an empty buffer.
    let list = |words: &Vec<u32>| Vec::from_iter(words.iter().map(u32::to_string)).join(",");
    let code = String::from_iter(tries.values().map(|words| {
        format!(
            r".p2align 5\ns_mov_b64 s[0:1], 0\ns_mov_b64 s[2:3], 0\n.long {}\ns_endpgm\n",
            list(words)
        )
    }));
    let source = format!(
        r#"__asm__(".text\n.globl tries\n.protected tries\n.type tries,@function\n.p2align 5\ntries:\n{code}");
           KERNEL jump(u64 to) {{ __asm__ volatile("s_setpc_b64 %0" :: "s"(to) : "v40"{}); }}"#,
        if target.starts_with("gfx9") { r#", "a40""# } else { "" }
    );
    let gpu = Gpu::compile_unchecked(target, &source);
    let start = gpu.image.symbol("tries").unwrap().address;
    for (opcode, address) in tries.into_keys().zip((start..).step_by(32)) {
        use FaultKind::*;
        let fault = gpu.run("jump", 1, 1, &[address]).err().map(|fault| fault.kind);
        let explained = |kind| {
            matches!(
                kind,
                WildPointer { .. }
                    | MisalignedAtomic { .. }
                    | LdsOutOfRange { .. }
                    | StackOverflow { .. }
                    | ScratchNotSetUp
                    | RegisterOutOfRange
                    | WildJump(_)
                    | Trap(_)
                    | Halt
            )
        };
        executed.insert(opcode, fault.is_none_or(explained));
    }
    executed
}

#[test]
fn at_least_95_percent_of_the_opcodes_that_are_not_for_graphics_execute() {
    for target in ["gfx90a", "gfx942", "gfx1100"] {
        let opcodes = executed(target);
        let missing = Vec::from_iter(opcodes.iter().filter(|it| !it.1).map(|it| it.0.mnemonic()));
        let (all, done) = (opcodes.len(), opcodes.len() - missing.len());
        println!("{target}: {done} of {all}, without {}", missing.join(" "));
        assert!(all > 1000 && 100 * done >= 95 * all, "{target}: {done} of {all}");
    }
}
