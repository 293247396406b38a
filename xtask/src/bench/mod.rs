//! `cargo xtask bench`: what the workloads cost with gcnrt's runtime and with LLVM 19's.

mod baseline;
mod comparison;
mod measure;
mod peer;
mod timing;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use gcnrt_abi::processor::TargetId;
use toolchain::{At, Workspace, default_target};

use self::comparison::Row;
use self::measure::{Builder, Figures, Workload};
use crate::gcnrt::{Gcnrt, target_dir};
use crate::{gpu, parallel};

const BASELINE: &str = "benches/baseline.json";
const CHART: &str = "docs/performance.svg";

#[derive(clap::Parser)]
pub struct Args {
    /// Measure only the workloads whose names contain one of these
    filters: Vec<String>,
    /// The processor [default: gfx90a; for the baseline, all of its three]
    #[arg(long, value_name = "GFX")]
    arch: Option<TargetId>,
    /// Only check gcnrt's figures against benches/baseline.json
    #[arg(long, conflicts_with = "save")]
    check: bool,
    /// Only save gcnrt's figures in benches/baseline.json
    #[arg(long)]
    save: bool,
}

struct Bench<'a> {
    workspace: &'a Workspace,
    gcnrt: Gcnrt,
    workloads: Vec<Workload>,
}

pub fn run(workspace: &Workspace, args: Args) -> Result<()> {
    let mut workloads = workloads(workspace)?;
    let wanted = |name: &str| args.filters.iter().any(|filter| name.contains(filter));
    workloads.retain(|workload| args.filters.is_empty() || wanted(&workload.name));
    ensure!(!workloads.is_empty(), "no workload is selected");
    let bench = Bench { workspace, gcnrt: Gcnrt::get(workspace)?, workloads };
    if args.check || args.save {
        return bench.keep_baseline(&args);
    }

    let target = args.arch.unwrap_or_else(default_target);
    let rows = bench.compare(target)?;
    println!("{}", comparison::tables(&rows, target.processor));
    if args.filters.is_empty() && target == default_target() {
        let path = workspace.root.join(CHART);
        fs::write(&path, comparison::chart(&rows, target.processor)).at(&path)?;
        eprintln!("wrote {CHART}");
    }
    if let Some(mandelbrot) = bench.workloads.iter().find(|workload| workload.name == "mandelbrot")
    {
        let empty = workload(workspace.root.join("benches/empty.c"));
        timing::print_simulator_speed(&bench.ours(target), mandelbrot, &empty)?;
        let grid = workload(workspace.root.join("benches/grid.c"));
        timing::print_simulator_growth(&bench.ours(target), &grid)?;
    }
    gpu::first().map_or(Ok(()), |gpu| bench.print_kernel_times(gpu.processor.into()))?;
    let shortfalls = comparison::shortfalls(&rows, target.processor).join("; ");
    ensure!(shortfalls.is_empty(), "beside LLVM 19's runtime, {shortfalls}");
    Ok(())
}

impl Bench<'_> {
    fn builder(&self, label: &str, target: TargetId, runtime: Option<PathBuf>) -> Builder<'_> {
        let dir = target_dir(self.workspace).join("bench").join(label).join(target.processor.name);
        Builder { gcnrt: &self.gcnrt, target, runtime, dir }
    }

    fn ours(&self, target: TargetId) -> Builder<'_> {
        self.builder("gcnrt", target, None)
    }

    fn peer(&self, target: TargetId) -> Result<Builder<'_>> {
        Ok(self.builder("peer", target, Some(peer::archive(self.workspace, target.processor)?)))
    }

    fn measure(&self, builder: &Builder) -> Result<Vec<Figures>> {
        eprintln!("measuring {} workloads in {}", self.workloads.len(), builder.dir.display());
        let measure = |workload: &Workload| builder.measure(workload);
        parallel::map(&self.workloads, parallel::cores(), measure).into_iter().collect()
    }

    fn compare(&self, target: TargetId) -> Result<Vec<Row>> {
        let (peer, ours) = (self.measure(&self.peer(target)?)?, self.measure(&self.ours(target))?);
        let names = self.workloads.iter().map(|workload| workload.name.clone());
        Ok(names.zip(ours).zip(peer).map(|((name, ours), peer)| Row { name, ours, peer }).collect())
    }

    fn keep_baseline(&self, args: &Args) -> Result<()> {
        let all = baseline::PROCESSORS.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        let mut measured = baseline::Baseline::new();
        for target in args.arch.map_or(all, |target| vec![target]) {
            let names = self.workloads.iter().map(|workload| format!("{target} {}", workload.name));
            measured.extend(names.zip(self.measure(&self.ours(target))?));
        }
        let path = self.workspace.root.join(BASELINE);
        let mut saved = baseline::load(&path)?;
        if args.save {
            saved.extend(measured);
            return baseline::save(&path, &saved);
        }
        let regressions = baseline::regressions(&saved, &measured).join("\n");
        if !regressions.is_empty() {
            bail!("{regressions}\nif that is intended, run `cargo xtask bench --save`");
        }
        println!("all {} builds are within the baseline", measured.len());
        Ok(())
    }

    fn print_kernel_times(&self, gpu: TargetId) -> Result<()> {
        let (ours, peer) = (self.ours(gpu), self.peer(gpu)?);
        println!("\nKernel times on the {gpu} GPU, with the copy back, gcnrt / LLVM 19.");
        for workload in &self.workloads {
            let time =
                |builder: &Builder| timing::kernel_time(builder, &builder.compile(workload)?);
            println!("{:20} {:.6} s / {:.6} s", workload.name, time(&ours)?, time(&peer)?);
        }
        Ok(())
    }
}

fn workload(source: PathBuf) -> Workload {
    let name = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Workload { name, source, generic: false }
}

/// Each program in `benches/workloads`, and `fork_join` again in generic mode.
fn workloads(workspace: &Workspace) -> Result<Vec<Workload>> {
    let dir = workspace.root.join("benches/workloads");
    let sources = fs::read_dir(&dir).at(&dir)?.flatten().map(|entry| entry.path());
    let mut workloads: Vec<_> =
        sources.filter(|path| path.extension() == Some("c".as_ref())).map(workload).collect();
    let source = dir.join("fork_join.c");
    workloads.push(Workload { name: "fork_join_generic".into(), source, generic: true });
    workloads.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(workloads)
}
