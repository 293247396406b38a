//! Accesses that move as a block, or nearly could, give what one lane at a time would.

use simulator::FaultKind;

use crate::support::{Gpu, Random};

/// Each thread whose bit of `mask` is set copies one value. From the thread `jump` on, `by` values are skipped.
const SOURCE: &str = "
#define COPY(name, T)                                                                   \\
  KERNEL name(char *to, char *from, u64 mask, u64 jump, u64 by) {                        \\
    typedef T __attribute__((aligned(4))) Value;                                         \\
    u64 at = THREAD + (THREAD >= jump ? by : 0);                                         \\
    if (mask >> THREAD & 1) ((Value *)to)[at] = ((Value *)from)[at];                     \\
  }
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
COPY(copy4, u32) COPY(copy8, u64) COPY(copy16, u32x4)";

const WORDS: usize = 160;

#[test]
fn any_lanes_any_alignment_and_any_break() {
    let random = &mut Random::new(1);
    for target in ["gfx90a", "gfx1100"] {
        let gpu = Gpu::compile(target, SOURCE);
        let values = Vec::from_iter((0..WORDS).map(|_| random.bits()));
        let (from, bytes) =
            (gpu.upload(&values), Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes())));
        for _ in 0..400 {
            let (size, skew) = (random.pick(&[4, 8, 16]), random.pick(&[0, 0, 4, 8]));
            let masks = [
                !0,
                !0,
                u32::MAX.into(),
                !0 << random.below(64),
                !0 >> random.below(64),
                random.bits(),
            ];
            let (mask, jump, by) = (random.pick(&masks), random.below(90), random.below(4));
            let to = gpu.upload(&[0; WORDS]);
            gpu.run(&format!("copy{size}"), 1, 64, &[to + skew, from + skew, mask, jump, by])
                .unwrap();

            let mut expected = vec![0; 8 * WORDS];
            for thread in (0..64).filter(|thread| mask >> thread & 1 != 0) {
                let start = (skew + size * (thread + if thread >= jump { by } else { 0 })) as usize;
                expected[start..][..size as usize]
                    .copy_from_slice(&bytes[start..][..size as usize]);
            }
            let case =
                format!("{target}: {size} bytes at {skew}, lanes {mask:x}, {by} skipped at {jump}");
            assert_eq!(gpu.download(to, WORDS), crate::support::words(&expected), "{case}");
        }
    }
}

#[test]
fn the_first_lane_past_the_end_is_named() {
    let gpu = Gpu::compile("gfx90a", SOURCE);
    let (to, from) = (gpu.upload(&[0; 63]), gpu.upload(&[0; 70]));
    for (jump, by, thread) in [(64, 0, 63), (10, 2, 61)] {
        let fault = gpu.run("copy8", 1, 64, &[to, from, !0, jump, by]).unwrap_err();
        assert!(
            matches!(fault.kind, FaultKind::WildPointer { address, .. } if address == to + 504),
            "{fault}"
        );
        assert_eq!(fault.site.unwrap().thread, thread);
    }
}
