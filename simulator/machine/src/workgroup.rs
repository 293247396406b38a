//! A resident workgroup: its waves share its time slice, and meet at its barrier.

use crate::execute::{Executor, Failure, Space, State, Stop, Wave};
use crate::{Exception, Listener, Scheduler};

/// What the waves of a workgroup share.
pub struct Workgroup {
    /// Its place in the order of launch.
    pub number: u64,
    /// Its place in each dimension of the grid.
    pub id: [u32; 3],
    /// Where it is resident.
    pub compute_unit: u32,
    /// Its local data share.
    pub lds: Vec<u8>,
}

/// Why a workgroup's slice ends early, and where.
pub(crate) struct Interruption {
    /// Without one, a listener has paused it.
    pub exception: Option<Exception>,
    pub thread: u32,
    pub pc: u64,
}

impl Interruption {
    /// Without a lane, it is the first active one's.
    fn new(exception: Option<Exception>, lane: Option<usize>, wave: &Wave) -> Self {
        Self { exception, thread: wave.thread(lane), pc: wave.pc }
    }
}

struct Member {
    wave: Wave,
    /// How often it has waited at the barrier and gone on.
    passed: u64,
    /// It has arrived at the barrier, which has not opened since.
    arrived: bool,
}

pub(crate) struct Resident {
    pub workgroup: Workgroup,
    /// The waves that have not ended. The barrier waits only for these.
    members: Vec<Member>,
    /// How often the barrier has opened.
    opened: u64,
    /// The member that is next to run.
    next: usize,
    /// What is left of the workgroup's slice.
    slice: u64,
    /// The member in whose slice the machine was paused.
    paused: Option<usize>,
}

impl Resident {
    pub fn new(workgroup: Workgroup, waves: Vec<Wave>) -> Self {
        let members = waves.into_iter().map(|wave| Member { wave, passed: 0, arrived: false });
        Self { workgroup, members: members.collect(), opened: 0, next: 0, slice: 0, paused: None }
    }

    pub fn waves(&self) -> impl Iterator<Item = &Wave> {
        self.members.iter().map(|member| &member.wave)
    }

    pub fn has_ended(&self) -> bool {
        self.members.is_empty()
    }

    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// Runs its waves until its slice is over or none can run. Returns whether any did.
    pub fn run(
        &mut self,
        executor: &mut Executor,
        scheduler: &mut impl Scheduler,
        listener: &mut impl Listener,
    ) -> Result<bool, Interruption> {
        let (mut ran, mut passed_over) = (self.is_paused(), 0);
        if let Some(index) = self.paused.take() {
            self.run_wave(index, executor, listener)?;
        } else {
            self.slice = scheduler.workgroup_slice();
            self.next += scheduler.choose(self.members.len());
        }
        while self.slice > 0 && passed_over < self.members.len() {
            let index = self.next % self.members.len();
            self.next = index + 1;
            if !self.can_run(index, executor) {
                passed_over += 1;
                continue;
            }
            (ran, passed_over) = (true, 0);
            let slice = scheduler.wave_slice();
            self.slice = self.slice.saturating_sub(slice);
            self.members[index].wave.slice = slice;
            self.run_wave(index, executor, listener)?;
        }
        match self.waves().next() {
            Some(first) if !ran && self.waves().all(waits_for_workgroup) => {
                Err(Interruption::new(Some(Exception::Deadlock), None, first))
            }
            _ => Ok(ran),
        }
    }

    fn can_run(&mut self, index: usize, executor: &mut Executor) -> bool {
        let member = &mut self.members[index];
        match member.wave.state {
            State::Ready => true,
            State::Parked => executor.try_wake(&self.workgroup, &mut member.wave),
            State::AtBarrier => {
                let open = self.opened > member.passed;
                member.passed += u64::from(open);
                open
            }
        }
    }

    fn run_wave(
        &mut self,
        index: usize,
        executor: &mut Executor,
        listener: &mut impl Listener,
    ) -> Result<(), Interruption> {
        let Member { wave, arrived, .. } = &mut self.members[index];
        wave.state = State::Ready;
        listener.scheduled(&self.workgroup, wave);
        let stop = executor.run(&mut self.workgroup, wave, listener).map_err(|failure| {
            let Failure { kind, lane } = *failure;
            Interruption::new(Some(kind), lane, wave)
        })?;
        listener.descheduled(&self.workgroup, wave, stop);
        match stop {
            Stop::Yielded => {}
            Stop::Paused => {
                self.paused = Some(index);
                return Err(Interruption::new(None, None, wave));
            }
            Stop::Parked => wave.state = State::Parked,
            Stop::Barrier { arrive, wait } => {
                *arrived |= arrive;
                if wait {
                    wave.state = State::AtBarrier;
                }
            }
            Stop::Ended => {
                self.members.remove(index);
                self.next = index;
            }
        }
        if self.has_ended() {
            listener.workgroup_ended(&self.workgroup);
        } else if self.members.iter().all(|member| member.arrived) {
            self.opened += 1;
            self.members.iter_mut().for_each(|member| member.arrived = false);
            listener.barrier_opened(&self.workgroup);
        }
        Ok(())
    }
}

/// Whether nothing outside its workgroup can make it go on.
fn waits_for_workgroup(wave: &Wave) -> bool {
    let poll = &wave.poll;
    let polls_only_lds =
        poll.deadline.is_none() && poll.watched.iter().all(|watched| watched.space == Space::Lds);
    wave.state == State::AtBarrier || wave.state == State::Parked && polls_only_lds
}
