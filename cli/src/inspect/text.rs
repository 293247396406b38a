//! A report as text.

use std::fmt::{self, Display, Formatter};

use code_object::Position;

use super::view::{Argument, Detail, File, Image, Kernel, Pipeline, UserData};
use crate::terminal::escape;

/// Writes one line. Every line goes through here, because any of them may hold a name from the file.
macro_rules! line {
    ($f:expr, $($format:tt)*) => {
        writeln!($f, "{}", escape(format!($($format)*).trim_end_matches(' ')))
    };
}

fn count(number: impl TryInto<u8> + Display + Copy, noun: &str) -> String {
    format!("{number} {noun}{}", if matches!(number.try_into(), Ok(1)) { "" } else { "s" })
}

/// Joins the parts that are there with commas.
fn list<const N: usize>(parts: [Option<String>; N]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl Display for File<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.images.iter().try_for_each(|image| writeln!(f, "{image}"))?;
        let kernels: usize = self.images.iter().map(|image| image.kernels.len()).sum();
        let totals = list([
            Some(count(self.images.len(), "image")),
            Some(count(kernels, "kernel")),
            Some(count(self.problems(), "problem")),
            (!self.errors.is_empty()).then(|| count(self.errors.len(), "error")),
        ]);
        f.write_str(&totals)
    }
}

impl Display for Image<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let position = Position { offset: self.offset, compressed_at: self.compressed_at };
        let facts = list([
            Some(format!("{} {}", self.os.to_uppercase(), self.format)),
            Some(if self.linked { "linked" } else { "not linked" }.into()),
            (position != Position::default())
                .then(|| format!("{} bytes at {position}", self.bytes)),
            self.member.map(|member| format!("in {member}")),
        ]);
        line!(f, "{}: {facts}", self.target.as_deref().unwrap_or("unknown processor"))?;
        if let Some(other) = self.checked_against.filter(|&name| Some(name) != self.processor) {
            line!(f, "  limits and occupancy are those of {other}")?;
        }
        if let Some(major) = self.llvm {
            line!(f, "  interface to the host: that of LLVM {major}")?;
        }
        if let Some(symbol) = &self.device_environment {
            let place = format!("{} bytes in {}", symbol.bytes, symbol.section);
            let reach = format!("{}, {} visibility", symbol.binding, symbol.visibility);
            line!(f, "  device environment: {}, {place}, {reach}", symbol.name)?;
        }
        if let Some(Pipeline { name, kind, spill_threshold }) = self.pipeline {
            let spill = spill_threshold.map(|entry| format!("entries spill from {entry}"));
            let facts = list([name.map(Into::into), kind.map(Into::into), spill]);
            if !facts.is_empty() {
                line!(f, "  pipeline: {facts}")?;
            }
        }
        self.kernels.iter().try_for_each(|kernel| write!(f, "\n{kernel}"))?;
        if !self.notes.is_empty() || !self.problems.is_empty() {
            writeln!(f)?;
        }
        self.notes.iter().try_for_each(|note| line!(f, "  note: {note}"))?;
        self.problems.iter().try_for_each(|problem| line!(f, "  problem: {problem}"))
    }
}

impl Display for Kernel<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.demangled.unwrap_or(self.name);
        match &self.detail {
            Detail::Kernel { .. } => line!(f, "  kernel: {name}"),
            Detail::Stage { stage, .. } => line!(f, "  stage {stage}: {name}"),
            Detail::Function => line!(f, "  function: {name}"),
        }?;
        if self.demangled.is_some() {
            line!(f, "    symbol     {}", self.name)?;
        }
        self.resources(f)?;
        match &self.detail {
            Detail::Kernel {
                execution_mode,
                vgpr_spills,
                sgpr_spills,
                kernarg_bytes,
                arguments,
            } => {
                if (*vgpr_spills, *sgpr_spills) != (0, 0) {
                    line!(f, "    spills     {vgpr_spills} of VGPRs, {sgpr_spills} of SGPRs")?;
                }
                if let Some(mode) = execution_mode {
                    line!(f, "    OpenMP     {mode} mode")?;
                }
                write_arguments(f, *kernarg_bytes, arguments)
            }
            Detail::Stage { user_data_registers, user_data, .. } => {
                write_user_data(f, *user_data_registers, user_data)
            }
            Detail::Function => Ok(()),
        }
    }
}

impl Kernel<'_> {
    fn resources(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let agprs = if self.agprs == 0 { "" } else { &format!(" ({})", count(self.agprs, "AGPR")) };
        let (vgprs, sgprs) = (count(self.vgprs, "VGPR"), count(self.sgprs, "SGPR"));
        line!(f, "    registers  {vgprs}{agprs}, {sgprs}, wave{}", self.wave_size)?;

        let blocks = format!("{} of {}", count(self.lds_blocks, "block"), self.lds_granule);
        line!(f, "    LDS        {} bytes, {blocks}, limit {}", self.lds_bytes, self.lds_limit)?;

        let stack = list([
            Some(format!("{} bytes fixed", self.stack_bytes)),
            self.dynamic_stack.then(|| "dynamic beyond that".into()),
            self.stack_limit.map(|limit| format!("limit {limit}")),
        ]);
        line!(f, "    stack      {stack}")?;

        let Some(occupancy) = &self.occupancy else { return Ok(()) };
        line!(
            f,
            "    occupancy  {} of {} waves per SIMD in workgroups of {}, limited by {}",
            occupancy.waves_per_simd,
            occupancy.max_waves_per_simd,
            occupancy.workgroup_size,
            occupancy.limited_by
        )
    }
}

fn write_arguments(f: &mut Formatter<'_>, bytes: u32, arguments: &[Argument<'_>]) -> fmt::Result {
    let (implicit, explicit): (Vec<_>, Vec<_>) = arguments.iter().partition(|a| a.implicit);
    let counts = format!("{} explicit and {} implicit", explicit.len(), implicit.len());
    line!(f, "    arguments  {counts}, in {bytes} bytes")?;
    explicit.iter().try_for_each(|Argument { name, type_name, offset, size, kind, .. }| {
        let type_name = type_name.map_or(String::new(), |name| format!("{name} "));
        line!(f, "      at {offset:<5} {:<9} {kind:<14} {type_name}{name}", count(*size, "byte"))
    })
}

fn write_user_data(f: &mut Formatter<'_>, registers: u32, user_data: &[UserData]) -> fmt::Result {
    let used: u32 = user_data.iter().map(|data| data.count).sum();
    line!(f, "    user data  {used} of {registers} registers")?;
    if used != 0 {
        line!(f, "      register  SGPR      holds")?;
    }
    user_data.iter().try_for_each(|&UserData { register, sgpr, count, ref holds, .. }| {
        let (registers, sgprs) = match count - 1 {
            0 => (register.to_string(), format!("s{sgpr}")),
            more => {
                (format!("{register}-{}", register + more), format!("s[{sgpr}:{}]", sgpr + more))
            }
        };
        line!(f, "      {registers:<9} {sgprs:<9} {holds}")
    })
}
