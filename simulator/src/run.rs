//! Steps the machine until a dispatch ends, with the threads, the scheduler and the listeners that the
//! device's configuration asks for.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use simulator_check::Checker;
use simulator_machine::{Halt, Launch, Listener, Machine, RoundRobin, Scheduler, Seeded, Status};

use crate::profile::{Profiler, Symboliser};
use crate::{Config, Counters, Diagnosis, Fault, FaultKind, Report, Site};

/// How long every wave must have waited for the device's memory before the caller hears of it.
pub const STANDSTILL: Duration = Duration::from_secs(10);

/// Is told, once, where a wave waits at a [`STANDSTILL`].
pub(crate) type Watcher<'a> = &'a (dyn Fn(&Site) + Sync);

/// What every host thread listens with.
type Tally = (Counters, Option<Profiler>);

/// Why a host thread has given up, if the machine does not know.
enum Abandoned {
    Cancelled,
    Found(Box<(Diagnosis, Site)>),
}

struct Run<'a> {
    launch: &'a Launch<'a>,
    machine: Machine<'a>,
    config: &'a Config,
    cancel: Option<&'a AtomicBool>,
    watcher: Watcher<'a>,
    has_told: AtomicBool,
}

pub(crate) fn to_its_end(
    launch: &Launch,
    config: &Config,
    cancel: Option<&AtomicBool>,
    watcher: Watcher,
    symboliser: &Symboliser,
) -> Result<Report, Fault> {
    let (start, machine) = (Instant::now(), Machine::new(launch));
    let run = Run { launch, machine, config, cancel, watcher, has_told: false.into() };
    let outcome = match config.seed {
        Some(seed) if config.check => run.checked(Seeded(seed), Checker::new(launch)),
        Some(seed) => run.plain(Seeded(seed)),
        None => run.in_parallel(launch.workgroups().min(config.host_threads.get() as u64)),
    };
    let (kind, site) = match (run.machine.halt(), outcome) {
        (Some(Halt::Exception(exception, site)), _) => (exception.into(), Some(site)),
        (_, Err(Abandoned::Cancelled)) => (FaultKind::Cancelled, None),
        (_, Err(Abandoned::Found(found))) => {
            (FaultKind::Diagnosis(Box::new(found.0)), Some(found.1))
        }
        (_, Ok((counters, profiler))) => {
            return Ok(Report {
                kernel: launch.kernel.clone(),
                counts: counters.counts,
                vgprs: launch.descriptor.vgprs(config.processor),
                lds_bytes: launch.packet.group_segment_size,
                stack_bytes: launch.packet.private_segment_size,
                peak_stack_bytes: counters.peak_stack_bytes,
                seconds: start.elapsed().as_secs_f64(),
                profile: profiler.map_or_else(Vec::new, |it| symboliser.entries(launch, &it)),
            });
        }
    };
    let seed = config.seed.filter(|_| site.is_some());
    Err(Fault { kind, kernel: Some(launch.kernel.clone()), site: site.map(Box::new), seed })
}

impl Run<'_> {
    fn in_parallel(&self, threads: u64) -> Result<Tally, Abandoned> {
        std::thread::scope(|scope| {
            // A helper that cannot be started only costs time.
            let spawn =
                |_| std::thread::Builder::new().spawn_scoped(scope, || self.plain(RoundRobin)).ok();
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            let (mut counters, mut profiler) = self.plain(RoundRobin)?;
            for helper in helpers {
                let theirs =
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                counters.merge(theirs.0);
                profiler.iter_mut().zip(theirs.1).for_each(|(own, theirs)| own.merge(theirs));
            }
            Ok((counters, profiler))
        })
    }

    fn tally(&self) -> Tally {
        (Counters::default(), self.config.profile.then(Profiler::default))
    }

    fn plain(&self, scheduler: impl Scheduler) -> Result<Tally, Abandoned> {
        self.steps(scheduler, self.tally(), |_| None)
    }

    fn checked(&self, scheduler: impl Scheduler, checker: Checker) -> Result<Tally, Abandoned> {
        let deadlock =
            |(_, checker): &mut (Tally, Checker)| checker.deadlock(&self.machine.waves());
        let (tally, mut checker) = self.steps(scheduler, (self.tally(), checker), deadlock)?;
        checker.take_finding().map_or(Ok(tally), |found| Err(Abandoned::Found(Box::new(found))))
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
            (self.watcher)(&self.launch.site(workgroup.number, wave.thread(None), wave.pc));
        }
    }

    /// One host thread's part. `deadlock` is asked while every wave waits.
    fn steps<L: Listener>(
        &self,
        scheduler: impl Scheduler,
        mut listener: L,
        deadlock: impl Fn(&mut L) -> Option<(Diagnosis, Site)>,
    ) -> Result<L, Abandoned> {
        let (mut runner, mut idle_since) = (self.machine.runner(scheduler), None);
        while !self.cancel.is_some_and(|cancel| cancel.load(Relaxed)) {
            match runner.step(&mut listener) {
                Status::Ran => idle_since = None,
                Status::Waiting => match deadlock(&mut listener) {
                    Some(found) => return Err(Abandoned::Found(Box::new(found))),
                    None => {
                        if idle_since.get_or_insert_with(Instant::now).elapsed() > STANDSTILL {
                            self.tell_of_standstill();
                            idle_since = None;
                        }
                        runner.wait()
                    }
                },
                Status::Finished | Status::Halted => return Ok(listener),
            }
        }
        Err(Abandoned::Cancelled)
    }
}
