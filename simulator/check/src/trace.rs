//! An instruction together with the calls that led to it.

use simulator_machine::{Launch, Site};

/// The address of an instruction, and then those that its callers return to, the nearest first. The rest are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Trace([u64; 8]);

impl Trace {
    pub fn new(pc: u64, mut returns: impl Iterator<Item = u64>) -> Self {
        Self(std::array::from_fn(|at| if at == 0 { pc } else { returns.next().unwrap_or(0) }))
    }

    pub fn pc(&self) -> u64 {
        self.0[0]
    }

    /// Describes a thread that is there. Each function appears once, and the runtime's are left out if the program's
    /// have lines.
    pub fn site(&self, launch: &Launch, team: u64, thread: u32) -> Site {
        let mut site = launch.site(team, thread, self.pc());
        let calls = self.0[1..].iter().filter_map(|address| address.checked_sub(1));
        let mut all = std::mem::take(&mut site.locations);
        all.extend(calls.flat_map(|call| launch.image_at(call).locate(call)));
        let has_lines = all.iter().any(|location| location.line.is_some());
        for location in all.into_iter().filter(|location| location.line.is_some() || !has_lines) {
            if site.locations.iter().all(|inner| inner.function != location.function) {
                site.locations.push(location);
            }
        }
        site
    }
}
