//! Measuring programs with gcnrt and with what it is compared to. Each is built once for a processor.

use anyhow::{Result, anyhow};
use gcnrt_abi::processor::TargetId;
use harness::gcnrt::{Gcnrt, target_dir};
use rayon::prelude::*;
use toolchain::{Workspace, default_target};

use super::UNITS;
use super::comparison::{Comparison, Row};
use super::measure::{Builder, Failure};
use super::peer::Peer;
use super::programs::{KERNELS, Program};
use super::reference::References;
use super::release::Release;
use super::tables::ShortLoop;

/// A builder with the peer, or else with gcnrt.
pub fn builder<'a>(
    workspace: &Workspace,
    gcnrt: &'a Gcnrt,
    peer: Option<&'a Peer>,
    target: TargetId,
) -> Builder<'a> {
    let label = if peer.is_some() { "stock" } else { "gcnrt" };
    let dir = target_dir(workspace).join("bench").join(label).join(target.processor.name);
    Builder { gcnrt, peer, target, dir }
}

pub struct Session<'a> {
    workspace: &'a Workspace,
    gcnrt: &'a Gcnrt,
    references: References,
    release: Release,
}

impl<'a> Session<'a> {
    pub fn new(workspace: &'a Workspace, gcnrt: &'a Gcnrt) -> Result<Self> {
        let (references, release) = (References::open(workspace)?, Release::load(workspace)?);
        Ok(Self { workspace, gcnrt, references, release })
    }

    pub fn ours(&self, target: TargetId) -> Builder<'_> {
        builder(self.workspace, self.gcnrt, None, target)
    }

    pub fn stock(&self, target: TargetId) -> Builder<'_> {
        builder(self.workspace, self.gcnrt, Some(&self.references.peer), target)
    }

    /// A comparison for each of [`UNITS`].
    pub fn compare(&self, target: TargetId, workloads: &[Program]) -> Result<[Comparison; 2]> {
        let processor = target.processor;
        let mut comparisons = UNITS.map(|units| Comparison { processor, units, rows: Vec::new() });
        for rows in
            workloads.par_iter().with_max_len(1).map(|it| self.rows(target, it)).collect::<Vec<_>>()
        {
            for (comparison, row) in comparisons.iter_mut().zip(rows?) {
                comparison.rows.push(row);
            }
        }
        Ok(comparisons)
    }

    /// A workload's row for each of [`UNITS`].
    fn rows(&self, target: TargetId, workload: &Program) -> Result<Vec<Row>> {
        let (name, processor) = (workload.name.as_str(), target.processor);
        let (ours, stock) = (self.ours(target), self.stock(target));
        let built = ours.build(workload)?;
        let mut rows = Vec::new();
        for (units, peer) in UNITS.into_iter().zip(self.references.outcomes(&stock, workload)?) {
            rows.push(Row {
                name: name.into(),
                ours: built.measure(units)?.figures,
                peer: peer.map(|peer| peer.figures),
                hand_written: None,
                release: self.release.get(processor, units, name),
            });
        }
        if KERNELS.contains(&name) {
            let twin = Program::hand_written(self.workspace, name, processor);
            for (row, outcome) in rows.iter_mut().zip(self.references.outcomes(&stock, &twin)?) {
                let failed = |verb| anyhow!("the hand-written {name} {verb} on {processor}");
                row.hand_written = Some(outcome.map_err(|how| failed(how.verb()))?.figures);
            }
        }
        Ok(rows)
    }

    /// How the peer fails on a workload when it is simulated, if it does.
    pub fn peer_failure(&self, workload: &Program) -> Result<Option<Failure>> {
        let outcomes = self.references.outcomes(&self.stock(default_target()), workload)?;
        Ok(outcomes.into_iter().find_map(Result::err))
    }

    pub fn short_loop(&self, target: TargetId) -> Result<Vec<ShortLoop>> {
        let (program, ours) = (Program::new(self.workspace, "short_loop"), self.ours(target));
        let built = ours.build(&program)?;
        let peers = self.references.outcomes(&self.stock(target), &program)?;
        let mut rows = Vec::new();
        for (units, peer) in UNITS.into_iter().zip(peers) {
            rows.push(ShortLoop {
                processor: target.processor.name,
                units,
                ours: built.measure(units)?.printed,
                peer: peer.map_or_else(|failure| failure.verb().into(), |peer| peer.printed),
            });
        }
        Ok(rows)
    }
}
