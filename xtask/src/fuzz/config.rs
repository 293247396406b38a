//! The processor and flags for each seed. An override of one leaves the seed's other choices alone.

use std::fmt;

use fastrand::Rng;
use gcnrt_abi::processor::{TargetId, WaveSize};
use toolchain::arguments::WAVE64;

const PROCESSORS: [(usize, &str); 5] =
    [(4, "gfx90a"), (3, "gfx942"), (3, "gfx1100"), (1, "gfx1030"), (1, "gfx1200")];
const OPTIMISATIONS: [(usize, &str); 7] = [
    (5, "-O2 -g"),
    (5, "-O2"),
    (2, "-O3"),
    (1, "-O1"),
    (1, "-Os"),
    (1, "-O0"),
    (1, "-O2 -ffast-math"),
];

/// One way to build a program.
pub struct Config {
    pub target: TargetId,
    pub flags: Vec<String>,
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.target, self.flags.join(" "))
    }
}

#[derive(Default, clap::Args)]
pub struct Overrides {
    /// The processor [default: each seed's own]
    #[arg(long, value_name = "GFX")]
    arch: Option<TargetId>,
    /// The optimisation level, in place of each seed's own flags
    #[arg(long, value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s"])]
    opt: Option<String>,
}

impl Overrides {
    pub fn config(&self, seed: u64) -> Config {
        // The program comes from the seed itself, and these choices should not follow its first ones.
        let mut rng = Rng::with_seed(!seed);
        let processor = weighted(&mut rng, &PROCESSORS).parse().expect("it is in the table");
        let target: TargetId = self.arch.unwrap_or(processor);
        let own = weighted(&mut rng, &OPTIMISATIONS).split(' ').map(String::from).collect();
        let mut flags = self.opt.as_ref().map_or(own, |level| vec![format!("-O{level}")]);
        if rng.u8(..5) == 0 && target.processor.default_wave() == WaveSize::Wave32 {
            flags.push(WAVE64.into());
        }
        Config { target, flags }
    }
}

fn weighted(rng: &mut Rng, choices: &[(usize, &'static str)]) -> &'static str {
    let lots = choices.iter().flat_map(|&(weight, choice)| std::iter::repeat_n(choice, weight));
    rng.choice(Vec::from_iter(lots)).expect("there are choices")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seeds_reach_every_choice() {
        let all: Vec<_> =
            (0..200).map(|seed| Overrides::default().config(seed).to_string()).collect();
        for (_, choice) in PROCESSORS.iter().chain(&OPTIMISATIONS).chain(&[(0, WAVE64)]) {
            assert!(all.iter().any(|config| config.contains(choice)), "{choice}");
        }
    }

    #[test]
    fn an_override_leaves_the_other_choices_alone() {
        let level = Overrides { opt: Some("1".into()), arch: None };
        let arch = Overrides { opt: None, arch: "gfx950".parse().ok() };
        for seed in 0..50 {
            let own = Overrides::default().config(seed);
            assert_eq!(level.config(seed).target, own.target);
            assert_eq!(level.config(seed).flags[0], "-O1");
            assert_eq!(arch.config(seed).to_string(), {
                format!("gfx950 {}", own.flags.join(" ").trim_end_matches(WAVE64).trim_end())
            });
        }
    }
}
