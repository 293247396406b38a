//! What holds for a whole module, and the `LIBOMPTARGET_*` variables that set it.

use std::ffi::OsString;
use std::time::Duration;

use crate::{SizeError, parse_segment_size};

pub(crate) const STACK_SIZE: &str = "LIBOMPTARGET_STACK_SIZE";
pub(crate) const SHARED_MEMORY_SIZE: &str = "LIBOMPTARGET_SHARED_MEMORY_SIZE";
const HEAP_SIZE: &str = "LIBOMPTARGET_HEAP_SIZE";
const DEBUG: &str = "LIBOMPTARGET_DEVICE_RTL_DEBUG";

/// How a module is loaded and its kernels are launched. The default sets nothing, and reads no variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// `LIBOMPTARGET_STACK_SIZE`: the whole stack of each work-item, for kernels with a dynamic stack.
    ///
    /// Unset, such a kernel gets its fixed frame and 16384 bytes more, up to the processor's limit.
    pub stack_bytes: Option<u32>,
    /// `LIBOMPTARGET_SHARED_MEMORY_SIZE`: the least dynamic LDS of every launch.
    pub dynamic_lds_bytes: Option<u32>,
    /// `LIBOMPTARGET_HEAP_SIZE`: the most that the device heap may take, in place of the image's own limit.
    pub heap_bytes: Option<u64>,
    /// `LIBOMPTARGET_DEVICE_RTL_DEBUG`: the [debug bits](gcnrt_abi::environment::debug) to turn on, of those that
    /// the image was compiled with.
    pub debug_kind: Option<u32>,
    /// How long constructors, destructors and launches without a limit of their own may each run.
    pub time_limit: Option<Duration>,
}

/// A variable whose value cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{variable} is {value:?}; {problem}")]
pub struct ConfigError {
    /// Its name.
    pub variable: &'static str,
    /// What it holds.
    pub value: String,
    /// What is wrong with that.
    pub problem: SizeError,
}

impl Config {
    /// Reads the variables. Each takes what [`parse_segment_size`] does, and counts as unset if it is empty.
    pub fn from_env() -> Result<Self, ConfigError> {
        Self::read(|name| std::env::var_os(name))
    }

    fn read(environment: impl Fn(&str) -> Option<OsString>) -> Result<Self, ConfigError> {
        let number = |variable| {
            let value = environment(variable).unwrap_or_default().to_string_lossy().into_owned();
            let number = (!value.trim().is_empty()).then(|| parse_segment_size(&value));
            number.transpose().map_err(|problem| ConfigError { variable, value, problem })
        };
        Ok(Self {
            stack_bytes: number(STACK_SIZE)?,
            dynamic_lds_bytes: number(SHARED_MEMORY_SIZE)?,
            heap_bytes: number(HEAP_SIZE)?.map(u64::from),
            debug_kind: number(DEBUG)?,
            time_limit: None,
        })
    }

    /// The variables that are set, as the plain decimal numbers that libomptarget needs: it reads `64K` as 64.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let values = [
            (STACK_SIZE, self.stack_bytes.map(u64::from)),
            (SHARED_MEMORY_SIZE, self.dynamic_lds_bytes.map(u64::from)),
            (HEAP_SIZE, self.heap_bytes),
            (DEBUG, self.debug_kind.map(u64::from)),
        ];
        values.into_iter().filter_map(|(name, value)| Some((name, value?.to_string()))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(variable: &str, value: &str) -> Result<Config, ConfigError> {
        Config::read(|name| (name == variable).then(|| value.into()))
    }

    #[test]
    fn sizes_are_passed_on_as_plain_numbers() {
        for variable in [STACK_SIZE, SHARED_MEMORY_SIZE, HEAP_SIZE, DEBUG] {
            for value in ["64K", "64 KiB", "0x10000"] {
                assert_eq!(
                    read(variable, value).unwrap().variables(),
                    [(variable, "65536".into())]
                );
            }
            assert_eq!(read(variable, " "), Ok(Config::default()));
        }
        assert_eq!(read(STACK_SIZE, "4294967295").unwrap().stack_bytes, Some(u32::MAX));
    }

    #[test]
    fn a_refusal_names_the_variable() {
        let cases = [
            ("-1", "it cannot be negative"),
            ("abc", "write a whole number such as 65536, 64K or 0x10000"),
            ("4294967296", "it does not fit in 32 bits"),
            ("99999999999999999999", "it does not fit in 32 bits"),
        ];
        for variable in [STACK_SIZE, SHARED_MEMORY_SIZE, HEAP_SIZE] {
            for (value, cause) in cases {
                assert_eq!(
                    read(variable, value).unwrap_err().to_string(),
                    format!("{variable} is \"{value}\"; {cause}")
                );
            }
        }
    }
}
