//! `gcnrt targets`.

use std::process::ExitCode;

use gcnrt_abi::processor::{PROCESSORS, Processor, TargetId, WaveSize};
use serde::Serialize;

use crate::failure::Result;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Show only this processor
    #[arg(value_name = "GFX", value_parser = crate::processor::parse)]
    processor: Option<TargetId>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    lds_bytes: u32,
    lds_granule: u32,
    max_stack_wave64: Option<u32>,
    max_stack_wave32: Option<u32>,
    max_vgprs: u32,
    max_waves_per_simd: u32,
    simulated: bool,
    generic: Option<&'static str>,
}

impl Row {
    fn new(processor: &Processor) -> Self {
        Self {
            name: processor.name,
            lds_bytes: processor.lds_bytes,
            lds_granule: processor.lds_granule,
            max_stack_wave64: processor.max_stack(WaveSize::Wave64),
            max_stack_wave32: processor.max_stack(WaveSize::Wave32),
            max_vgprs: processor.max_vgprs(),
            max_waves_per_simd: processor.max_waves_per_simd,
            simulated: processor.simulated,
            generic: processor.generic().map(|generic| generic.name),
        }
    }

    fn line(&self) -> String {
        let stack = |limit: Option<u32>| limit.map_or("-".into(), |bytes| bytes.to_string());
        line([
            self.name,
            &self.lds_bytes.to_string(),
            &self.lds_granule.to_string(),
            &stack(self.max_stack_wave64),
            &stack(self.max_stack_wave32),
            &self.max_vgprs.to_string(),
            &self.max_waves_per_simd.to_string(),
            if self.simulated { "yes" } else { "no" },
            self.generic.unwrap_or("-"),
        ])
    }
}

const HEADINGS: [&str; 9] = [
    "processor",
    "LDS",
    "block",
    "stack w64",
    "stack w32",
    "VGPRs",
    "waves",
    "simulated",
    "also runs",
];

fn line([name, lds, block, w64, w32, vgprs, waves, simulated, generic]: [&str; 9]) -> String {
    let limits = format!("{lds:>6}  {block:>5}  {w64:>9}  {w32:>9}  {vgprs:>5}  {waves:>5}");
    format!("{name:<15}  {limits}  {simulated:<9}  {generic}")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let wanted = |row: &&Processor| args.processor.is_none_or(|target| target.processor == *row);
    let rows: Vec<_> = PROCESSORS.iter().filter(wanted).map(Row::new).collect();
    terminal::print(if args.json {
        serde_json::to_string_pretty(&rows).expect("a row's keys are strings")
    } else {
        rows.iter().fold(line(HEADINGS), |table, row| table + "\n" + &row.line())
    })?;
    Ok(ExitCode::SUCCESS)
}
