//! `gcnrt launch`: one kernel of one code object, through `host-loader`.

mod value;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{OsStringValueParser, TypedValueParser};
use code_object::CodeObject;
use host_loader::{
    Argument, Buffer, Config, Device, Error, Fault, Launch, parse_seconds, parse_segment_size,
};
use toolchain::At;

use crate::failure::{Failure, Result};
use crate::{backend, images, terminal};
use value::Value;

#[derive(clap::Args)]
pub struct Args {
    /// A linked code object
    image: PathBuf,
    /// The kernel's symbol name; `gcnrt inspect` lists them
    kernel: String,
    /// Its arguments: a number as TYPE:VALUE (i8 to i64, u8 to u64, f32, f64), or a buffer as
    /// in:FILE, out:BYTES:FILE or inout:FILE. Files are written only if the kernel finishes
    #[arg(value_name = "ARGS", value_parser = OsStringValueParser::new().try_map(Value::parse))]
    arguments: Vec<Value>,
    /// The number of teams: N, or up to three as in 8x8
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_shape)]
    teams: [u32; 3],
    /// The threads in each team: N, or up to three as in 16x16
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_shape)]
    threads: [u32; 3],
    /// The dynamic LDS of each team, such as 4096 or 4K
    #[arg(long, value_name = "BYTES", default_value = "0", value_parser = parse_segment_size)]
    lds: u32,
    /// Which device to use, from 0 [default: the first that can run the code]
    #[arg(long, value_name = "N")]
    device: Option<usize>,
    /// Abandon the kernel after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    backend: backend::Options,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let config = Config { time_limit: args.time_limit, ..Config::from_env().map_err(Error::from)? };
    let image = read(&args.image)?;
    let unreadable = |error| Failure::unusable(format!("{}: {error}", args.image.display()));
    let objects = match code_object::is_container(&image) {
        true => code_object::code_objects(&image),
        false => CodeObject::parse(&image).map(|object| vec![object]),
    };
    let targets = Vec::from_iter(
        objects.map_err(Error::from).map_err(unreadable)?.iter().map(|it| it.target),
    );
    let backend = args.backend.choose(&targets, &[])?;
    let fittest = host_loader::image_for(&image, backend.target).map_err(unreadable)?;
    let object = CodeObject::parse(&fittest).map_err(Error::from).map_err(unreadable)?;
    backend.expect_loadable(&object, &args.image)?;
    let devices = backend.open()?.devices();
    let fitting = || devices.iter().position(|device| device.target().runs(&object.target));
    let number = args.device.or_else(fitting).unwrap_or(0);
    let device = devices.get(number).ok_or_else(|| {
        Failure::unusable(format!(
            "there is no device {}; the last is {}",
            number,
            devices.len() - 1
        ))
    })?;
    let mut operands: Vec<_> =
        args.arguments.iter().map(|value| Operand::new(device, value)).collect::<Result<_>>()?;

    let launch = Launch {
        teams: args.teams,
        threads: args.threads,
        dynamic_lds_bytes: args.lds,
        time_limit: None,
    };
    let outcome = device.load(&image, &config).and_then(|module| {
        let arguments: Vec<_> = operands.iter_mut().map(Operand::argument).collect();
        module.kernel(&args.kernel)?.launch(&launch, &arguments)?;
        module.unload()
    });
    match outcome {
        Err(Error::Kernel { fault: Fault::Exit(status), .. }) => {
            let message =
                format!("the kernel called exit({status}), so no output file was written");
            terminal::say("note", message);
            return Ok((status as u8).into());
        }
        Err(error @ Error::Kernel { .. }) => return Err(Failure::failed(&error).help(error.help())),
        other => other?,
    }
    for operand in operands {
        if let Operand::Buffer { buffer, output: Some(file) } = operand {
            std::fs::write(file, buffer.to_vec()?).at(file)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Refuses a device or a pipe, which might never end.
fn read(path: &Path) -> Result<memmap2::Mmap> {
    images::map(path)?
        .ok_or_else(|| Failure::unusable(format!("{} is not a regular file", path.display())))
}

/// A [`Value`] that is ready to be passed.
enum Operand<'a> {
    Scalar(&'a [u8]),
    Buffer { buffer: Buffer<u8>, output: Option<&'a PathBuf> },
}

impl<'a> Operand<'a> {
    fn new(device: &Device, value: &'a Value) -> Result<Self> {
        let upload = |file: &PathBuf| Result::Ok(device.upload(&read(file)?)?);
        Ok(match value {
            Value::Scalar(bytes) => Self::Scalar(bytes),
            Value::In(file) => Self::Buffer { buffer: upload(file)?, output: None },
            Value::InOut(file) => Self::Buffer { buffer: upload(file)?, output: Some(file) },
            Value::Out { bytes, file } => {
                // A mistyped folder should not cost the whole run.
                std::fs::metadata(file.with_file_name(".")).at(file)?;
                if file.is_dir() {
                    return Err(Failure::unusable(format!("{} is a folder", file.display())));
                }
                Self::Buffer { buffer: device.zeroed(*bytes as usize)?, output: Some(file) }
            }
        })
    }

    fn argument(&mut self) -> Argument<'_> {
        match self {
            Self::Scalar(bytes) => Argument::bytes(bytes),
            Self::Buffer { buffer, .. } => Argument::buffer(buffer),
        }
    }
}

fn parse_shape(text: &str) -> std::result::Result<[u32; 3], &'static str> {
    let mut sizes =
        text.split(['x', 'X']).map(|size| size.trim().parse().ok().filter(|&size| size > 0));
    let shape = [(); 3].map(|()| sizes.next().unwrap_or(Some(1)));
    match (shape, sizes.next()) {
        ([Some(x), Some(y), Some(z)], None) => Ok([x, y, z]),
        _ => Err("write a number from 1 to 4294967295, or up to three with `x` between them"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_has_one_to_three_positive_sizes() {
        assert_eq!(
            ["7", "8X4", "2 x 3 x 4"].map(parse_shape),
            [[7, 1, 1], [8, 4, 1], [2, 3, 4]].map(Ok)
        );
        for text in ["", "0", "0x10", "-1", "1,024", "1x1x1x1", "4294967296"] {
            assert!(parse_shape(text).is_err(), "{text}");
        }
    }
}
