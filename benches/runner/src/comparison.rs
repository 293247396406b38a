//! gcnrt's figures on one device, beside those that they are judged by.

use std::fmt;

use gcnrt_abi::processor::Processor;

use super::measure::{Failure, Figures};
use super::programs::KERNELS;
use super::release::Released;

/// Here LLVM's teams poll for a slot of the reduction buffer, so the count is the scheduler's doing.
const PEER_POLLS: &str = "moments";

pub struct Row {
    pub name: String,
    pub ours: Figures,
    pub peer: Result<Figures, Failure>,
    pub hand_written: Option<Figures>,
    pub release: Option<Released>,
}

impl Row {
    /// Why the peer's figures are no measure of this workload, if they are none.
    pub fn set_apart(&self) -> Option<&'static str> {
        match self.peer {
            Err(failure) => Some(failure.verb()),
            Ok(_) => (self.name == PEER_POLLS).then_some("polls"),
        }
    }

    /// The ratio of executed instructions, unless the workload is set apart.
    pub fn to_peer(&self) -> Option<f64> {
        self.peer.ok().filter(|_| self.set_apart().is_none()).map(|peer| self.ratio(peer))
    }

    pub fn to_hand_written(&self) -> Option<f64> {
        self.hand_written.map(|hand_written| self.ratio(hand_written))
    }

    fn ratio(&self, other: Figures) -> f64 {
        self.ours.instructions as f64 / other.instructions as f64
    }
}

pub struct Comparison {
    pub processor: &'static Processor,
    pub units: u32,
    pub rows: Vec<Row>,
}

impl Comparison {
    /// The kernels that are one loop nest under a combined construct: all but `row_sums`.
    pub const LOOPS: [&str; 4] = ["saxpy", "dot", "stencil", "collapse3"];

    /// The rows of [`KERNELS`], in that order.
    pub fn kernels(&self) -> impl Iterator<Item = &Row> {
        KERNELS.iter().filter_map(|name| self.row(name))
    }

    /// The geometric mean over [`Self::LOOPS`], if all of those were measured.
    pub fn mean_to_hand_written(&self) -> Option<f64> {
        self.geometric_mean(&Self::LOOPS, Row::to_hand_written)
    }

    /// The geometric mean over [`KERNELS`], if all of those were measured.
    pub fn mean_to_peer(&self) -> Option<f64> {
        self.geometric_mean(&KERNELS, Row::to_peer)
    }

    fn geometric_mean(&self, names: &[&str], ratio: fn(&Row) -> Option<f64>) -> Option<f64> {
        let logarithms = names.iter().map(|name| Some(ratio(self.row(name)?)?.ln()));
        Some((logarithms.sum::<Option<f64>>()? / names.len() as f64).exp())
    }

    fn row(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.name == name)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, {} compute units", self.processor, self.units)
    }
}
