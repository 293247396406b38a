//! The target regions that are under way, and which of them a launch belongs to.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use simulator_report::lock;

use crate::construct::Construct;
use crate::is_checked;

pub type Region = Arc<Mutex<Option<Construct>>>;

struct Regions {
    under_way: Vec<Region>,
    /// In a checked run, the one whose kernel is the next to start. The others wait to be launched until it has.
    next: Option<Region>,
}

static REGIONS: Mutex<Regions> = Mutex::new(Regions { under_way: Vec::new(), next: None });
static HAS_STARTED: Condvar = Condvar::new();

/// Has `launch` run the kernel of `construct`, and returns both.
pub fn run<T>(construct: Construct, launch: impl FnOnce() -> T) -> (T, Construct) {
    let region = Arc::new(Mutex::new(Some(construct)));
    let mut regions = HAS_STARTED
        .wait_while(lock(&REGIONS), |it| it.next.is_some())
        .unwrap_or_else(PoisonError::into_inner);
    regions.under_way.push(region.clone());
    regions.next = is_checked().then(|| region.clone());
    drop(regions);

    let result = launch();
    let mut regions = lock(&REGIONS);
    regions.under_way.retain(|other| !Arc::ptr_eq(other, &region));
    if regions.next.take_if(|next| Arc::ptr_eq(next, &region)).is_some() {
        HAS_STARTED.notify_all();
    }
    (result, lock(&region).take().expect("only this takes it"))
}

/// A region's kernel starts. In a checked run, this says which.
pub fn start() -> Option<Region> {
    lock(&REGIONS).next.take().inspect(|_| HAS_STARTED.notify_all())
}

pub fn under_way() -> Vec<Region> {
    lock(&REGIONS).under_way.clone()
}
