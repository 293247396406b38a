//! Each fault names its cause, and no input makes the simulator panic.

use gcnrt_abi::processor::Processor;
use simulator::{
    Access, Config, Device, Disagreement, Dispatch, Fault, FaultKind, LoadError, Memory,
    check_listing,
};

use crate::support::{Gpu, Random, clang};

fn fault_of(target: &str, body: &str) -> Fault {
    let gpu =
        Gpu::compile_unchecked(target, &format!("KERNEL faulty(volatile u32 *p) {{\n{body}\n}}"));
    gpu.run("faulty", 3, 100, &[gpu.upload(&[0; 100])]).unwrap_err()
}

#[test]
fn a_wild_pointer_names_thread_line_and_allocation() {
    let fault =
        fault_of("gfx90a -g", "p[THREAD] = 1;\np[TEAM == 2 && THREAD == 70 ? 202 : 0] = 2;");
    let text = fault.to_string();
    for part in [
        "kernel `faulty`: memory fault: write of 4 bytes",
        "8 bytes after the nearest allocation, 800 bytes of device memory",
        "team 2, thread 70: `",
        "kernel.c:3",
    ] {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[test]
fn a_load_may_run_past_the_end_only_if_it_is_aligned_to_its_size() {
    let source = "KERNEL load(volatile VECTOR(u32, 4) *p) { p[THREAD]; }";
    let gpu = Gpu::compile("gfx90a", source);
    let address = gpu.upload(&[0; 3]);
    gpu.run("load", 1, 1, &[address + 16]).unwrap();
    for offset in [12, 32] {
        let kind = gpu.run("load", 1, 1, &[address + offset]).unwrap_err().kind;
        assert!(matches!(kind, FaultKind::WildPointer { access: Access::Read, .. }), "{kind}");
    }
}

#[test]
fn an_atomic_update_may_cover_the_last_word_of_lds_and_no_more() {
    let source = "KERNEL update(volatile u32 *p) {
      SHARED volatile char last;
      last = 0;
      __atomic_fetch_add(&last + p[0], 3, __ATOMIC_RELAXED);
      p[0] = last;
    }";
    let gpu = Gpu::compile("gfx90a", source);
    let address = gpu.upload(&[0]);
    gpu.run("update", 1, 5, &[address]).unwrap();
    assert_eq!(gpu.download(address, 1), [15]);
    let kind = gpu.run("update", 1, 1, &[gpu.upload(&[4])]).unwrap_err().kind;
    assert!(matches!(kind, FaultKind::LdsOutOfRange { limit: 1, .. }), "{kind}");
}

#[test]
fn a_load_far_beyond_lds_gives_zero_and_a_store_there_stops_the_kernel() {
    let source = "KERNEL far(volatile int *p) {
      SHARED volatile int lds[4];
      lds[0] = 7;
      if (p[1]) lds[p[0]] = 1;
      p[0] = lds[p[0]];
    }";
    let gpu = Gpu::compile("gfx90a", source);
    let address = gpu.upload(&[0xf0_0000 / 4]);
    gpu.run("far", 1, 1, &[address]).unwrap();
    assert_eq!(gpu.download(address, 1), [0]);
    for words in [[0xf0_0000 / 4 + (1 << 32)], [100_000], [u32::MAX.into()]] {
        let kind = gpu.run("far", 1, 1, &[gpu.upload(&words)]).unwrap_err().kind;
        assert!(matches!(kind, FaultKind::LdsOutOfRange { .. }), "{kind}");
    }
}

#[test]
fn other_faults_name_their_cause() {
    let cases = [
        ("gfx90a", "if (THREAD == 3) __builtin_trap();", "trap 2"),
        ("gfx1100", "if (THREAD == 3) __builtin_trap();", "trap 2"),
        (
            "gfx90a",
            "SHARED volatile u32 lds[99]; lds[THREAD] = 0;",
            "write of 4 bytes at offset 396; the team has 396",
        ),
        (
            "gfx90a",
            "((volatile char *)__builtin_alloca(p[0] + 4096))[4000] = 0;",
            "each thread has 1040 bytes",
        ),
        ("gfx942", "((volatile char *)__builtin_alloca(p[0] + 4096))[4000] = 0;", "stack overflow"),
        (
            "gfx90a",
            "static const u32 table[2] = {1}; u32 *volatile q = (u32 *)table; *q = 1;",
            "read-only",
        ),
        ("gfx90a", "__atomic_fetch_add((u32 *)((u64)p + 2 + p[0]), 1, 0);", "misaligned"),
        ("gfx90a", "((void (*)(void))p)();", "outside the kernel's code"),
        (
            "gfx90a",
            "__asm__ volatile(\"v_cubeid_f32 v0, v0, v0, v0\");",
            "unknown instruction `v_cubeid_f32`",
        ),
        ("gfx90a", "__asm__ volatile(\".long 0xffffffff\");", "illegal instruction: 0xffffffff"),
        ("gfx90a", "__asm__ volatile(\"v_mov_b32 v200, 0\");", "vector registers beyond"),
        ("gfx90a", "__asm__ volatile(\"scratch_load_dword v0, off, s0\");", "set up its scratch"),
        (
            "gfx1030",
            "__asm__ volatile(\"s_setreg_imm32_b32 hwreg(1, 23, 1), 1\");",
            "`f16` saturates",
        ),
        (
            "gfx90a",
            "SHARED volatile u32 flag; flag = 0; BARRIER(); while (THREAD < 64 && !flag) {} BARRIER();",
            "deadlock",
        ),
    ];
    for (target, body, cause) in cases {
        let text = fault_of(target, body).to_string();
        assert!(text.contains(cause), "no {cause:?} in {text}");
    }
}

#[test]
fn impossible_launches_are_refused() {
    let gpu = Gpu::compile("gfx90a", "KERNEL empty(void) {}");
    let refusal = |offset: u64, value: u32| {
        let packet = gpu.packet("empty", 1, 1, &[]);
        gpu.device.memory().write(packet + offset, &value.to_le_bytes()).unwrap();
        gpu.device.dispatch(&Dispatch { packet, ..Dispatch::default() }).unwrap_err().kind
    };
    assert!(matches!(refusal(4, 1 << 16 | 1025), FaultKind::InvalidGrid { .. }));
    assert!(matches!(refusal(12, 0), FaultKind::InvalidGrid { .. }));
    assert!(matches!(refusal(24, 131_057), FaultKind::TooMuchStack { limit: 131_056, .. }));
    assert!(matches!(refusal(28, 65_537), FaultKind::TooMuchLds { limit: 65_536, .. }));
    assert!(matches!(refusal(32, 0), FaultKind::UnknownKernel(_)));
    assert_eq!(
        gpu.device.dispatch(&Dispatch::default()).unwrap_err().kind,
        FaultKind::UnreadablePacket(0)
    );
}

#[test]
fn foreign_and_damaged_images_are_refused() {
    let flags = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx9-4-generic", "-nogpulib"];
    let (_folder, path) = clang("KERNEL empty(void) {}", flags);
    let bytes = std::fs::read(path).unwrap();
    let device =
        |name| Device::new(Memory::discrete(), Config::new(Processor::from_name(name).unwrap()));
    let gfx942 = device("gfx942").unwrap();
    gfx942.load(&bytes).unwrap();
    assert!(matches!(
        device("gfx90a").unwrap().load(&bytes),
        Err(LoadError::WrongProcessor { .. })
    ));
    assert!(device("gfx803").is_err());
    for length in (0..bytes.len()).step_by(7) {
        assert!(gfx942.load(&bytes[..length]).is_err(), "{length} bytes");
    }
    // Whether these load depends on the byte; they only must not panic.
    for offset in 0..512 {
        let mut damaged = bytes.clone();
        damaged[offset] ^= 0x81;
        drop(gfx942.load(&damaged));
    }
}

#[test]
fn random_words_execute_or_fault() {
    const TRIES: u64 = 1500;
    let random = &mut Random::new(1);
    let mut word = || {
        // Thinning out the bits makes opcodes and operands valid more often.
        let top = random.pick(&[
            0x00, 0x7c, 0x80, 0xb0, 0xbc, 0xc0, 0xc4, 0xc8, 0xcc, 0xd0, 0xd4, 0xd8, 0xdc, 0xe0,
            0xec, 0xf4,
        ]);
        top << 24 | (random.bits() & (random.bits() | random.bits())) >> 38
    };
    for target in ["gfx950", "gfx1030", "gfx1151", "gfx1200 -mwavefrontsize64"] {
        let tries: String = (0..TRIES)
            .map(|_| format!(r".long {}, {}, {}\ns_endpgm\n", word(), word(), word()))
            .collect();
        let source = format!(
            "__asm__(\".text\\n.globl tries\\n.protected tries\\n.type tries,@function\\ntries:\\n{tries}\");
             __attribute__((amdgpu_flat_work_group_size(1, 64))) KERNEL jump(u64 to) {{ __asm__ volatile(\"s_setpc_b64 %0\" :: \"s\"(to) : \"v255\"); }}"
        );
        let gpu = Gpu::compile_unchecked(target, &source);
        let start = gpu.image.symbol("tries").unwrap().address;
        let finished =
            (0..TRIES).filter(|index| gpu.run("jump", 1, 2, &[start + 16 * index]).is_ok()).count();
        assert!((10..TRIES as usize).contains(&finished), "{target}: {finished} finished");
    }
}

#[test]
fn the_listing_check_sees_disagreements() {
    let check = |line| check_listing(Processor::from_name("gfx90a").unwrap(), line);
    assert_eq!(check("v_mov_b32_e32 v1, v2 // 0: 7E020302").unwrap(), 1);
    assert!(matches!(
        check("v_not_b32_e32 v1, v2 // 0: 7E020302"),
        Err(Disagreement::Instruction { .. })
    ));
    assert!(matches!(
        check("v_mov_b32_e32 v1, v3 // 0: 7E020302"),
        Err(Disagreement::Registers { .. })
    ));
    assert!(matches!(check("s_setkill 0 // 0: BF8B0000"), Err(Disagreement::Refused { .. })));
    assert!(matches!(check(""), Err(Disagreement::Empty)));
}
