//! Which accesses of other waves happen before a wave's next one.
//!
//! Machine code has no release or acquire, only their parts, and the compiler leaves out those that it can do without.
//! So every barrier, and every write that may be atomic, passes on whatever has been completed by then. A wave *hears*
//! of that by leaving the barrier or by an atomic read, and may rely on it once the caches in between have been
//! invalidated.

use simulator_machine::Space;

use crate::clock::{Clock, Marks, WaveId};
use crate::model::{Model, Steering};
use crate::{Gap, Scope};

/// What a wave passes on. Most are never read, so the clock is only worked out when one is.
#[derive(Clone)]
pub(crate) struct Release {
    heard: Clock,
    wave: WaveId,
    own: Marks,
    /// What the wave's team-mates have completed for the team counts for the device too.
    speaks_for_team: bool,
}

impl Release {
    pub fn clock(&self) -> Clock {
        self.heard.with_team(self.wave, |waves| {
            for (index, marks) in waves.iter_mut().enumerate() {
                if index == self.wave.index {
                    *marks = marks.join(self.own);
                } else if self.speaks_for_team {
                    marks.device = marks.device.max(marks.team);
                }
            }
        })
    }

    /// An atomic update also passes on what the write before it did.
    pub fn continuing(&self, earlier: &Clock) -> Self {
        Self { heard: self.clock().join(earlier), speaks_for_team: false, ..*self }
    }
}

/// One wave's knowledge.
pub(crate) struct Order {
    pub wave: WaveId,
    model: Model,
    heard: Clock,
    /// What it had heard when it last invalidated its compute unit's cache, if teams are split.
    seen: Clock,
    /// What a write-back that is under way will have released to the device.
    writing_back: Option<Clock>,
}

impl Order {
    pub fn new(wave: WaveId, model: Model) -> Self {
        Self { wave, model, heard: Clock::default(), seen: Clock::default(), writing_back: None }
    }

    pub fn hear(&mut self, clock: &Clock) {
        self.heard = self.heard.join(clock);
    }

    /// What a write to `space` passes on, when the counters show these accesses to be `complete`.
    pub fn release(&self, complete: Marks, space: Space) -> Release {
        let one_l2 = !self.model.needs_write_back();
        let own = Marks {
            // The waves of one compute unit share its queue, so they cannot overtake each other.
            team: if self.model.split_teams { complete.team } else { complete.issued },
            device: if one_l2 { complete.device } else { 0 },
            ..complete
        };
        let speaks_for_team = one_l2 && space == Space::Global;
        Release { heard: self.heard.clone(), wave: self.wave, own, speaks_for_team }
    }

    /// `shared` is what the team had heard when it last invalidated the caches that it shares.
    pub fn steer_caches(&mut self, effect: Steering, issued: u32, shared: &mut Clock) {
        if effect.writes_back {
            let own = Marks { issued, lds: 0, team: issued, device: issued };
            let (heard, wave) = (self.heard.clone(), self.wave);
            self.writing_back = Some(Release { heard, wave, own, speaks_for_team: true }.clock());
        }
        if effect.invalidates_own {
            self.seen = self.heard.clone();
        }
        if effect.invalidates_shared {
            *shared = shared.join(&self.heard);
        }
    }

    pub fn finish_write_back(&mut self) {
        if let Some(clock) = self.writing_back.take() {
            self.hear(&clock);
        }
    }

    /// What keeps the access that another `wave` made at `time` from happening before this wave's next. If that goes
    /// through the caches, `shared` is as in [`Self::steer_caches`].
    pub fn gap(
        &self,
        wave: WaveId,
        time: u32,
        space: Space,
        shared: Option<&Clock>,
    ) -> Option<Gap> {
        let scope = if wave.team == self.wave.team { Scope::Team } else { Scope::Device };
        let covers = |clock: &Clock| {
            let marks = clock.marks(wave);
            time <= match (space, scope) {
                (Space::Lds, _) => marks.lds,
                (_, Scope::Team) => marks.team,
                _ => marks.device,
            }
        };
        if !covers(&self.heard) {
            let follows = time <= self.heard.marks(wave).issued;
            return Some(if follows { Gap::NotReleased(scope) } else { Gap::Unordered });
        }
        let shared = shared.filter(|_| space == Space::Global)?;
        let stale = self.model.split_teams && !covers(&self.seen)
            || scope == Scope::Device && !covers(shared);
        stale.then_some(Gap::NotAcquired(scope))
    }
}
