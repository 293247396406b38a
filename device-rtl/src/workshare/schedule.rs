//! The numbers by which compilers and programs name a loop's schedule.

use crate::state::icv;

/// The kinds of schedule, in the order of `omp_sched_t`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Chunks go round the threads in order.
    Static,
    /// Chunks go to whichever thread asks.
    Dynamic,
    /// The same, with chunks that shrink.
    Guided,
}

/// A `schedule` or `dist_schedule` clause.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// How chunks are given out.
    pub kind: Kind,
    /// The chunk size, if there is one.
    pub chunk: Option<u64>,
    /// Whether the loop has an `ordered` clause.
    pub ordered: bool,
}

/// The bits that hold the kind. Of those above, the `monotonic` modifiers change nothing, since
/// every thread gets its chunks in rising order anyway.
const KIND: i32 = 0x1f;
const ORDERED: i32 = 0x40;

const STATIC: i32 = 2;
const DYNAMIC: i32 = 3;
const GUIDED: i32 = 4;
const RUNTIME: i32 = 5;
const AUTO: i32 = 6;
const GUIDED_SIMD: i32 = 14;
const RUNTIME_SIMD: i32 = 15;
const DISTRIBUTE: i32 = 28;
const ALL_TEAMS: i32 = 29;

/// `auto`: neighbouring lanes take neighbouring iterations, so that their accesses coalesce.
const COALESCED: (Kind, Option<u64>) = (Kind::Static, Some(1));

/// The chunk size of a schedule that is known to be static.
#[inline(always)]
pub fn static_chunk(code: i32, chunk: i64) -> Option<u64> {
    (!matches!(code & KIND, STATIC | DISTRIBUTE)).then_some(chunk.max(1) as u64)
}

/// Whether a static schedule is clang 23's for `distribute parallel for` as one loop.
#[inline(always)]
pub fn spans_teams(code: i32) -> bool {
    code & KIND == ALL_TEAMS
}

impl Schedule {
    /// Decodes a compiler's `code` and chunk size.
    #[inline(always)]
    pub fn decode(code: i32, chunk: i64) -> Self {
        let chunk = static_chunk(code, chunk);
        let (kind, chunk) = match code & KIND {
            DYNAMIC => (Kind::Dynamic, chunk),
            GUIDED | GUIDED_SIMD => (Kind::Guided, chunk),
            RUNTIME | RUNTIME_SIMD => from_icv(),
            AUTO => COALESCED,
            _ => (Kind::Static, chunk),
        };
        Self { kind, chunk, ordered: code & ORDERED != 0 }
    }
}

fn from_icv() -> (Kind, Option<u64>) {
    let icvs = icv::get();
    let chunk = Some(icvs.chunk().into()).filter(|&chunk| chunk != 0);
    let kinds = [Kind::Static, Kind::Dynamic, Kind::Guided];
    kinds.get(icvs.schedule() as usize).map_or(COALESCED, |&kind| (kind, chunk))
}

/// In an `omp_sched_t`: the modifier, and the last of the kinds, which start at 1.
const SCHED_MONOTONIC: u32 = 1 << 31;
const SCHED_AUTO: u32 = 4;

/// Sets what `schedule(runtime)` means. A `kind` that is no `omp_sched_t` is ignored.
#[inline(always)]
pub fn set_runtime(kind: u32, chunk: i32) {
    if let plain @ 1..=SCHED_AUTO = kind & !SCHED_MONOTONIC {
        icv::update(|icvs| {
            icvs.set_schedule(plain - 1);
            icvs.set_monotonic(kind & SCHED_MONOTONIC != 0);
            icvs.set_chunk(if plain == SCHED_AUTO { 0 } else { chunk.max(0) as u32 });
        });
    }
}

/// The `omp_sched_t` and the chunk size of `schedule(runtime)`.
#[inline(always)]
pub fn runtime() -> (u32, u32) {
    let icvs = icv::get();
    let modifier = if icvs.monotonic() { SCHED_MONOTONIC } else { 0 };
    ((icvs.schedule() + 1) | modifier, icvs.chunk())
}
