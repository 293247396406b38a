//! The compilers' faults, as far as commands are concerned: the flags that work round some, and
//! switching a mend off. `gcnrt-errata` says what each fault is.

use std::collections::BTreeSet;
use std::str::FromStr;

pub use gcnrt_errata::*;

/// `barrier-fences`, for clang.
pub(crate) const ONE_COMPUTE_UNIT: [&str; 2] = ["-Xarch_device", "-mcumode"];

/// `flang-generic-kernels`. flang passes these on to the link, and yet would call them unused there.
pub(crate) const LEAVE_GENERIC_KERNELS: [&str; 5] = [
    "-Qunused-arguments",
    "-mllvm",
    "-openmp-opt-disable-spmdization",
    "-mllvm",
    "-openmp-opt-disable-state-machine-rewrite",
];

/// `level-0-codegen`, for lld.
pub const SOUND_CODE_GENERATOR: &str = "--lto-CGO1";

/// The word that stands for every pass of the plugin.
const ALL_PASSES: &str = "all";

/// The mends that are switched off, as `--disable-pass` names them.
///
/// ```
/// use toolchain::errata::{Disabled, LOCK_TURNS, SCAN};
///
/// let disabled: Disabled = "Lock_Turns, lastprivate".parse()?;
/// assert!(disabled.contains(&LOCK_TURNS) && !disabled.contains(&SCAN));
/// # Ok::<(), toolchain::errata::UnknownPass>(())
/// ```
#[derive(Clone, Debug, Default, Hash, PartialEq, Eq)]
pub struct Disabled(BTreeSet<&'static str>);

impl Disabled {
    /// Whether the plugin is not to be loaded at all.
    pub fn is_whole_plugin(&self) -> bool {
        self.0.contains(ALL_PASSES)
    }

    /// Whether it names `erratum` itself.
    pub fn contains(&self, erratum: &Erratum) -> bool {
        self.0.contains(erratum.name)
    }

    /// Each name in it, but for `all`.
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().copied().filter(|&name| name != ALL_PASSES).collect()
    }
}

impl FromIterator<Self> for Disabled {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        Self(sets.into_iter().flat_map(|set| set.0).collect())
    }
}

/// A name that is no pass's.
#[derive(Debug, thiserror::Error)]
#[error("there is no pass called {name:?}; the names are {}", Vec::from_iter(names()).join(", "))]
pub struct UnknownPass {
    /// The name, as it was typed.
    pub name: String,
}

fn names() -> impl Iterator<Item = &'static str> {
    let mended = ALL.iter().filter(|erratum| erratum.remedy != Remedy::Left);
    [ALL_PASSES]
        .into_iter()
        .chain(mended.map(|erratum| erratum.name))
        .chain(OPTIMISATIONS.iter().map(|it| it.name))
}

impl FromStr for Disabled {
    type Err = UnknownPass;

    /// Reads names that are parted by commas.
    fn from_str(list: &str) -> Result<Self, UnknownPass> {
        let find = |typed: &str| {
            let plain = typed.trim().to_lowercase().replace('_', "-");
            names().find(|&name| name == plain).ok_or_else(|| UnknownPass { name: typed.into() })
        };
        list.split(',').map(find).collect::<Result<_, _>>().map(Self)
    }
}
