//! Runs a dispatch: host threads take resident workgroups from one queue, give each a share, and
//! put it back.

mod group;
mod launch;
mod schedule;

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use launch::{Launch, read_packet};

use crate::check::Checker;
use crate::execute::{Executor, Team, Wave};
use crate::{Counts, Fault, FaultKind, Image, Memory, ProfileEntry, Report, Site};
use group::Group;
use schedule::Schedule;

/// The longest that a host thread sleeps while every wave is parked.
const MAX_NAP: Duration = Duration::from_micros(500);

/// Why a dispatch ends early.
struct Stopped {
    kind: FaultKind,
    /// The team, the thread and the address of the instruction.
    place: Option<([u32; 3], u32, u64)>,
}

impl Stopped {
    fn new(kind: FaultKind, lane: Option<usize>, team: &Team, wave: &Wave) -> Self {
        let lane = lane.map_or(wave.registers.exec().trailing_zeros() % 64, |lane| lane as u32);
        Self { kind, place: Some((team.id, wave.first_thread + lane, wave.pc)) }
    }

    fn into_fault(self, launch: &Launch, kernel: &str) -> Fault {
        let site = self.place.map(|(team, thread, pc)| Site::new(&launch.image, team, thread, pc));
        let seed = self.place.and(launch.config.seed);
        Fault { kind: self.kind, kernel: Some(kernel.to_owned()), site: site.map(Box::new), seed }
    }
}

/// What the waves that one host thread ran have cost.
#[derive(Default)]
struct Tally {
    counts: Counts,
    peak_stack_bytes: u32,
    /// When profiling, how often the block at each address ran.
    blocks: HashMap<u64, u64>,
}

impl Tally {
    fn add_wave(&mut self, wave: &Wave) {
        self.counts += wave.counts;
        self.peak_stack_bytes = self.peak_stack_bytes.max(wave.peak_stack_bytes);
    }

    fn take_trail(&mut self, wave: &mut Wave) {
        wave.trail.drain(..).for_each(|block| *self.blocks.entry(block).or_default() += 1);
    }

    fn merge(mut self, other: Self) -> Self {
        self.counts += other.counts;
        self.peak_stack_bytes = self.peak_stack_bytes.max(other.peak_stack_bytes);
        other
            .blocks
            .into_iter()
            .for_each(|(block, runs)| *self.blocks.entry(block).or_default() += runs);
        self
    }

    fn profile(&self, image: &Image) -> Vec<ProfileEntry> {
        if self.blocks.is_empty() {
            return Vec::new();
        }
        let locate = image.locator();
        let mut lines = HashMap::<_, u64>::new();
        for (&address, &runs) in &self.blocks {
            for instruction in
                image.code().block(address).into_iter().flat_map(|block| &block.instructions)
            {
                *lines.entry(locate(instruction.address).swap_remove(0)).or_default() += runs;
            }
        }
        let mut entries: Vec<_> = lines
            .into_iter()
            .map(|(location, instructions)| ProfileEntry { location, instructions })
            .collect();
        entries.sort_by(|a, b| {
            b.instructions.cmp(&a.instructions).then_with(|| a.location.cmp(&b.location))
        });
        entries
    }
}

#[derive(Default)]
struct Queue {
    /// The resident groups that no host thread is running.
    waiting: VecDeque<Group>,
    resident: usize,
    started: u64,
    stopped: Option<Stopped>,
}

struct Engine<'a> {
    memory: &'a Memory,
    launch: &'a Launch<'a>,
    queue: Mutex<Queue>,
}

/// Runs the kernel named `kernel` to its end.
pub(crate) fn run(memory: &Memory, launch: &Launch, kernel: &str) -> Result<Report, Fault> {
    let start = Instant::now();
    let engine = Engine { memory, launch, queue: Mutex::default() };
    let config = launch.config;
    let threads = if config.seed.is_some() {
        1
    } else {
        launch.group_count().min(config.host_threads.get() as u64)
    };
    let tally = std::thread::scope(|scope| {
        // A helper that cannot be started only costs time.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, || engine.work()).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = engine.work();
        helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .fold(own, Tally::merge)
    });
    if let Some(stopped) = engine.queue().stopped.take() {
        return Err(stopped.into_fault(launch, kernel));
    }
    Ok(Report {
        kernel: kernel.to_owned(),
        counts: tally.counts,
        vgprs: launch.descriptor.vgprs(config.processor),
        lds_bytes: launch.packet.group_segment_size,
        stack_bytes: launch.packet.private_segment_size,
        peak_stack_bytes: tally.peak_stack_bytes,
        seconds: start.elapsed().as_secs_f64(),
        profile: tally.profile(&launch.image),
    })
}

impl Engine<'_> {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One host thread's part. It ends when every group that is left has a thread of its own.
    fn work(&self) -> Tally {
        let Launch { config, image, packet, .. } = self.launch;
        let mut executor =
            Executor::new(image.code(), self.memory, config, packet.private_segment_size);
        let (mut schedule, mut tally) = (Schedule::new(config.seed), Tally::default());
        let mut checker = config.check.then(|| Checker::new(self.launch, self.memory));
        let mut idle_turns = 0;
        while let Some(mut group) = self.take(&mut schedule) {
            let ran = group.run(&mut executor, &mut schedule, &mut tally, &mut checker);
            let mut queue = self.queue();
            match ran {
                Ok(ran) => idle_turns = if ran { 0 } else { idle_turns + 1 },
                Err(stopped) => _ = queue.stopped.get_or_insert(stopped),
            }
            if group.has_ended() {
                queue.resident -= 1;
            } else {
                queue.waiting.push_back(group);
            }
            // The order may be random, so it takes a few rounds to be fairly sure that no group can
            // run.
            let round = 4 * queue.resident.max(1);
            drop(queue);
            if idle_turns > 0 && idle_turns % round == 0 {
                checker.iter_mut().for_each(|checker| self.stop_if_deadlocked(checker));
                std::thread::sleep(
                    Duration::from_micros((idle_turns / round) as u64 * 10).min(MAX_NAP),
                );
            }
        }
        tally
    }

    fn stop_if_deadlocked(&self, checker: &mut Checker) {
        let queue = &mut *self.queue();
        let parked: Vec<_> = queue.waiting.iter().flat_map(Group::parked).collect();
        let unstarted = self.launch.group_count() - queue.started;
        if let Some((index, finding)) = checker.deadlock(&parked, unstarted) {
            let (kind, (team, wave)) = (FaultKind::Check(Box::new(finding)), parked[index]);
            queue.stopped.get_or_insert(Stopped::new(kind, None, team, wave));
        }
    }

    /// The group to run next: a new one if the device has room for it.
    fn take(&self, schedule: &mut Schedule) -> Option<Group> {
        let mut queue = self.queue();
        if self.launch.dispatch.cancel.is_some_and(|cancel| cancel.load(Relaxed)) {
            queue.stopped.get_or_insert(Stopped { kind: FaultKind::Cancelled, place: None });
        }
        if queue.stopped.is_some() {
            return None;
        }
        let number = queue.started;
        if number < self.launch.group_count() && queue.resident < self.launch.resident_groups() {
            (queue.started, queue.resident) = (number + 1, queue.resident + 1);
            drop(queue);
            return Some(self.launch.group(number));
        }
        let skip = schedule.skip(queue.waiting.len());
        queue.waiting.swap_remove_front(skip)
    }
}
