//! The sequence of the GNU library's `rand`: each word is the sum of the third and the 31st before it.

const WORDS: usize = 31;
const SHORT_LAG: usize = 3;

/// The last words of the sequence.
pub struct Generator {
    words: [u32; WORDS],
    /// The place of the third word before the next.
    recent: usize,
}

impl Generator {
    /// `srand`: fills the words from Park and Miller's generator, and skips ten rounds.
    pub const fn new(seed: u32) -> Self {
        let mut words = [if seed == 0 { 1 } else { seed }; WORDS];
        let mut index = 1;
        while index < WORDS {
            let product = words[index - 1] as i32 as i64 * 16807;
            words[index] = product.rem_euclid(i32::MAX as i64) as u32;
            index += 1;
        }
        let (mut generator, mut skipped) = (Self { words, recent: 0 }, 0);
        while skipped < 10 * WORDS {
            generator.draw();
            skipped += 1;
        }
        generator
    }

    /// `rand`.
    pub const fn draw(&mut self) -> i32 {
        let (recent, oldest) = (self.recent % WORDS, (self.recent + SHORT_LAG) % WORDS);
        self.words[oldest] = self.words[oldest].wrapping_add(self.words[recent]);
        self.recent = recent + 1;
        (self.words[oldest] >> 1) as i32
    }
}
