//! The passes that mend no fault, and only make a program leaner or easier to check.

/// The most iterations of an inner loop for [`WAVE_TEAMS`]: 16 for each lane of a wave of 64.
pub const SMALL_LOOP: i64 = 1024;

/// The function that flang's plugin calls in a kernel that [`WAVE_TEAMS`] is for.
pub const WAVE_TEAMS_MARK: &str = "gcnrt.wave_teams";

/// Such a pass.
#[derive(Debug, PartialEq, Eq)]
pub struct Optimisation {
    /// Its name, in lower case with hyphens.
    pub name: &'static str,
    /// What it does, in Markdown.
    pub effect: &'static str,
}

macro_rules! optimisations {
    ($($constant:ident $name:literal $effect:literal;)+) => {
        $(
            #[doc = $effect]
            pub const $constant: Optimisation = Optimisation { name: $name, effect: $effect };
        )+
        /// Every optimisation.
        pub const OPTIMISATIONS: &[&Optimisation] = &[$(&$constant),+];
    };
}

optimisations! {
    FUSE_LOOPS "fuse-loops"
        "Makes one loop of `distribute parallel for`, unless it has a `dist_schedule`, a `schedule` other than `static, 1`, or a run-time `num_threads` or `if`. Below 2^30 iterations, `collapse` then counts in 32 bits and does not divide";
    SHORT_OFFSETS "short-offsets"
        "Addresses an array of fixed size, from 4 KiB to 1 GiB, by a 32-bit offset in a region that is one loop with no loop inside";
    TEAM_CHUNKS "team-chunks"
        "Gives every team a share of a combined loop that is not fused";
    SINGLE_ITERATIONS "single-iterations"
        "Removes the inner loop over a chunk of one iteration";
    KNOWN_TEAMS "known-teams"
        "Spares a reduction within a team its reading of the team's state";
    FLANG_COUNTERS "flang-counters"
        "Tells the optimiser that the variable of a Fortran loop does not wrap, if it goes up by 1 from a constant";
    FLANG_COLLAPSE "flang-collapse"
        "Below 2^30 iterations, has a Fortran `collapse` count in 32 bits and not divide, unless it has a `schedule` or holds another construct";
    WAVE_TEAMS "wave-teams"
        "Launches a team of one wave for each iteration of `teams distribute`, if the program names no count, a team has no variable above 64 bytes and no reduction, and each inner loop has a constant count of at most 1024 with no call or loop in it";
    NEAR_LOCKS "near-locks"
        "Spares a `critical` region the loads of its lock's address";
    SHIFTED_PRODUCTS "shifted-products"
        "Moves the shift of a factor behind a fixed-point product, where it joins the product's own";
    FEW_REGISTERS "few-registers"
        "Holds the runtime's heap, `printf`, tasks and reports to 48 VGPRs, unless no kernel has more than 32 teams of 256 threads";
    THREAD_STATE "thread-state"
        "Cuts the runtime's LDS for each thread down to the largest team that any kernel allows";
    NON_NULL_GLOBALS "non-null-globals"
        "Tells the optimiser that a global is not at address 0, so a constant message needs no formatter";
    CHECKER_NOTES "checker-notes"
        "Tells a checked run which variable each access is to, which accesses are atomic, and where the heap and the barriers are, in a section that is not loaded";
}
