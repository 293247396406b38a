//! `gcnrt inspect`.

mod text;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use code_object::check::{self, Criteria};
use gcnrt_abi::processor::TargetId;
use host_loader::parse_segment_size;

use crate::failure::{FAILED, Failure, Result, UNUSABLE};
use crate::{images, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A code object, a host program, library, object or archive, or a fat binary
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Check that the file runs on this processor, and against its limits
    #[arg(long, value_name = "GFX", value_parser = crate::processor::parse)]
    arch: Option<TargetId>,
    /// Fail if a kernel uses more vector registers
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_vgprs: Option<u32>,
    /// Fail if a kernel has more static LDS, such as 32768 or 32K
    #[arg(long, value_name = "BYTES", value_parser = parse_segment_size, allow_negative_numbers = true)]
    max_lds: Option<u32>,
    /// Fail if a kernel has a larger fixed stack frame
    #[arg(long, value_name = "BYTES", value_parser = parse_segment_size, allow_negative_numbers = true)]
    max_stack: Option<u32>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let criteria = Criteria {
        device: args.arch,
        max_vgprs: args.max_vgprs,
        max_lds_bytes: args.max_lds,
        max_stack_bytes: args.max_stack,
    };
    let path = terminal::escape(&args.file.to_string_lossy());
    let bytes = images::map(&args.file)?
        .ok_or_else(|| Failure::unusable(format!("{path} is not a regular file")))?;
    let report = check::inspect(&bytes, &criteria);
    let file = view::File::new(&report, &criteria);
    if !file.images.is_empty() {
        if args.json { terminal::print(json(&file)) } else { terminal::print(&file) }?;
    }
    for error in &file.errors {
        terminal::say("error", format!("{path}: {}", terminal::escape(error)));
    }
    Ok(match (file.errors.len(), file.problems()) {
        (0, 0) => ExitCode::SUCCESS,
        (0, _) => ExitCode::from(FAILED),
        _ => ExitCode::from(UNUSABLE),
    })
}

/// JSON in plain ASCII, since the format lets through controls that a terminal would obey.
fn json(file: &view::File<'_>) -> String {
    let json = serde_json::to_string_pretty(file).expect("the view's keys are strings");
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => ascii.push(byte.into()),
            _ => ascii.push_str(&format!("\\u{unit:04x}")),
        }
    }
    ascii
}
