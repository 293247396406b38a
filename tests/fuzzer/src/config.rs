//! The processor and flags for each seed. An override of one leaves the seed's other choices alone.

use std::fmt;

use fastrand::Rng;
use gcnrt_abi::processor::{TargetId, WaveSize};
use program_generator::Language;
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
    pub fn config(&self, seed: u64, language: Language) -> Config {
        // The program comes from the seed itself, and these choices should not follow its first ones.
        let mut rng = Rng::with_seed(!seed);
        let processor = weighted(&mut rng, &PROCESSORS).parse().expect("it is in the table");
        let target: TargetId = self.arch.unwrap_or(processor);
        // flang has neither `-Os` nor a choice of wave size.
        let fortran = language == Language::Fortran;
        let own = match weighted(&mut rng, &OPTIMISATIONS) {
            "-Os" if fortran => "-O0 -g",
            own => own,
        };
        let own = own.split(' ').map(String::from).collect();
        let mut flags = self.opt.as_ref().map_or(own, |level| vec![format!("-O{level}")]);
        if !fortran && rng.u8(..5) == 0 && target.processor.default_wave() == WaveSize::Wave32 {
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
        let all: Vec<_> = (0..200)
            .map(|seed| Overrides::default().config(seed, Language::C).to_string())
            .collect();
        for (_, choice) in PROCESSORS.iter().chain(&OPTIMISATIONS).chain(&[(0, WAVE64)]) {
            assert!(all.iter().any(|config| config.contains(choice)), "{choice}");
        }
    }

    #[test]
    fn fortran_gets_only_flags_that_flang_has() {
        let config = |seed| Overrides::default().config(seed, Language::Fortran).to_string();
        let all = String::from_iter((0..200).map(config));
        assert!(all.contains("-O0 -g") && !all.contains("-Os") && !all.contains(WAVE64));
    }

    #[test]
    fn an_override_leaves_the_other_choices_alone() {
        let level = Overrides { opt: Some("1".into()), arch: None };
        let arch = Overrides { opt: None, arch: "gfx950".parse().ok() };
        for seed in 0..50 {
            let own = Overrides::default().config(seed, Language::C);
            assert_eq!(level.config(seed, Language::C).target, own.target);
            assert_eq!(level.config(seed, Language::C).flags[0], "-O1");
            assert_eq!(arch.config(seed, Language::C).to_string(), {
                format!("gfx950 {}", own.flags.join(" ").trim_end_matches(WAVE64).trim_end())
            });
        }
    }
}
