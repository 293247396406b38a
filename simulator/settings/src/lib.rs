//! The environment variables that configure the simulator library.
//!
//! Whoever starts a program writes them, and the library reads them in `hsa_init`. This crate is all that the two share.
//!
//! ```
//! use simulator_settings::Settings;
//!
//! let settings = Settings { processor: "gfx942".into(), devices: 3, ..Settings::default() };
//! let mut command = std::process::Command::new("./program");
//! command.envs(settings.variables());
//! assert!(settings.variables().contains(&("GCNRT_SIM_DEVICES", "3".into())));
//! ```

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const PROCESSOR: &str = "GCNRT_SIM_PROCESSOR";
const DEVICES: &str = "GCNRT_SIM_DEVICES";
const COMPUTE_UNITS: &str = "GCNRT_SIM_COMPUTE_UNITS";
const SEED: &str = "GCNRT_SIM_SEED";
const THREADS: &str = "GCNRT_SIM_THREADS";
const CHECK: &str = "GCNRT_SIM_CHECK";
const STATS: &str = "GCNRT_SIM_STATS";
const PROFILE: &str = "GCNRT_SIM_PROFILE";
const MODEL: &str = "GCNRT_SIM_MODEL";
const REPORT: &str = "GCNRT_SIM_REPORT";
const XNACK: &str = "HSA_XNACK";

/// What is simulated, and what is reported. An empty variable counts as unset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// `GCNRT_SIM_PROCESSOR`: every device's processor.
    pub processor: String,
    /// `GCNRT_SIM_DEVICES`: the number of devices.
    pub devices: u32,
    /// `GCNRT_SIM_COMPUTE_UNITS`: the compute units of each.
    pub compute_units: u32,
    /// `GCNRT_SIM_SEED`: makes one host thread run every wave, in an order that repeats.
    pub seed: Option<u64>,
    /// `GCNRT_SIM_THREADS`: the host threads for one kernel; by default, one for each core.
    pub threads: Option<u32>,
    /// `GCNRT_SIM_CHECK`: whether to look for races and other faults that hardware may hide.
    pub check: bool,
    /// `GCNRT_SIM_STATS`: the file that gets each launch's counts, as JSON.
    pub stats: Option<PathBuf>,
    /// `GCNRT_SIM_PROFILE`: whether to list executed instructions by function and source line on stderr.
    pub profile: bool,
    /// `HSA_XNACK`, which ROCr reads too: whether kernels may use all of the process's memory.
    pub xnack: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            processor: "gfx90a".into(),
            devices: 1,
            compute_units: 8,
            seed: None,
            threads: None,
            check: false,
            stats: None,
            profile: false,
            xnack: false,
        }
    }
}

/// What is estimated. An empty variable counts as unset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measures {
    /// `GCNRT_SIM_MODEL`: the card on which each launch's time is estimated. It settles the processor and the compute units.
    pub model: Option<String>,
    /// `GCNRT_SIM_REPORT`: the file that gets a page of those estimates.
    pub report: Option<PathBuf>,
}

impl Measures {
    /// Reads this process's environment.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let model = variable(MODEL).map(|name| name.to_string_lossy().into());
        Self { model, report: variable(REPORT).map(PathBuf::from) }
    }

    /// Every variable with its value.
    pub fn variables(&self) -> [(&'static str, OsString); 2] {
        let Self { model, report } = self.clone();
        [(MODEL, model.unwrap_or_default().into()), (REPORT, report.unwrap_or_default().into())]
    }

    /// Whether launches and copies are recorded at all.
    pub fn are_wanted(&self, settings: &Settings) -> bool {
        settings.stats.is_some() || settings.profile || *self != Self::default()
    }
}

/// How a simulated device's product name starts, so that nobody takes it for a GPU.
pub const PRODUCT_PREFIX: &str = "simulated ";

/// A variable whose value cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The variable takes a number.
    #[error("{name} is {value:?}; it must be a whole number from {} to {}", range.start(), range.end())]
    Number {
        /// The variable.
        name: &'static str,
        /// What it holds.
        value: String,
        /// What it may hold.
        range: RangeInclusive<u64>,
    },
    /// The variable turns something on or off.
    #[error("{name} is {value:?}; it must be 1 or 0")]
    Switch {
        /// The variable.
        name: &'static str,
        /// What it holds.
        value: String,
    },
}

impl Settings {
    /// The most devices.
    pub const MAX_DEVICES: u32 = 64;
    /// The most compute units in a device.
    pub const MAX_COMPUTE_UNITS: u32 = 1024;
    /// The most host threads for a kernel.
    pub const MAX_THREADS: u32 = 1024;

    /// Reads this process's environment.
    pub fn from_env() -> Result<Self, Error> {
        Self::read(|name| std::env::var_os(name))
    }

    /// `GCNRT_SIM_PROCESSOR`, if it is set.
    pub fn named_processor() -> Option<String> {
        Some(std::env::var_os(PROCESSOR)?.to_string_lossy().trim().to_owned())
            .filter(|it| !it.is_empty())
    }

    fn read(variable: impl Fn(&str) -> Option<OsString>) -> Result<Self, Error> {
        let text = |name| {
            Some(variable(name)?.to_string_lossy().trim().to_lowercase())
                .filter(|text| !text.is_empty())
        };
        let number = |name, range: RangeInclusive<u64>| {
            let parse = |value: String| match value.parse() {
                Ok(number) if range.contains(&number) => Ok(number),
                _ => Err(Error::Number { name, value, range }),
            };
            text(name).map(parse).transpose()
        };
        let count = |name, most: u32| Ok(number(name, 1..=most.into())?.map(|count| count as u32));
        let switch = |name| match text(name).as_deref() {
            Some("1" | "true" | "on" | "yes") => Ok(true),
            Some("0" | "false" | "off" | "no") | None => Ok(false),
            Some(value) => Err(Error::Switch { name, value: value.into() }),
        };
        let default = Self::default();
        Ok(Self {
            processor: text(PROCESSOR).unwrap_or(default.processor),
            devices: count(DEVICES, Self::MAX_DEVICES)?.unwrap_or(default.devices),
            compute_units: count(COMPUTE_UNITS, Self::MAX_COMPUTE_UNITS)?
                .unwrap_or(default.compute_units),
            seed: number(SEED, 0..=u64::MAX)?,
            threads: count(THREADS, Self::MAX_THREADS)?,
            check: switch(CHECK)?,
            stats: variable(STATS).filter(|path| !path.is_empty()).map(PathBuf::from),
            profile: switch(PROFILE)?,
            xnack: switch(XNACK)?,
        })
    }

    /// Every variable with its value, so that none is inherited by accident.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let number = |number: Option<u64>| {
            number.map(|number| number.to_string()).unwrap_or_default().into()
        };
        vec![
            (PROCESSOR, self.processor.clone().into()),
            (DEVICES, number(Some(self.devices.into()))),
            (COMPUTE_UNITS, number(Some(self.compute_units.into()))),
            (SEED, number(self.seed)),
            (THREADS, number(self.threads.map(u64::from))),
            (CHECK, number(Some(self.check.into()))),
            (STATS, self.stats.clone().unwrap_or_default().into()),
            (PROFILE, number(Some(self.profile.into()))),
            (XNACK, number(Some(self.xnack.into()))),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(variables: &[(&str, impl Into<OsString> + Clone)]) -> Result<Settings, Error> {
        Settings::read(|name| {
            variables.iter().find(|entry| entry.0 == name).map(|entry| entry.1.clone().into())
        })
    }

    #[test]
    fn what_is_written_is_read_back() {
        let everything = Settings {
            processor: "gfx950".into(),
            devices: 3,
            compute_units: 2,
            seed: Some(u64::MAX),
            threads: Some(5),
            check: true,
            stats: Some("My Stats.json".into()),
            profile: true,
            xnack: true,
        };
        for settings in [everything, Settings::default()] {
            assert_eq!(read(&settings.variables()), Ok(settings));
        }
    }

    #[test]
    fn case_and_spaces_do_not_matter() {
        let expected =
            Settings { processor: "gfx942".into(), devices: 2, check: true, ..Settings::default() };
        assert_eq!(
            read(&[(PROCESSOR, "GFX942"), (DEVICES, " 2\r"), (CHECK, "True")]),
            Ok(expected)
        );
    }

    #[test]
    fn a_bad_value_names_its_variable() {
        let message = |name, value| read(&[(name, value)]).unwrap_err().to_string();
        assert_eq!(
            message(DEVICES, "0"),
            r#"GCNRT_SIM_DEVICES is "0"; it must be a whole number from 1 to 64"#
        );
        assert_eq!(message(XNACK, "2"), r#"HSA_XNACK is "2"; it must be 1 or 0"#);
    }
}
