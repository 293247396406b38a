//! Names the copies that libomptarget makes. It tells a tool of each, on the thread that is in the construct.

use std::cell::RefCell;
use std::sync::{LazyLock, OnceLock};

use gcnrt_abi::offload::map;
use simulator_report::Line;
use simulator_settings::{Measures, Settings};

use crate::construct::{Construct, Item};

/// A copy between the host and a device.
#[derive(Clone, Debug, Default)]
pub struct Copied {
    /// Which way it goes.
    pub is_to_device: bool,
    /// The device's number.
    pub device: u32,
    /// Where the bytes are there.
    pub address: u64,
    /// How many there are.
    pub bytes: u64,
    /// As the clause has it. It is empty without `-g`, for `omp_target_memcpy`, and for libomptarget's own data.
    pub variable: String,
    /// That of the construct.
    pub line: Line,
}

static LISTENER: OnceLock<fn(Copied)> = OnceLock::new();

struct Current {
    line: Line,
    items: Vec<Item>,
    /// How many of those are not mappers' parts.
    own_items: usize,
    /// Those from the device. They are asked for before the kernel has run, and made after it.
    later: Vec<Copied>,
}

thread_local! {
    static CURRENT: RefCell<Option<Current>> = const { RefCell::new(None) };
}

/// Has `listener` told of each copy, if the run is measured.
pub fn on_copy(listener: fn(Copied)) {
    LISTENER.get_or_init(|| listener);
}

pub fn are_recorded() -> bool {
    static ARE_RECORDED: LazyLock<bool> = LazyLock::new(|| {
        Settings::from_env().is_ok_and(|settings| Measures::from_env().are_wanted(&settings))
    });
    *ARE_RECORDED && !simulator_report::process::is_forked()
}

/// While this lives, the thread's copies are a construct's.
pub struct Scope(());

impl Scope {
    pub fn of(construct: &Construct) -> Option<Self> {
        let current = || Current {
            line: construct.line.clone(),
            items: construct.items.clone(),
            own_items: construct.items.len(),
            later: Vec::new(),
        };
        are_recorded()
            .then(|| CURRENT.try_with(|it| it.replace(Some(current()))).ok())
            .flatten()
            .map(|_| Self(()))
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        CURRENT.take().into_iter().flat_map(|it| it.later).for_each(tell);
    }
}

fn with_current(change: impl FnOnce(&mut Current)) {
    _ = CURRENT.try_with(|current| current.borrow_mut().as_mut().map(change));
}

fn tell(copied: Copied) {
    LISTENER.get().inspect(|listener| listener(copied));
}

/// A mapper has given a part of the thread's construct, which is or hangs on what is at `base`. It has the mapper's name for it.
pub fn add_component(base: u64, item: impl FnOnce() -> Item) {
    with_current(|current| {
        let (mut item, own) = (item(), &current.items[..current.own_items]);
        if let Some(whole) =
            own.iter().find(|it| it.addresses.contains(&base) && !it.name.is_empty())
        {
            item.name = if item.name.is_empty() {
                whole.name.clone()
            } else {
                format!("{}: {}", whole.name, item.name)
            };
        }
        current.items.push(item);
    });
}

/// libomptarget is about to copy to or from `host`.
pub fn add(copied: Copied, host: u64) {
    let mut unscoped = Some(copied);
    with_current(|current| {
        let Some(copied) = unscoped.take() else { return };
        // A structure's own entry holds its members', and flang names only the first of a variable's.
        let holders =
            current.items.iter().enumerate().filter(|(_, it)| it.addresses.contains(&host));
        let holder = holders
            .min_by_key(|(_, it)| (it.addresses.end - it.addresses.start).abs_diff(copied.bytes));
        // A section with strides has no extent here, and is copied in pieces.
        let strided = current
            .items
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kind & map::STRIDED != 0 && it.base <= host);
        let holder = holder.or_else(|| strided.max_by_key(|(_, it)| it.base));
        let variable =
            holder.and_then(|(index, _)| name(&current.items[..=index])).unwrap_or_default();
        let copied = Copied { variable, line: current.line.clone(), ..copied };
        if copied.is_to_device { tell(copied) } else { current.later.push(copied) }
    });
    unscoped.into_iter().for_each(tell);
}

/// That of the last of `items`, or of the one that it is a member of.
fn name(items: &[Item]) -> Option<String> {
    items.iter().rfind(|it| !it.name.is_empty() || !it.is_member()).map(|it| it.name.clone())
}
