//! `gcnrt compare`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use simulator_stats::{Comparison, Incomparable, Stats};
use toolchain::At;

use crate::failure::{Failure, Result};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// What `--stats` wrote for the run to judge by
    #[arg(value_name = "A.json")]
    first: PathBuf,
    /// The same for the run to judge
    #[arg(value_name = "B.json")]
    second: PathBuf,
    /// Exit with 1 if a kernel, all kernels or all copies cost more than this much more in B, such as 5%
    #[arg(long, value_name = "PERCENT", value_parser = percentage, allow_hyphen_values = true)]
    fail_above: Option<f64>,
}

fn percentage(text: &str) -> std::result::Result<f64, String> {
    let (text, has_sign) =
        text.trim().strip_suffix(['%', '％']).map_or((text, false), |it| (it, true));
    let number =
        text.trim().replace(',', ".").parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
    match number.ok_or("it must be a percentage that is not negative, such as 5%")? {
        share if !has_sign && share > 0.0 && share < 1.0 => Err(format!(
            "it could mean {share}% or {}%; write it with its % sign",
            (share * 1e8).round() / 1e6
        )),
        number => Ok(number),
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let paths = [&args.first, &args.second];
    let runs = [read(paths[0])?, read(paths[1])?];
    let comparison = Comparison::new(runs.each_ref());
    terminal::print(&comparison)?;
    let Some(limit) = args.fail_above else { return Ok(ExitCode::SUCCESS) };
    let grown = comparison.grown_above(limit / 100.0).map_err(|why| {
        let paths = paths.map(|path| path.display());
        let cause = match why {
            Incomparable::Empty(run) => format!("{} has no launch", paths[run]),
            Incomparable::Unfinished(run) => format!("a launch in {} was cut short", paths[run]),
            Incomparable::Models(cards) => {
                let [first, second] =
                    cards.map(|card| card.map_or("no model".into(), |it| format!("--model {it}")));
                format!("{} was made with {first}, and {} with {second}", paths[0], paths[1])
            }
        };
        Failure::unusable(format!("the runs cannot be held to a limit: {cause}"))
    })?;
    match grown.is_empty() {
        true => Ok(ExitCode::SUCCESS),
        false => Err(Failure::failed(format!(
            "these have grown by more than {limit}%:\n  {}",
            grown.join("\n  ")
        ))),
    }
}

fn read(path: &Path) -> Result<Stats> {
    let bytes = std::fs::read(path).at(path)?;
    Stats::from_json(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|why| {
        Failure::unusable(format!(
            "{} is not a file that `--stats` has written: {why}",
            path.display()
        ))
    })
}

#[test]
fn a_limit_is_taken_as_people_write_it() {
    for (text, limit) in
        [("5%", 5.0), (" 5 % ", 5.0), ("5", 5.0), ("+2,5%", 2.5), ("0.5%", 0.5), ("0", 0.0)]
    {
        assert_eq!(percentage(text), Ok(limit), "{text}");
    }
    assert_eq!(
        percentage("0.05").unwrap_err(),
        "it could mean 0.05% or 5%; write it with its % sign"
    );
    assert!(
        ["-5%", "five", "", "NaN", "inf%"].map(percentage).iter().all(std::result::Result::is_err)
    );
}
