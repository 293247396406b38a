//! A resident workgroup: its waves take turns, and meet at its barrier.

use super::schedule::Schedule;
use super::{Stopped, Tally};
use crate::FaultKind;
use crate::check::Checker;
use crate::execute::{Executor, Space, Stop, Team, Wave};

/// The instructions that the other waves of a group run, whatever the seed, while one waits for its
/// first global load after a barrier. On hardware they leave the barrier side by side and the load
/// takes hundreds of cycles, and code that works there relies on it: LLVM 19's dynamic loops do.
const STALL: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Ready,
    AtBarrier,
    Parked,
}

struct Member {
    wave: Wave,
    state: State,
    /// How often it has waited at the barrier and gone on.
    passed: u64,
    /// It has arrived at the barrier, which has not opened since.
    arrived: bool,
}

pub(crate) struct Group {
    team: Team,
    /// The waves that have not ended. The barrier waits only for these.
    members: Vec<Member>,
    /// How often the barrier has opened.
    opened: u64,
    /// The member whose turn is next.
    next: usize,
    /// How many members have yet to catch up with one that has stalled.
    behind: usize,
}

impl Group {
    pub fn new(team: Team, waves: Vec<Wave>) -> Self {
        let members = waves.into_iter().map(|wave| Member {
            wave,
            state: State::Ready,
            passed: 0,
            arrived: false,
        });
        Self { team, members: members.collect(), opened: 0, next: 0, behind: 0 }
    }

    pub fn has_ended(&self) -> bool {
        self.members.is_empty()
    }

    /// Its waves that poll.
    pub fn parked(&self) -> impl Iterator<Item = (&Team, &Wave)> {
        let parked = self.members.iter().filter(|member| member.state == State::Parked);
        parked.map(|member| (&self.team, &member.wave))
    }

    /// Gives its waves turns until the group has had its share or none can run. Returns whether any
    /// did.
    pub(super) fn run(
        &mut self,
        executor: &mut Executor,
        schedule: &mut Schedule,
        tally: &mut Tally,
        checker: &mut Option<Checker>,
    ) -> Result<bool, Stopped> {
        let (mut share, mut ran, mut passed_over) = (schedule.group_share(), false, 0);
        if self.behind == 0 {
            self.next += schedule.skip(self.members.len());
        }
        while share > 0 && passed_over < self.members.len() {
            let index = self.next % self.members.len();
            self.next = index + 1;
            let least = if self.behind > 0 { STALL } else { 0 };
            self.behind = self.behind.saturating_sub(1);
            if !self.can_run(index, executor) {
                passed_over += 1;
                continue;
            }
            (ran, passed_over) = (true, 0);
            let turn = schedule.wave_share().max(least);
            share = share.saturating_sub(turn);
            self.run_wave(index, turn, executor, tally, checker)?;
        }
        match self.members.first() {
            Some(first) if !ran && self.members.iter().all(Member::waits_for_team) => {
                Err(Stopped::new(FaultKind::Deadlock, None, &self.team, &first.wave))
            }
            _ => Ok(ran),
        }
    }

    fn can_run(&mut self, index: usize, executor: &mut Executor) -> bool {
        let member = &mut self.members[index];
        match member.state {
            State::Ready => true,
            State::Parked => executor.try_wake(&self.team, &mut member.wave),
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
        budget: u64,
        executor: &mut Executor,
        tally: &mut Tally,
        checker: &mut Option<Checker>,
    ) -> Result<(), Stopped> {
        let others = self.members.len() - 1;
        let member = &mut self.members[index];
        let stop = match checker {
            Some(checker) => checker.run(executor, &mut self.team, &mut member.wave, budget),
            None => executor.run(&mut self.team, &mut member.wave, budget, &mut ()),
        };
        let stop = stop.map_err(|failure| {
            Stopped::new(failure.kind, failure.lane, &self.team, &member.wave)
        })?;
        if stop == Stop::Ended || !member.wave.poll.may_rewind() {
            tally.take_trail(&mut member.wave);
        }
        member.state = State::Ready;
        match stop {
            Stop::Yielded => {}
            Stop::Stalled => self.behind = others,
            Stop::Parked => member.state = State::Parked,
            Stop::Barrier { arrive, wait } => {
                member.arrived |= arrive;
                if wait {
                    member.state = State::AtBarrier;
                }
            }
            Stop::Ended => {
                tally.add_wave(&self.members.remove(index).wave);
                self.next = index;
            }
        }
        if self.members.iter().all(|member| member.arrived) {
            self.opened += 1;
            self.members.iter_mut().for_each(|member| member.arrived = false);
            match checker {
                Some(checker) if self.has_ended() => checker.end_team(&self.team),
                Some(checker) => checker.open_barrier(&self.team),
                None => {}
            }
        }
        Ok(())
    }
}

impl Member {
    /// Whether nothing outside its workgroup can make it go on.
    fn waits_for_team(&self) -> bool {
        let poll = &self.wave.poll;
        let polls_only_lds = poll.deadline.is_none()
            && poll.watched.iter().all(|watched| watched.space == Space::Lds);
        self.state == State::AtBarrier || self.state == State::Parked && polls_only_lds
    }
}
