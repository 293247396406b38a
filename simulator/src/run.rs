//! Steps the machine until a dispatch ends, with the threads, the scheduler and the listeners that the
//! device's configuration asks for.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use simulator_check::{Checker, Observer};
use simulator_machine::{Halt, Launch, Listener, Machine, RoundRobin, Scheduler, Seeded, Status};
use simulator_timing::{Interleaved, Measurement, Meter, Reading};

use crate::profile::Profiler;
use crate::{Config, Counters, Device, Diagnosis, Fault, FaultKind, Measured, Report, Site};

/// How long every wave must have waited for the device's memory before the caller hears of it.
pub const STANDSTILL: Duration = Duration::from_secs(10);

/// Follows one launch, and may end it early.
pub trait Supervisor: Sync {
    /// Whether it is to end with [`FaultKind::Cancelled`].
    fn is_cancelled(&self) -> bool;

    /// Every wave has waited for a [`STANDSTILL`], and this is one of them. They go on waiting, since the host could yet
    /// copy to the device.
    fn standstill(&self, _: &Site) {}

    /// A checked run has found something. With `Break`, that is the launch's fault.
    fn found(&self, _: &Diagnosis, _: &Site) -> ControlFlow<()> {
        ControlFlow::Break(())
    }
}

impl Supervisor for Option<&AtomicBool> {
    fn is_cancelled(&self) -> bool {
        self.is_some_and(|cancel| cancel.load(Relaxed))
    }
}

/// What one host thread has found.
struct Part {
    counters: Counters,
    profiler: Option<Profiler>,
    reading: Option<Reading>,
    abandoned: Option<Abandoned>,
}

/// Why a host thread has given up, if the machine does not know.
enum Abandoned {
    Cancelled,
    Found(Box<(Diagnosis, Site)>),
}

struct Run<'a> {
    launch: &'a Launch<'a>,
    machine: Machine<'a>,
    config: &'a Config,
    supervisor: &'a dyn Supervisor,
    measurement: Option<Measurement<'a>>,
    has_told: AtomicBool,
}

pub(crate) fn to_its_end<'a>(
    device: &'a Device,
    launch: &'a Launch<'a>,
    supervisor: &'a dyn Supervisor,
    observer: Option<Box<dyn Observer + 'a>>,
) -> (Report, Option<Measured>, Option<Fault>) {
    let (start, machine, config) = (Instant::now(), Machine::new(launch), device.config());
    let measurement =
        device.is_measuring.then(|| Measurement::new(launch, device.model.as_deref()));
    let run = Run { launch, machine, config, supervisor, measurement, has_told: false.into() };
    let threads = launch.workgroups().min(config.host_threads.get() as u64);
    let parts = match config.seed {
        Some(seed) if config.check => vec![run.checked(
            Seeded(seed),
            observer.into_iter().fold(Checker::new(launch), Checker::observed_by),
        )],
        Some(seed) => vec![run.plain(Seeded(seed))],
        None if device.model.is_some() => run.in_parallel(threads, Interleaved),
        None => run.in_parallel(threads, RoundRobin),
    };
    let (mut counters, mut profiler) = run.tally();
    let (mut readings, mut abandoned) = (Vec::new(), None);
    for part in parts {
        counters.merge(part.counters);
        profiler.iter_mut().zip(part.profiler).for_each(|(sum, theirs)| sum.merge(theirs));
        readings.extend(part.reading);
        abandoned = abandoned.or(part.abandoned);
    }
    let symboliser = &device.symboliser;
    let measured = run.measurement.map(|it| it.finish(readings)).map(|costs| Measured {
        by_location: if config.profile { symboliser.costs(launch, &costs) } else { Vec::new() },
        costs,
    });
    let report = Report {
        kernel: launch.kernel.clone(),
        counts: counters.counts,
        vgprs: launch.descriptor.vgprs(config.processor),
        lds_bytes: launch.packet.group_segment_size,
        stack_bytes: launch.packet.private_segment_size,
        peak_stack_bytes: counters.peak_stack_bytes,
        seconds: start.elapsed().as_secs_f64(),
        profile: profiler.map_or_else(Vec::new, |it| symboliser.entries(launch, &it)),
    };
    let (kind, site) = match (run.machine.halt(), abandoned) {
        (Some(Halt::Exception(exception, site)), _) => (exception.into(), Some(site)),
        (_, Some(Abandoned::Cancelled)) => (FaultKind::Cancelled, None),
        (_, Some(Abandoned::Found(found))) => {
            (FaultKind::Diagnosis(Box::new(found.0)), Some(found.1))
        }
        (_, None) => return (report, measured, None),
    };
    let seed = config.seed.filter(|_| site.is_some());
    (
        report,
        measured,
        Some(Fault { kind, kernel: Some(launch.kernel.clone()), site: site.map(Box::new), seed }),
    )
}

impl Part {
    fn new(
        (counters, profiler): (Counters, Option<Profiler>),
        meter: Option<Meter>,
        abandoned: Option<Abandoned>,
    ) -> Self {
        Self { counters, profiler, reading: meter.map(Meter::finish), abandoned }
    }
}

impl Run<'_> {
    fn in_parallel(&self, threads: u64, scheduler: impl Scheduler + Copy + Send) -> Vec<Part> {
        std::thread::scope(|scope| {
            // A helper that cannot be started only costs time.
            let spawn = |_| {
                std::thread::Builder::new().spawn_scoped(scope, move || self.plain(scheduler)).ok()
            };
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            let own = self.plain(scheduler);
            let join = |it: ScopedJoinHandle<_>| {
                it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            [own].into_iter().chain(helpers.into_iter().map(join)).collect()
        })
    }

    fn tally(&self) -> (Counters, Option<Profiler>) {
        (Counters::default(), self.config.profile.then(Profiler::default))
    }

    /// A meter has every stretch announced, so a run without one has a listener of another type.
    fn plain(&self, scheduler: impl Scheduler) -> Part {
        let mut tally = self.tally();
        let Some(measurement) = &self.measurement else {
            let abandoned = self.steps(scheduler, &mut tally, |_, _| None);
            return Part::new(tally, None, abandoned);
        };
        let mut listener = (tally, measurement.meter());
        let abandoned = self.steps(scheduler, &mut listener, |_, _| None);
        Part::new(listener.0, Some(listener.1), abandoned)
    }

    fn checked(&self, scheduler: impl Scheduler, checker: Checker) -> Part {
        let mut listener =
            ((self.tally(), self.measurement.as_ref().map(Measurement::meter)), checker);
        let abandoned = self.steps(scheduler, &mut listener, |(_, checker), status| match status {
            Status::Waiting => checker.deadlock(&self.machine.waves()),
            _ => std::iter::from_fn(|| checker.take_finding())
                .find(|it| self.supervisor.found(&it.0, &it.1).is_break()),
        });
        Part::new(listener.0.0, listener.0.1, abandoned)
    }

    /// Waiting for the host's memory, as for blocked output, is no standstill.
    fn tell_of_standstill(&self) {
        let waves = self.machine.waves();
        let polls_host =
            waves.parked().any(|(_, it)| it.polled().any(|at| self.launch.is_hosts(at)));
        if let Some((workgroup, wave)) = waves.parked().find(|(_, it)| it.polled().next().is_some())
            && !polls_host
            && !waves.are_running()
            && !self.has_told.swap(true, Relaxed)
        {
            self.supervisor.standstill(&self.launch.site(
                workgroup.number,
                wave.thread(None),
                wave.pc,
            ));
        }
    }

    /// One host thread's part. `fault` is asked while every wave waits, when the listener has paused the machine, and at the end.
    fn steps<L: Listener>(
        &self,
        scheduler: impl Scheduler,
        listener: &mut L,
        fault: impl Fn(&mut L, Status) -> Option<(Diagnosis, Site)>,
    ) -> Option<Abandoned> {
        let (mut runner, mut idle_since) = (self.machine.runner(scheduler), None);
        while !self.supervisor.is_cancelled() {
            let status = runner.step(listener);
            match status {
                Status::Ran => idle_since = None,
                Status::Finished => {
                    return fault(listener, status).map(|found| Abandoned::Found(Box::new(found)));
                }
                Status::Halted if matches!(self.machine.halt(), Some(Halt::Exception(..))) => {
                    return None;
                }
                _ if let Some(found) = fault(listener, status) => {
                    return Some(Abandoned::Found(Box::new(found)));
                }
                Status::Halted => self.machine.resume(),
                Status::Waiting => {
                    if idle_since.get_or_insert_with(Instant::now).elapsed() > STANDSTILL {
                        self.tell_of_standstill();
                        idle_since = None;
                    }
                    runner.wait();
                }
            }
        }
        Some(Abandoned::Cancelled)
    }
}
