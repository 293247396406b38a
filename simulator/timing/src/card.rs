//! What the model needs to know of a card. Times are in cycles of its clock.

use std::str::FromStr;

use gcnrt_abi::processor::Processor;

use crate::CARDS;

/// A product, as data. [`CARDS`] says where each figure comes from.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// What `--model` calls it.
    pub name: &'static str,
    /// What AMD calls it.
    pub product: &'static str,
    pub(crate) processor: &'static str,
    /// All of them.
    pub compute_units: u32,
    /// Whether it is one chip with its host.
    pub is_apu: bool,
    /// The clock under load.
    pub hertz: f64,
    pub(crate) alu: Alu,
    pub(crate) path: Path,
    /// The caches, from a compute unit's own outwards.
    pub caches: &'static [Level],
    /// What is behind them. It has no size.
    pub memory: Level,
    pub(crate) launch: Launching,
}

/// What a SIMD does.
#[derive(Debug, PartialEq)]
pub(crate) struct Alu {
    /// The lanes that it computes in a cycle.
    pub lanes: u32,
    /// From one instruction of a wave to its next.
    pub issue: u32,
    /// What a taken branch adds to that.
    pub branch: u32,
    /// From the last wave's arrival at a barrier until all go on.
    pub barrier: u32,
    /// How many times as long as a plain operation these take.
    pub double: u32,
    pub transcendental: u32,
    pub integer_product: u32,
    /// Whether one instruction computes two `f32` for each lane.
    pub packs_singles: bool,
    /// The operations in a cycle on matrices of 8 bits or fewer, 16 bits, `xf32`, and wider types.
    pub matrix: [u32; 4],
}

/// A compute unit's ways to memory.
#[derive(Debug, PartialEq)]
pub(crate) struct Path {
    /// The lanes that the first cache takes in a cycle, if their words are adjacent.
    pub dense_lanes: u32,
    /// The same for any others. It also takes only one line in a cycle.
    pub other_lanes: u32,
    /// The cycles for which a line's way from or to the next level keeps it busy.
    pub fill: u32,
    /// Until a store is acknowledged.
    pub store_latency: u32,
    pub scalar_latency: u32,
    pub lds_latency: u32,
    pub atomic_latency: u32,
    /// From one atomic update of a word to the next.
    pub atomic_interval: u32,
}

/// A cache, or the memory.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Such as `L2`.
    pub name: &'static str,
    /// How many there are. Compute units take turns among them.
    pub(crate) copies: u32,
    /// The size of each.
    pub(crate) bytes: u64,
    /// From a load until its data has come from here.
    pub(crate) latency: u32,
    /// Of all the copies together.
    pub bytes_per_second: f64,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Stores go through it, and a launch finds it empty.
    Private,
    /// It keeps stores until the launch ends, and its lines for longer.
    WriteBack,
    /// It is part of the memory, so copies go through it too. It evicts at random.
    MemorySide,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Launching {
    /// From the end of one kernel's waves to the start of the next one's.
    pub seconds: f64,
    /// From a team's end until another starts in its place.
    pub turnaround: u32,
    pub waves_per_cycle: f64,
    pub copy_seconds: f64,
    pub copy_bytes_per_second: f64,
}

/// A name that is not in [`CARDS`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no model of {0:?}; the cards are {cards}", cards = Card::names())]
pub struct UnknownCard(String);

impl Card {
    /// The processor that it has.
    pub fn processor(&self) -> &'static Processor {
        Processor::from_name(self.processor).expect("a test looks each up")
    }

    /// Every card's name, with its processor.
    pub fn names() -> String {
        CARDS.each_ref().map(|card| format!("{} ({})", card.name, card.processor)).join(", ")
    }

    /// The most floating-point operations in a second without matrix instructions, on 32 bits and on 64.
    pub fn peak_flops(&self) -> [f64; 2] {
        let simds = self.compute_units * self.processor().simds_per_compute_unit();
        let plain = 2.0 * f64::from(simds * self.alu.lanes) * self.hertz;
        [plain * if self.alu.packs_singles { 2.0 } else { 1.0 }, plain / f64::from(self.alu.double)]
    }

    /// An estimate for a copy between the host and the card. It has not been validated.
    pub fn copy_seconds(&self, bytes: u64) -> f64 {
        self.launch.copy_seconds + bytes as f64 / self.launch.copy_bytes_per_second
    }

    /// The caches and then the memory.
    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.caches.iter().chain([&self.memory])
    }

    pub(crate) fn level(&self, index: usize) -> &Level {
        self.caches.get(index).unwrap_or(&self.memory)
    }
}

/// Takes its name or its product's, in any letter case and with any spaces or hyphens.
impl FromStr for &'static Card {
    type Err = UnknownCard;

    fn from_str(text: &str) -> Result<Self, UnknownCard> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '-', '_', '\t', '\r', '\n'], "");
        let wanted = plain(text);
        let wanted = wanted.trim_start_matches("amd");
        let card = CARDS.iter().find(|card| wanted == card.name || wanted == plain(card.product));
        card.ok_or_else(|| UnknownCard(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_as_people_write_it() {
        for name in ["rx6900xt", "RX 6900 XT", "AMD Radeon RX-6900XT\r"] {
            assert_eq!(name.parse::<&Card>().unwrap().name, "rx6900xt");
        }
        let error = "mi300".parse::<&Card>().unwrap_err().to_string();
        assert!(error.contains("mi300a (gfx942), mi300x (gfx942)"), "{error}");
    }

    /// AMD's data sheets give these teraflops. The Radeon's are for a lower clock than it was measured at.
    #[test]
    fn the_peaks_are_the_published_ones() {
        let published =
            [[122.6, 61.3], [163.4, 81.7], [45.3, 22.6], [23.04, 1.44].map(|it| it * 2.56 / 2.25)];
        for (card, published) in CARDS.iter().zip(published) {
            for (peak, published) in card.peak_flops().into_iter().zip(published) {
                assert!((peak / 1e12 / published - 1.0).abs() < 0.01, "{}: {peak}", card.name);
            }
        }
    }
}
