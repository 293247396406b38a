//! The processors, optimisation levels and wave sizes at which each case runs.

use std::fmt;

use gcnrt_abi::processor::{PROCESSORS, TargetId, WaveSize};
use toolchain::{cache, default_target};

use super::directives::{Directives, parse_level};

const INSTINCT: [&str; 3] = ["gfx90a", "gfx942", "gfx950"];
const RADEON: [&str; 3] = ["gfx1030", "gfx1100", "gfx1200"];

/// What users also build with, each added to an optimised build: CMake's `RelWithDebInfo` and
/// `MinSizeRel`, and stock clang without the plugin.
pub const EXTRAS: [&str; 4] = ["-g", "-Os", "-ffast-math", NO_PLUGIN];
pub const NO_PLUGIN: &str = "--disable-pass=all";

/// One way to build a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Config {
    pub target: TargetId,
    pub level: u8,
    /// Whether to ask for 64 lanes from a processor that would use 32.
    pub wave64: bool,
    /// One of [`EXTRAS`].
    pub extra: Option<&'static str>,
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} -O{}{}", self.target, self.level, if self.wave64 { " wave64" } else { "" })?;
        self.extra.map_or(Ok(()), |flag| write!(f, " {flag}"))
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct Matrix {
    /// The processors [default: the GPU's, or else gfx90a]
    #[arg(long, value_name = "GFX", value_delimiter = ',')]
    pub arch: Vec<TargetId>,
    /// The optimisation levels [default: 0,2]
    #[arg(long, value_name = "LEVEL", value_delimiter = ',', value_parser = parse_level)]
    opt: Vec<u8>,
    /// Use 64 lanes in a wave on Radeon processors [default processor: gfx1100]
    #[arg(long)]
    wave64: bool,
    /// Add a sample of the whole matrix, as `cargo xtask test` does
    #[arg(long, conflicts_with_all = ["arch", "opt", "wave64", "all"])]
    pub spread: bool,
    /// Run the whole matrix: every simulated processor that LLVM compiles for, and both wave sizes
    #[arg(long, conflicts_with_all = ["arch", "opt", "wave64"])]
    pub all: bool,
}

impl Matrix {
    /// The configurations for the case called `name`.
    pub fn configs(&self, name: &str, case: &Directives) -> Vec<Config> {
        let fallback = [if self.wave64 { target(RADEON[1]) } else { default_target() }];
        let targets = first_given([&self.arch, &case.targets, &fallback]);
        let mut configs =
            grid(targets, first_given([&self.opt, &case.levels, &[0, 2]]), self.wave64);
        let allowed = |config: &Config| {
            let fits = |only: &TargetId| config.target.processor == only.processor;
            (case.targets.is_empty() || case.targets.iter().any(fits))
                && (case.levels.is_empty() || case.levels.contains(&config.level))
                && config.extra.is_none_or(|flag| case.allows(flag))
        };
        if self.all {
            configs.extend(whole());
        } else if self.spread {
            if name.starts_with("workloads/") {
                configs.extend(grid(&INSTINCT.map(target), &[0, 2, 3], false));
            }
            // The choice looks random, but stays the same as other cases come and go. A file's
            // variants get the same one, so that they can share a build.
            let file = name.split(':').next();
            // To keep the run short, a file has either the unoptimised build or the other configuration.
            let has_choice =
                case.levels.is_empty() && !name.starts_with("workloads/") && name != "kernels";
            let has_other = !has_choice || cache::digest(file).as_str() < "8";
            configs.retain(|config| config.level != 0 || !(has_choice && has_other));
            let others = main().into_iter().chain(users());
            let others =
                others.filter(|other| has_other && allowed(other) && !configs.contains(other));
            configs.extend(others.min_by_key(|other| cache::digest((file, other.to_string()))));
        }
        let mut chosen = Vec::new();
        for config in configs.into_iter().filter(allowed) {
            if !chosen.contains(&config) {
                chosen.push(config);
            }
        }
        chosen
    }
}

/// One processor of each kind that the simulator knows.
fn main() -> Vec<Config> {
    let older = ["gfx900", "gfx908", "gfx9-generic", "gfx11-generic"];
    [
        grid(&INSTINCT.map(target), &[0, 2, 3], false),
        grid(&RADEON.map(target), &[0, 2], false),
        grid(&RADEON.map(target), &[2], true),
        grid(&older.map(target), &[2], false),
    ]
    .concat()
}

/// `-O1` and each of [`EXTRAS`], on three kinds of processor.
fn users() -> Vec<Config> {
    let targets = [INSTINCT[0], INSTINCT[1], RADEON[1]].map(target);
    let with = |flag| {
        grid(&targets, &[2], false).into_iter().map(move |it| Config { extra: Some(flag), ..it })
    };
    EXTRAS.into_iter().flat_map(with).chain(grid(&targets, &[1], false)).collect()
}

fn whole() -> Vec<Config> {
    let simulated =
        PROCESSORS.iter().filter(|it| it.simulated && it.is_in_llvm(toolchain::LLVM_MAJOR));
    [main(), users(), grid(&simulated.map(TargetId::from).collect::<Vec<_>>(), &[2], false)]
        .concat()
}

fn grid(targets: &[TargetId], levels: &[u8], wave64: bool) -> Vec<Config> {
    let row = |&target: &TargetId| {
        let wave64 = wave64 && target.processor.default_wave() == WaveSize::Wave32;
        levels.iter().map(move |&level| Config { target, level, wave64, extra: None })
    };
    targets.iter().flat_map(row).collect()
}

fn first_given<T>(lists: [&[T]; 3]) -> &[T] {
    lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default()
}

fn target(name: &str) -> TargetId {
    name.parse().expect("the matrix names processors from the table")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(matrix: Matrix, name: &str, case: &Directives) -> Vec<String> {
        matrix.configs(name, case).iter().map(Config::to_string).collect()
    }

    #[test]
    fn a_case_replaces_the_defaults_and_restricts_the_options() {
        let case =
            Directives { targets: vec![target("gfx950")], levels: vec![3], ..Default::default() };
        assert_eq!(names(Matrix::default(), "a", &case), ["gfx950 -O3"]);
        assert_eq!(names(Matrix { all: true, ..Default::default() }, "a", &case), ["gfx950 -O3"]);
        let other = Matrix { arch: vec![target("gfx942")], ..Default::default() };
        assert!(names(other, "a", &case).is_empty());
    }

    #[test]
    fn the_spread_has_the_workloads_on_three_processors_at_three_levels() {
        let spread = || Matrix { spread: true, ..Default::default() };
        let configs = names(spread(), "workloads/dot.c", &Directives::default());
        for processor in INSTINCT {
            for level in [0, 2, 3] {
                assert!(configs.contains(&format!("{processor} -O{level}")), "{configs:?}");
            }
        }
        let counts =
            (0..20).map(|n| names(spread(), &format!("{n}.c"), &Directives::default()).len());
        assert_eq!(std::collections::BTreeSet::from_iter(counts), [2].into());
    }

    #[test]
    fn the_spread_has_each_flag_that_users_build_with_unless_a_case_objects() {
        let spread = |case: &Directives| {
            let matrix = || Matrix { spread: true, ..Default::default() };
            Vec::from_iter((0..200).flat_map(|n| names(matrix(), &format!("{n}.c"), case)))
                .join("\n")
        };
        for flag in EXTRAS.into_iter().chain(["-O1"]) {
            assert!(spread(&Directives::default()).contains(&format!(" {flag}")), "{flag}");
        }
        assert!(
            !spread(&Directives { not_with: vec!["-Os".into()], ..Default::default() })
                .contains("-Os")
        );
    }
}
