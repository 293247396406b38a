//! Finds races between the constructs of different threads of the host.
//!
//! Threads have ways to take turns that cannot be seen from here. But none of those can order two constructs that were
//! under way at the same time, so only such are compared.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;

use simulator_report::{lock, report_or_stop};

use crate::operation::Operation;

/// How many operations are remembered.
const MAX_ENDED: usize = 64;

struct Threads {
    /// It goes on whenever a construct starts.
    time: u64,
    /// When each construct that is under way started.
    starts: BTreeSet<u64>,
    /// What has ended since the first of those, and when.
    ended: VecDeque<(u64, Operation)>,
}

static THREADS: Mutex<Threads> =
    Mutex::new(Threads { time: 0, starts: BTreeSet::new(), ended: VecDeque::new() });

/// A construct without `nowait`, while it is under way.
pub struct UnderWay(u64);

impl UnderWay {
    pub fn start() -> Self {
        let mut threads = lock(&THREADS);
        let time = threads.time + 1;
        threads.time = time;
        threads.starts.insert(time);
        Self(time)
    }

    /// It has done `operation`.
    pub fn end(self, operation: &Operation) {
        let mut threads = lock(&THREADS);
        let mut meanwhile = threads.ended.iter().filter(|it| it.0 >= self.0);
        let finding = meanwhile
            .find_map(|it| operation.race(&it.1, "two threads of the host did these at once"));
        if threads.starts.len() > 1 {
            let time = threads.time;
            threads.ended.truncate(MAX_ENDED - 1);
            threads.ended.push_front((time, operation.clone()));
        }
        drop(threads);
        if let Some(finding) = finding {
            report_or_stop(finding.help("put a barrier between them, or both in a `critical`"));
        }
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        let mut threads = lock(&THREADS);
        threads.starts.remove(&self.0);
        let first = threads.starts.first().copied().unwrap_or(u64::MAX);
        threads.ended.retain(|it| it.0 >= first);
    }
}

/// Whether a construct that is under way has had company.
pub fn overlap() -> bool {
    let threads = lock(&THREADS);
    threads.starts.len() > 1 || !threads.ended.is_empty()
}
