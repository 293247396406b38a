//! `cargo xtask fuzz`: random programs on the simulator, against their sequential builds.

mod config;
mod trial;

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use harness::gcnrt::{Gcnrt, target_dir};
use harness::setup;
use host_loader::parse_seconds;
use program_generator::{generate, generate_fortran};
use rayon::prelude::*;
use toolchain::{Llvm, Workspace};

use self::config::Overrides;
use self::trial::Runner;

/// The options of `cargo xtask fuzz`.
#[derive(clap::Parser)]
pub struct Args {
    /// One seed, or those from A up to but not including B
    #[arg(long, value_name = "A..B", default_value = "0..100", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Fortran programs, in place of C and C++
    #[arg(long)]
    fortran: bool,
    #[command(flatten)]
    overrides: Overrides,
    /// More flags for `gcnrt cc` or `gcnrt fc`, split as a shell would
    #[arg(long, allow_hyphen_values = true)]
    flags: Vec<String>,
    /// The time limit for each run
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = parse_seconds)]
    timeout: Duration,
    /// Start no more seeds once one has failed
    #[arg(long)]
    fail_fast: bool,
    /// The number of seeds to try at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print the programs instead of running them
    #[arg(long)]
    print: bool,
}

/// Tries the seeds, and fails unless every program agrees with its sequential build.
pub fn run(workspace: &Workspace, args: Args) -> Result<()> {
    let generate = if args.fortran { generate_fortran } else { generate };
    if args.print {
        args.seeds.for_each(|seed| print!("{}", generate(seed).source));
        return Ok(());
    }
    if args.fortran {
        setup::install_missing(&[setup::FLANG])?;
    }
    let mut flags = Vec::new();
    for line in &args.flags {
        flags.extend(shlex::split(line).context("--flags: a quote is not closed")?);
    }
    let runner = Runner {
        gcnrt: Gcnrt::get(workspace)?,
        llvm: Llvm::find()?,
        flags,
        timeout: args.timeout,
        work_dir: target_dir(workspace).join("fuzz"),
    };
    let stop = AtomicBool::new(false);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, NonZero::get)).build()?;
    let seeds = Vec::from_iter(args.seeds);
    let verdicts = seeds.par_iter().with_max_len(1).map(|&seed| {
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        let program = generate(seed);
        let config = args.overrides.config(seed, program.language);
        let passed = runner.attempt(seed, &program, &config).map(|failure| {
            match &failure {
                Some(failure) => println!("seed {seed} [{config}] FAILED: {failure}"),
                None => eprintln!("seed {seed} [{config}] ok"),
            }
            failure.is_none()
        });
        stop.fetch_or(passed.as_ref().map_or(true, |ok| !ok && args.fail_fast), Ordering::Relaxed);
        Some(passed)
    });
    let verdicts = pool.install(|| verdicts.flatten().collect::<Result<Vec<_>>>())?;
    let failed = verdicts.iter().filter(|passed| !**passed).count();
    println!("{} passed, {failed} failed", verdicts.len() - failed);
    ensure!(failed == 0, "some seeds failed; their files are in {}", runner.work_dir.display());
    Ok(())
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let number = |part: &str| part.parse::<u64>().with_context(|| format!("`{part}` is no seed"));
    let seeds = match text.split_once("..") {
        Some((first, end)) => number(first)?..number(end)?,
        None => number(text).map(|seed| seed..seed.saturating_add(1))?,
    };
    ensure!(!seeds.is_empty(), "the range is empty, since it leaves out its end");
    Ok(seeds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_a_range_or_one_number() {
        assert_eq!(parse_seeds("3..9").unwrap(), 3..9);
        assert_eq!(parse_seeds("7").unwrap(), 7..8);
        for wrong in ["", "5..5", "9..3", "..4", "1..=4", "-1"] {
            assert!(parse_seeds(wrong).is_err(), "{wrong}");
        }
    }
}
