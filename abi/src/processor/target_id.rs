//! Target IDs: a processor with the settings of its features, as in `gfx90a:sramecc+:xnack-`.

use core::fmt;

use super::{PROCESSORS, Processor};

/// The setting of `xnack` or `sramecc`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Feature {
    /// Not set: the code runs either way, or the processor has no such feature.
    #[default]
    Any,
    /// Written `-`.
    Off,
    /// Written `+`.
    On,
}

/// A processor with the settings of its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetId {
    /// The processor.
    pub processor: &'static Processor,
    /// Whether register and cache memory is error-corrected.
    pub sramecc: Feature,
    /// Whether a memory access is retried after a page fault.
    pub xnack: Feature,
}

/// Why a text is not a target ID. The caller has the text, and should show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetIdError {
    /// What comes before the first colon is not in the table.
    UnknownProcessor,
    /// What follows a colon is no feature with a sign.
    UnknownFeature,
    /// The processor lacks a feature that is set.
    UnsupportedFeature(&'static Processor, &'static str),
    /// A feature is set twice.
    RepeatedFeature(&'static str),
}

// Written out, so that building for the device takes no procedural macro.
impl fmt::Display for TargetIdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownProcessor => f.write_str("no such processor; `gcnrt targets` lists them"),
            Self::UnknownFeature => {
                f.write_str("a feature is `sramecc` or `xnack` with `+` or `-`")
            }
            Self::UnsupportedFeature(processor, name) => write!(f, "{processor} has no `{name}`"),
            Self::RepeatedFeature(name) => write!(f, "the feature `{name}` is set twice"),
        }
    }
}

impl core::error::Error for TargetIdError {}

impl TargetId {
    /// Reads a target ID in any letter case, alone or at the end of an ISA name such as
    /// `amdgcn-amd-amdhsa--gfx90a:xnack-`.
    pub fn parse(text: &str) -> Result<Self, TargetIdError> {
        let mut parts = text.trim().split(':');
        let name = parts.next().unwrap_or_default();
        let name = name.split_once("--").map_or(name, |(_triple, name)| name);
        let processor = PROCESSORS.iter().find(|row| row.name.eq_ignore_ascii_case(name));
        let mut target = Self::from(processor.ok_or(TargetIdError::UnknownProcessor)?);
        parts.try_for_each(|part| target.set(part))?;
        Ok(target)
    }

    fn set(&mut self, text: &str) -> Result<(), TargetIdError> {
        let (name, setting) = (text.strip_suffix('+').map(|name| (name, Feature::On)))
            .or(text.strip_suffix('-').map(|name| (name, Feature::Off)))
            .ok_or(TargetIdError::UnknownFeature)?;
        let (name, supported, feature) = [
            ("sramecc", self.processor.sramecc, &mut self.sramecc),
            ("xnack", self.processor.xnack, &mut self.xnack),
        ]
        .into_iter()
        .find(|(known, ..)| known.eq_ignore_ascii_case(name))
        .ok_or(TargetIdError::UnknownFeature)?;
        if !supported {
            return Err(TargetIdError::UnsupportedFeature(self.processor, name));
        }
        match core::mem::replace(feature, setting) {
            Feature::Any => Ok(()),
            _ => Err(TargetIdError::RepeatedFeature(name)),
        }
    }

    /// The target that the `e_flags` of a code object name, from version 4 on.
    pub fn from_e_flags(e_flags: u32) -> Option<Self> {
        let feature = |shift: u32| match e_flags >> shift & 3 {
            2 => Feature::Off,
            3 => Feature::On,
            _ => Feature::Any,
        };
        let processor = Processor::from_e_flags(e_flags)?;
        Some(Self { processor, sramecc: feature(10), xnack: feature(8) })
    }

    /// Whether code that was compiled for `built_for` runs on this device.
    /// A feature that either side leaves open is no obstacle.
    pub fn runs(&self, built_for: &Self) -> bool {
        let agree = |a, b| a == b || a == Feature::Any || b == Feature::Any;
        self.processor.runs(built_for.processor)
            && agree(self.sramecc, built_for.sramecc)
            && agree(self.xnack, built_for.xnack)
    }
}

impl From<&'static Processor> for TargetId {
    fn from(processor: &'static Processor) -> Self {
        Self { processor, sramecc: Feature::Any, xnack: Feature::Any }
    }
}

impl core::str::FromStr for TargetId {
    type Err = TargetIdError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text)
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.processor.name)?;
        for (name, feature) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match feature {
                Feature::Any => {}
                Feature::Off => write!(f, ":{name}-")?,
                Feature::On => write!(f, ":{name}+")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use std::string::ToString;

    fn id(text: &str) -> TargetId {
        TargetId::parse(text).unwrap()
    }

    #[test]
    fn spellings_come_out_canonical() {
        for (typed, canonical) in [
            (" GFX90A\r\n", "gfx90a"),
            ("gfx90a:XNACK-:SramEcc+", "gfx90a:sramecc+:xnack-"),
            ("amdgcn-amd-amdhsa--gfx9-4-generic:xnack+", "gfx9-4-generic:xnack+"),
        ] {
            assert_eq!(id(typed).to_string(), canonical);
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (typed, error) in [
            ("", TargetIdError::UnknownProcessor),
            ("gfx90", TargetIdError::UnknownProcessor),
            ("gfx90a:xnack", TargetIdError::UnknownFeature),
            ("gfx90a:ecc+", TargetIdError::UnknownFeature),
            ("gfx90a:xnack+:xnack-", TargetIdError::RepeatedFeature("xnack")),
            ("gfx1100:xnack-", TargetIdError::UnsupportedFeature(id("gfx1100").processor, "xnack")),
        ] {
            assert_eq!(TargetId::parse(typed), Err(error), "{typed}");
        }
    }

    #[test]
    fn a_device_runs_its_own_and_its_generic_code() {
        let device = id("gfx942:sramecc+:xnack-");
        for (image, runs) in [
            ("gfx942", true),
            ("gfx942:xnack-", true),
            ("gfx9-4-generic", true),
            ("gfx942:xnack+", false),
            ("gfx9-generic", false),
            ("gfx950", false),
        ] {
            assert_eq!(device.runs(&id(image)), runs, "{image}");
        }
        assert_eq!(TargetId::from_e_flags(0xe4c), Some(device));
    }
}
