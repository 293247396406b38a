//! Runs pieces of assembly language in one wave, from and to known registers.

use std::fmt::Write as _;

use simulator::{Config, Fault};

use crate::support::Gpu;

/// The first vector register that a piece may use. `v0` and the next few are the compiler's.
pub const FIRST: usize = 16;
const COUNT: usize = 96;

/// The vector registers from [`FIRST`].
#[derive(Clone)]
pub struct Vgprs(Vec<u32>);

impl Vgprs {
    /// With the word that `word` gives for each register's number and lane.
    pub fn new(mut word: impl FnMut(usize, usize) -> u32) -> Self {
        Self((0..64 * COUNT).map(|at| word(FIRST + at % COUNT, at / COUNT)).collect())
    }

    pub fn get(&self, vgpr: usize, lane: usize) -> u32 {
        self.0[lane * COUNT + vgpr - FIRST]
    }

    pub fn word(&mut self, vgpr: usize, lane: usize) -> &mut u32 {
        &mut self.0[lane * COUNT + vgpr - FIRST]
    }
}

/// A kernel that runs one of some pieces. A piece has `;` between its instructions, finds its argument in `s[20:21]`, and may use
/// `s20` to `s31`, `a0` to `a63` where there are such, and 2 KiB of LDS.
pub struct Pieces {
    pub gpu: Gpu,
    pub lanes: usize,
}

impl Pieces {
    pub fn compile(target: &str, pieces: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let has_agprs = ["gfx908", "gfx90a", "gfx942", "gfx950"].contains(&target);
        let names = |bank, numbers: std::ops::Range<usize>| {
            numbers.map(move |it| format!(r#", "{bank}{it}""#))
        };
        let agprs = names('a', 0..if has_agprs { 64 } else { 0 });
        let clobbers = String::from_iter(
            names('v', FIRST..FIRST + COUNT).chain(names('s', 20..32)).chain(agprs),
        );
        let (mut loads, mut stores) = (String::new(), String::new());
        for at in (0..COUNT).step_by(4) {
            let (vgprs, offset) = (format!("v[{}:{}]", FIRST + at, FIRST + at + 3), 4 * at);
            write!(loads, "global_load_dwordx4 {vgprs}, %0, %1 offset:{offset}; ").unwrap();
            write!(stores, "; global_store_dwordx4 %0, {vgprs}, %1 offset:{offset}").unwrap();
        }
        let mut text = format!("{loads}s_mov_b64 s[20:21], %2; s_waitcnt 0; ");
        for (index, piece) in pieces.into_iter().enumerate() {
            let piece = piece.as_ref();
            write!(text, "s_cmp_lg_u32 %3, {index}; s_cbranch_scc1 1f; {piece}; 1: ").unwrap();
        }
        let text = format!("{text}s_waitcnt 0{stores}").replace("; ", "\\n");
        let source = format!(
            r#"__attribute__((amdgpu_flat_work_group_size(1, 64)))
               KERNEL pieces(u64 vgprs, u64 argument, u32 piece) {{
                 SHARED u32 lds[512];
                 __asm__ volatile("{text}"
                   :: "v"(THREAD * {COUNT} * 4), "s"(vgprs), "s"(argument), "s"(piece), "s"(lds) : "vcc"{clobbers});
               }}"#
        );
        let gpu = Gpu::compile(target, &source);
        Self {
            gpu,
            lanes: if target.starts_with("gfx9") || target.ends_with("64") { 64 } else { 32 },
        }
    }

    /// The same pieces, under the checker.
    pub fn checked(self) -> Self {
        Self { gpu: self.gpu.with(|config| Config { check: true, ..config }), ..self }
    }

    pub fn run(&self, piece: usize, vgprs: &Vgprs, argument: u64) -> Result<Vgprs, Fault> {
        let address = self.upload(&vgprs.0);
        self.gpu.run("pieces", 1, self.lanes as u32, &[address, argument, piece as u64])?;
        Ok(Vgprs(self.download(address, vgprs.0.len())))
    }

    pub fn upload(&self, words: &[u32]) -> u64 {
        let pair = |[low, high]: &[u32; 2]| u64::from(*high) << 32 | u64::from(*low);
        self.gpu.upload(&Vec::from_iter(words.as_chunks().0.iter().map(pair)))
    }

    pub fn download(&self, address: u64, words: usize) -> Vec<u32> {
        let pairs = self.gpu.download(address, words / 2).into_iter();
        pairs.flat_map(|pair| [pair as u32, (pair >> 32) as u32]).collect()
    }
}
