//! How a loop's iterations are cut into pieces. This is arithmetic only, and is tested on the host.
//!
//! Compilers normalise every loop before they ask, so iterations are `0..count`, and `count` fits
//! the type of the loop's counter.

use core::ops::Range;

/// A way to cut `0..count` into numbered, consecutive pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chunking {
    /// At most this many pieces, whose lengths differ by one at most.
    Even(u64),
    /// Pieces of this length, but for the last.
    Fixed(u64),
    /// Rounds of equal pieces, each round taking about half of what is left.
    Shrinking {
        /// The pieces in a round.
        round: u32,
        /// The shortest piece, but for the last.
        least: u64,
    },
}

#[doc(hidden)]
pub use Chunking as Cut;

impl Chunking {
    /// Piece `index` of `0..count`. Past the last piece, that is `count..count`.
    #[inline(always)]
    pub fn piece(self, count: u64, index: u64) -> Range<u64> {
        let (start, length) = match self {
            Self::Even(pieces) if index >= pieces.min(count) => return count..count,
            // The host likes to launch a team for each iteration, which needs no division.
            Self::Even(pieces) if count <= pieces => return index..index + 1,
            Self::Even(pieces) => {
                let (length, longer) = (count / pieces, count % pieces);
                let start = index * length + index.min(longer);
                return start..start + length + u64::from(index < longer);
            }
            Self::Fixed(length) => (index.saturating_mul(length), length),
            Self::Shrinking { round, least } => shrinking(count, index, round.into(), least),
        };
        let start = start.min(count);
        start..start + length.min(count - start)
    }
}

fn shrinking(count: u64, mut index: u64, round: u64, least: u64) -> (u64, u64) {
    let shift = round.next_power_of_two().trailing_zeros() + 1;
    let mut start = 0;
    loop {
        let length = ((count - start) >> shift).max(least);
        let next = start.saturating_add(index.min(round).saturating_mul(length));
        if index < round || next >= count {
            return (next, length);
        }
        (start, index) = (next, index - round);
    }
}

/// One worker's part of a statically scheduled loop.
///
/// The compiler runs `first`, moves both of its ends up by `stride`, and repeats until it is past
/// the end of the loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// The worker's first chunk. It may reach past the end of the loop.
    pub first: Range<u64>,
    /// The distance from one of its chunks to the next.
    pub stride: u64,
    /// Whether the worker runs the loop's final iteration, and so sets `lastprivate` variables.
    pub has_last: bool,
}

impl Share {
    /// The share of one that takes no part.
    pub fn none(count: u64) -> Self {
        Self { first: count..count, stride: 1, has_last: false }
    }

    /// The share of worker `index` when chunks go round `workers` in order.
    ///
    /// The compiler's `+= stride` has no overflow check, so its counter must have room for one
    /// more round of chunks past the end of the loop.
    #[inline(always)]
    pub fn round_robin(count: u64, chunk: u64, index: u32, workers: u32) -> Self {
        let (index, workers) = (u64::from(index), u64::from(workers));
        let start = index.wrapping_mul(chunk);
        let has_last = count != 0 && (count - 1) / chunk.max(1) % workers.max(1) == index;
        Self {
            first: start..start.wrapping_add(chunk),
            stride: workers.wrapping_mul(chunk),
            has_last,
        }
    }

    /// The share of worker `index` among `workers`, for a counter that can hold up to `limit`.
    ///
    /// Where the counter has no room for [`Self::round_robin`], each worker gets one chunk: of the
    /// size that was asked for if that covers the loop, and otherwise an even part.
    #[inline(always)]
    pub fn of(count: u64, chunk: Option<u64>, index: u32, workers: u32, limit: u64) -> Self {
        let round = |chunk: u64| chunk.saturating_mul(workers.into());
        let chunking = match chunk {
            Some(chunk) if round(chunk).saturating_add(chunk) <= limit - count => {
                return Self::round_robin(count, chunk, index, workers);
            }
            Some(chunk) if round(chunk) >= count => Chunking::Fixed(chunk),
            _ => Chunking::Even(workers.into()),
        };
        let first = chunking.piece(count, index.into());
        let has_last = !first.is_empty() && first.end == count;
        Self { stride: count - first.start, first, has_last }
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;
    use std::vec::Vec;

    fn pieces(chunking: Chunking, count: u64) -> Vec<Range<u64>> {
        (0..)
            .map(|index| chunking.piece(count, index))
            .take_while(|piece| !piece.is_empty())
            .collect()
    }

    fn assert_tiles(mut pieces: Vec<Range<u64>>, count: u64) {
        pieces.sort_by_key(|piece| piece.start);
        let end = pieces.iter().try_fold(0, |at, piece| (piece.start == at).then_some(piece.end));
        assert_eq!(end, Some(count), "{pieces:?}");
    }

    /// The chunks that the compiler's loop runs, checking that its counter stays within `limit`.
    fn chunks(share: &Share, count: u64, limit: u64) -> Vec<Range<u64>> {
        let (mut start, length) = (share.first.start, share.first.end - share.first.start);
        let mut chunks = Vec::new();
        while start < count {
            chunks.push(start..start.saturating_add(length).min(count));
            start = start.checked_add(share.stride).filter(|&next| next <= limit).unwrap();
        }
        chunks
    }

    fn check_shares(count: u64, chunk: Option<u64>, workers: u32, limit: u64) {
        let mut all = Vec::new();
        for index in 0..workers {
            let share = Share::of(count, chunk, index, workers, limit);
            let own = chunks(&share, count, limit);
            assert_eq!(share.has_last, own.last().is_some_and(|chunk| chunk.end == count));
            all.extend(own);
        }
        assert_tiles(all, count);
    }

    #[test]
    fn every_cut_covers_each_iteration_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (count, n) = (random.u64(0..3000), random.u64(1..300));
            let shrinking = Chunking::Shrinking { round: random.u32(1..100), least: n % 7 + 1 };
            for chunking in [Chunking::Even(n), Chunking::Fixed(n), shrinking] {
                assert_tiles(pieces(chunking, count), count);
                assert_eq!(chunking.piece(count, u64::MAX), count..count);
            }
        }
    }

    #[test]
    fn cuts_reach_the_end_of_the_widest_type() {
        let shrinking = Chunking::Shrinking { round: 256, least: 1 };
        for chunking in [
            Chunking::Even(7),
            Chunking::Fixed(u64::MAX / 3 + 5),
            Chunking::Fixed(u64::MAX),
            shrinking,
        ] {
            assert_tiles(pieces(chunking, u64::MAX), u64::MAX);
        }
    }

    #[test]
    fn pieces_have_the_lengths_that_were_asked_for() {
        assert_eq!(pieces(Chunking::Even(3), 11), [0..4, 4..8, 8..11]);
        assert_eq!(pieces(Chunking::Fixed(5), 11), [0..5, 5..10, 10..11]);
        let shrinking = pieces(Chunking::Shrinking { round: 2, least: 3 }, 40);
        assert_eq!(shrinking, [0..10, 10..20, 20..25, 25..30, 30..33, 33..36, 36..39, 39..40]);
    }

    #[test]
    fn static_shares_cover_each_iteration_once() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let chunk = [None, Some(1), Some(random.u64(1..2000))][random.usize(0..3)];
            check_shares(random.u64(0..5000), chunk, random.u32(1..70), i32::MAX as u64);
        }
    }

    #[test]
    fn static_chunks_go_round_the_workers_in_order() {
        let share = Share::of(100, Some(8), 1, 4, u64::MAX);
        assert_eq!(chunks(&share, 100, u64::MAX), [8..16, 40..48, 72..80]);
    }

    #[test]
    fn long_chunks_never_overflow_the_counter() {
        for limit in [i32::MAX as u64, u32::MAX.into(), i64::MAX as u64, u64::MAX] {
            for chunk in [None, Some(limit / 64), Some(limit / 4), Some(limit / 2 + 1), Some(limit)]
            {
                for workers in [1, 2, 3, 256] {
                    check_shares(limit, chunk, workers, limit);
                }
            }
        }
    }
}
