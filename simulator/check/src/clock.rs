//! Vector clocks that share their storage.
//!
//! A launch can have millions of waves, and each word that they synchronise through needs a clock. So a clock is an
//! immutable tree with a node for each team that it knows of. A copy costs nothing, and a join visits only the
//! branches in which the two differ.

use std::rc::Rc;

/// A wave of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WaveId {
    pub team: u64,
    pub index: usize,
}

/// How much is known of one wave. Its accesses are numbered from 1, and each field covers those up to its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// They have started.
    pub issued: u32,
    /// Those to LDS are complete.
    pub lds: u32,
    /// Those to global memory are complete as far as the wave's team can tell.
    pub team: u32,
    /// Likewise for the whole device.
    pub device: u32,
}

impl Marks {
    pub fn join(self, other: Self) -> Self {
        Self {
            issued: self.issued.max(other.issued),
            lds: self.lds.max(other.lds),
            team: self.team.max(other.team),
            device: self.device.max(other.device),
        }
    }
}

const FAN_OUT: u64 = 8;

/// [`Marks`] for every wave.
#[derive(Clone, Default)]
pub(crate) struct Clock(Option<Rc<Node>>);

#[derive(Clone, Default)]
struct Node {
    /// Those of the team whose number is 0 here.
    waves: Rc<[Marks]>,
    children: [Clock; FAN_OUT as usize],
}

/// The child that holds `team`, and the team's number there.
fn descend(team: u64) -> Option<(usize, u64)> {
    team.checked_sub(1).map(|rest| ((rest % FAN_OUT) as usize, rest / FAN_OUT))
}

impl Clock {
    pub fn marks(&self, wave: WaveId) -> Marks {
        let Some(node) = &self.0 else { return Marks::default() };
        match descend(wave.team) {
            Some((child, team)) => node.children[child].marks(WaveId { team, ..wave }),
            None => node.waves.get(wave.index).copied().unwrap_or_default(),
        }
    }

    /// A copy in which `change` has been applied to the waves of `wave`'s team. They include `wave`.
    pub fn with_team(&self, wave: WaveId, change: impl FnOnce(&mut [Marks])) -> Self {
        let mut node = self.0.as_deref().cloned().unwrap_or_default();
        if let Some((child, team)) = descend(wave.team) {
            node.children[child] = node.children[child].with_team(WaveId { team, ..wave }, change);
        } else {
            let mut waves = node.waves.to_vec();
            waves.resize(waves.len().max(wave.index + 1), Marks::default());
            change(&mut waves);
            node.waves = waves.into();
        }
        Self(Some(Rc::new(node)))
    }

    /// All that either knows. Where the two agree it keeps `other`'s storage, so that the next join is quick.
    pub fn join(&self, other: &Self) -> Self {
        let (ours, theirs) = match (&self.0, &other.0) {
            (Some(ours), Some(theirs)) if !Rc::ptr_eq(ours, theirs) => (ours, theirs),
            (_, None) => return self.clone(),
            _ => return other.clone(),
        };
        let joined = Node {
            waves: join_waves(&ours.waves, &theirs.waves),
            children: std::array::from_fn(|at| ours.children[at].join(&theirs.children[at])),
        };
        let same = [theirs, ours].into_iter().find(|node| node.shares_all_with(&joined));
        Self(Some(same.cloned().unwrap_or_else(|| Rc::new(joined))))
    }
}

impl Node {
    fn shares_all_with(&self, other: &Self) -> bool {
        let address = |clock: &Clock| clock.0.as_ref().map(Rc::as_ptr);
        (Rc::ptr_eq(&self.waves, &other.waves) || self.waves.is_empty() && other.waves.is_empty())
            && self.children.iter().map(address).eq(other.children.iter().map(address))
    }
}

fn join_waves(ours: &Rc<[Marks]>, theirs: &Rc<[Marks]>) -> Rc<[Marks]> {
    let covers = |a: &[Marks], b: &[Marks]| {
        a.len() >= b.len() && a.iter().zip(b).all(|(a, b)| a.join(*b) == *a)
    };
    if Rc::ptr_eq(ours, theirs) || covers(theirs, ours) {
        theirs.clone()
    } else if covers(ours, theirs) {
        ours.clone()
    } else {
        let marks = |waves: &[Marks], index: usize| waves.get(index).copied().unwrap_or_default();
        let indices = 0..ours.len().max(theirs.len());
        indices.map(|index| marks(ours, index).join(marks(theirs, index))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(times: impl Iterator<Item = (WaveId, u32)>) -> Clock {
        times.fold(Clock::default(), |clock, (wave, time)| {
            clock.with_team(wave, |waves| waves[wave.index].issued = time)
        })
    }

    fn waves() -> impl Iterator<Item = WaveId> {
        (0..600).map(|number| WaveId { team: number / 3 * 7, index: number as usize % 3 })
    }

    #[test]
    fn a_join_has_the_later_mark_of_each_wave() {
        let [a, b] = [5, 7].map(|modulus| {
            clock(waves().zip(0..).map(|(wave, at)| (wave, at % modulus)).filter(|it| it.1 > 0))
        });
        let joined = a.join(&b);
        for (wave, at) in waves().zip(0..) {
            assert_eq!(joined.marks(wave).issued, u32::max(at % 5, at % 7), "{wave:?}");
        }
        assert_eq!(joined.marks(WaveId { team: 1 << 40, index: 0 }), Marks::default());
    }

    #[test]
    fn a_join_that_adds_nothing_takes_no_storage() {
        let (earlier, later) = (clock(waves().zip(1..)), clock(waves().zip(2..)));
        for joined in [earlier.join(&later), later.join(&earlier)] {
            assert!(Rc::ptr_eq(joined.0.as_ref().unwrap(), later.0.as_ref().unwrap()));
        }
    }
}
