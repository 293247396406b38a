//! A dispatch in flight. Host threads take resident workgroups from one queue, run each for a time
//! slice, and put it back.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::clock::{Hold, VirtualTime};
use crate::compute_unit::ComputeUnits;
use crate::workgroup::{Interruption, Resident};
use crate::{
    CLOCK_FREQUENCY, Clock, Exception, Executor, Launch, Listener, Scheduler, Site, State, Wave,
    Workgroup,
};

/// The longest that a host thread sleeps while every wave is parked.
const MAX_NAP: Duration = Duration::from_micros(500);

/// Why the machine stands still, and at which instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// A listener has paused it, until it is [resumed](Machine::resume).
    Paused(Site),
    /// A wave cannot go on.
    Exception(Exception, Site),
}

/// What came of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A workgroup has run.
    Ran,
    /// None can, until the host, another dispatch or the clock moves on.
    Waiting,
    /// Nothing is left for this runner: the dispatch has ended, or other runners have all the rest.
    Finished,
    /// The machine stands still. [`Machine::halt`] says why.
    Halted,
}

struct Queue {
    /// The resident workgroups that no host thread is running. Those that were paused come first.
    resident: VecDeque<Resident>,
    compute_units: ComputeUnits,
    unstarted: std::ops::Range<u64>,
    ended: u64,
    halt: Option<Halt>,
    /// Where other runners were paused while it was halted already.
    pauses: VecDeque<Site>,
}

/// The waves of one dispatch. They are kept when it halts, so that they can be looked at.
pub struct Machine<'a> {
    launch: &'a Launch<'a>,
    queue: Mutex<Queue>,
}

/// The waves of the resident workgroups that are not running. While this lives, no runner can take one.
pub struct Waves<'a>(MutexGuard<'a, Queue>);

impl Waves<'_> {
    /// Each that has not ended, with its workgroup.
    pub fn iter(&self) -> impl Iterator<Item = (&Workgroup, &Wave)> {
        self.0.resident.iter().flat_map(|it| it.waves().map(|wave| (&it.workgroup, wave)))
    }

    /// Those that only poll.
    pub fn parked(&self) -> impl Iterator<Item = (&Workgroup, &Wave)> {
        self.iter().filter(|(_, wave)| wave.state == State::Parked)
    }

    /// Whether some resident workgroup is with a runner, and so not among these.
    pub fn are_running(&self) -> bool {
        self.0.unstarted.start != self.0.ended + self.0.resident.len() as u64
    }

    /// How many workgroups have yet to become resident.
    pub fn unstarted(&self) -> u64 {
        self.0.unstarted.end - self.0.unstarted.start
    }
}

impl<'a> Machine<'a> {
    /// A dispatch that has not started.
    pub fn new(launch: &'a Launch<'a>) -> Self {
        let (compute_units, unstarted) = (ComputeUnits::new(launch), 0..launch.workgroups());
        let (resident, pauses) = Default::default();
        let queue = Queue { resident, compute_units, unstarted, ended: 0, halt: None, pauses };
        Self { launch, queue: Mutex::new(queue) }
    }

    /// What one host thread steps it with.
    pub fn runner<S: Scheduler>(&self, scheduler: S) -> Runner<'_, S> {
        Runner {
            machine: self,
            executor: Executor::new(self.launch),
            scheduler,
            naps: 0,
            hold: self.launch.gpu.clock.hold(),
            last_skip: Instant::now(),
            expects_host: false,
        }
    }

    /// Its waves, to look at.
    pub fn waves(&self) -> Waves<'_> {
        Waves(self.queue())
    }

    /// Why it stands still, if it does.
    pub fn halt(&self) -> Option<Halt> {
        self.queue().halt.clone()
    }

    /// Ends a pause. The paused wave is next to run, for the rest of its slice. An exception stays, and
    /// another runner's pause comes next.
    pub fn resume(&self) {
        let mut queue = self.queue();
        if let Some(Halt::Paused(_)) = queue.halt {
            queue.halt = queue.pauses.pop_front().map(Halt::Paused);
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The workgroup to run next: one that was paused, a new one if there is room, or the chosen one.
    fn take(&self, choose: impl FnOnce(usize) -> usize) -> Result<Resident, Status> {
        let mut queue = self.queue();
        if queue.halt.is_some() {
            return Err(Status::Halted);
        }
        if let Some(paused) = queue.resident.pop_front_if(|it| it.is_paused()) {
            return Ok(paused);
        }
        if !queue.unstarted.is_empty()
            && let Some(unit) = queue.compute_units.admit()
            && let Some(number) = queue.unstarted.next()
        {
            drop(queue);
            return Ok(self.launch.start(number, unit));
        }
        let index = match queue.resident.len() {
            0 => return Err(Status::Finished),
            count => choose(count) % count,
        };
        queue.resident.swap_remove_front(index).ok_or(Status::Finished)
    }

    /// Returns how many workgroups are now in the queue.
    fn put_back(&self, resident: Resident, interruption: Option<&Interruption>) -> usize {
        let mut queue = self.queue();
        if let Some(&Interruption { exception, thread, pc }) = interruption {
            let site = self.launch.site(resident.workgroup.number, thread, pc);
            match (exception, &queue.halt) {
                (Some(exception), None | Some(Halt::Paused(_))) => {
                    queue.halt = Some(Halt::Exception(exception, site))
                }
                (None, None) => queue.halt = Some(Halt::Paused(site)),
                (None, Some(_)) => queue.pauses.push_back(site),
                _ => {}
            }
        }
        if resident.has_ended() {
            queue.ended += 1;
            queue.compute_units.release(resident.workgroup.compute_unit);
        } else if resident.is_paused() {
            queue.resident.push_front(resident);
        } else {
            queue.resident.push_back(resident);
        }
        queue.resident.len()
    }
}

/// One host thread's hold on a [`Machine`]. Several may step one machine at once.
pub struct Runner<'a, S> {
    machine: &'a Machine<'a>,
    executor: Executor<'a>,
    scheduler: S,
    /// How often it has waited since a workgroup last ran.
    naps: u32,
    /// Its hold on a virtual clock, unless it waits.
    hold: Option<Hold<'a>>,
    last_skip: Instant,
    /// It has kept a virtual clock still for the host since that last skipped.
    expects_host: bool,
}

impl<S: Scheduler> Runner<'_, S> {
    /// Runs one workgroup for a time slice.
    pub fn step(&mut self, listener: &mut impl Listener) -> Status {
        self.hold = self.machine.launch.gpu.clock.hold();
        let status = self.run_workgroup(listener);
        self.hold.take_if(|_| matches!(status, Status::Waiting | Status::Finished));
        status
    }

    fn run_workgroup(&mut self, listener: &mut impl Listener) -> Status {
        let mut passed_over = 0;
        loop {
            // If the chosen one cannot run, the rest are tried in order.
            let choose = |count| if passed_over == 0 { self.scheduler.choose(count) } else { 0 };
            let mut resident = match self.machine.take(choose) {
                Ok(resident) => resident,
                Err(status) => return status,
            };
            let ran = resident.run(&mut self.executor, &mut self.scheduler, listener);
            let queued = self.machine.put_back(resident, ran.as_ref().err());
            passed_over += 1;
            match ran {
                Ok(false) if passed_over < queued => {}
                Ok(false) => return Status::Waiting,
                Ok(true) => {
                    self.naps = 0;
                    return Status::Ran;
                }
                Err(_) => return Status::Halted,
            }
        }
    }

    /// Sleeps for a moment, after [`Status::Waiting`]. If waves wait for a virtual clock, that skips to the
    /// first of their deadlines, no faster than the host's clock would get there.
    pub fn wait(&mut self) {
        self.naps = self.naps.saturating_add(1);
        let clock = &self.machine.launch.gpu.clock;
        if let Clock::Virtual(time) = clock
            && let Some(deadline) = self.next_deadline(time)
        {
            let seconds = deadline.saturating_sub(clock.after(0)) as f64 / CLOCK_FREQUENCY as f64;
            std::thread::sleep(
                Duration::from_secs_f64(seconds).saturating_sub(self.last_skip.elapsed()),
            );
            time.skip_to(deadline);
            self.last_skip = Instant::now();
        } else {
            std::thread::sleep((Duration::from_micros(10) * self.naps).min(MAX_NAP));
        }
    }

    /// Where a virtual clock may skip to.
    fn next_deadline(&mut self, time: &VirtualTime) -> Option<u64> {
        let (launch, waves) = (self.machine.launch, self.machine.waves());
        let timed =
            || waves.parked().map(|(_, wave)| wave).filter(|wave| wave.poll.deadline.is_some());
        let polling = timed().filter(|wave| wave.polled().any(|address| launch.is_hosts(address)));
        let shortest_wait =
            polling.filter_map(|wave| wave.poll.parked_since).max().map(|it| it.elapsed());
        let expects_host = shortest_wait.is_some_and(|waited| waited < time.grace());
        if std::mem::replace(&mut self.expects_host, expects_host)
            && !expects_host
            && shortest_wait.is_some()
        {
            time.waited_in_vain();
        }
        timed().filter_map(|wave| wave.poll.deadline).min().filter(|_| !expects_host)
    }
}
