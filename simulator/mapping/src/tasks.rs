//! Finds races between a construct with `nowait` and what nothing orders it with: a kernel, a copy or the host.
//!
//! Each task knows which of the latest operations have ended before it, through its creation, its dependences and its
//! waits. Only operations that descend from the same thread of the host are compared, since threads have other ways
//! to take turns. Whether two of them overlapped in this run does not matter.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use gcnrt_abi::offload::map;
use rangemap::{RangeMap, RangeSet};
use simulator::{Access, Site};
use simulator_report::{Detail, Finding, Line, lock, report_or_stop};

use crate::construct::Construct;
use crate::variable::Variable;
use crate::{ompt, site_detail};

/// How many operations, and how many ranges of the host's accesses in one, are remembered.
const MAX_OPERATIONS: usize = 64;
const MAX_HOST_RANGES: usize = 4096;

/// It is never 0.
pub type TaskId = u64;

/// An `ompt_dependence_t`.
#[repr(C)]
pub struct Dependence {
    address: u64,
    kind: u32,
}

/// For each address that was read, and each that was written, which of some details says where.
#[derive(Clone, Default)]
struct Accesses([RangeMap<u64, u64>; 2]);

impl Accesses {
    fn add(&mut self, addresses: Range<u64>, writes: bool, by: u64) {
        if !addresses.is_empty() {
            self.0[usize::from(writes)].insert(addresses, by);
        }
    }

    /// An address that both touch and one writes, with whether and by what each does so.
    fn conflict(&self, other: &Self) -> Option<(u64, [(bool, u64); 2])> {
        [(true, true), (false, true), (true, false)].into_iter().find_map(|(own, theirs)| {
            self.0[usize::from(own)].iter().find_map(|(addresses, &by)| {
                let (overlap, &other_by) =
                    other.0[usize::from(theirs)].overlapping(addresses).next()?;
                Some((overlap.start.max(addresses.start), [(own, by), (theirs, other_by)]))
            })
        })
    }
}

/// What an operation has touched. A mapped variable is known by the host's addresses on both sides.
#[derive(Default)]
pub struct Footprint {
    kernel: Accesses,
    /// What its kernel has accessed atomically. Two that share such a word are taken to know what they do.
    atomic: RangeSet<u64>,
    /// What its copies, or the host itself, have done to the host's memory.
    host: Accesses,
    details: HashMap<u64, Detail>,
}

impl Footprint {
    pub fn add_access(
        &mut self,
        addresses: Range<u64>,
        access: Access,
        pc: u64,
        site: impl FnOnce() -> Site,
    ) {
        if access == Access::Atomic && !addresses.is_empty() {
            self.atomic.insert(addresses.clone());
        }
        self.kernel.add(addresses, access != Access::Read, pc);
        self.details.entry(pc).or_insert_with(|| site_detail("", &site()));
    }

    pub fn add_kernel(&mut self, other: &Self) {
        (self.kernel, self.atomic, self.details) =
            (other.kernel.clone(), other.atomic.clone(), other.details.clone());
    }

    pub fn add_copy(&mut self, addresses: Range<u64>, is_to_device: bool) {
        self.host.add(addresses, !is_to_device, 0);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Region,
    Copy,
    Host,
}

struct Operation {
    id: u64,
    task: TaskId,
    root: TaskId,
    kind: Kind,
    is_deferred: bool,
    device: i32,
    line: Line,
    footprint: Footprint,
    variables: Vec<(Range<u64>, Variable)>,
}

impl Operation {
    /// A region's own copies are left out: they happen only where no other construct has the variable present.
    fn on_device(&self) -> Accesses {
        let Accesses([from_host, to_host]) = &self.footprint.host;
        if self.kind == Kind::Copy {
            Accesses([to_host.clone(), from_host.clone()])
        } else {
            self.footprint.kernel.clone()
        }
    }

    fn race(&self, earlier: &Self) -> Option<Finding> {
        let (own, theirs) = (&self.footprint, &earlier.footprint);
        let with_host = self.kind == Kind::Host || earlier.kind == Kind::Host;
        let (address, parts) = match (self.kind, earlier.kind) {
            _ if !self.is_deferred && !earlier.is_deferred => None,
            _ if with_host => own.host.conflict(&theirs.host),
            _ if self.device != earlier.device
                || own.atomic.intersection(&theirs.atomic).next().is_some() =>
            {
                None
            }
            // Two copies in the same direction agree.
            (Kind::Copy, Kind::Copy) => {
                self.on_device().conflict(&earlier.on_device()).filter(|it| it.1[0].0 != it.1[1].0)
            }
            _ => self.on_device().conflict(&earlier.on_device()),
        }?;
        let mut variables = self.variables.iter().chain(&earlier.variables);
        let holder = variables.clone().find(|it| it.0.contains(&address)).map(|it| it.1.clone());
        let holder = holder.or_else(|| {
            crate::table::at_host(self.device, address)
                .map(|it| lock(&it).variable(address).clone())
        });
        let pointer = || {
            variables
                .find(|it| it.0.is_empty() && it.0.start <= address)
                .map(|it| it.1.element(address))
        };
        let name = holder
            .map(|it| it.element(address))
            .or_else(pointer)
            .unwrap_or_else(|| format!("device memory at {address:#x}"));

        let mut finding = Finding::error(
            "race",
            format!("data race on {name}: nothing orders these two, and one has `nowait`"),
        );
        for (operation, (writes, by)) in [self, earlier].into_iter().zip(parts) {
            let verb = if writes { "writes" } else { "reads" };
            let detail = operation
                .footprint
                .details
                .get(&by)
                .filter(|_| !with_host || operation.kind == Kind::Host);
            finding.details.push(match (operation.kind, detail) {
                (Kind::Host, Some(detail)) => {
                    Detail::at(format_args!("the host {verb} it"), &detail.lines[0])
                }
                (_, Some(Detail { text, lines })) => {
                    let text = format!("the region at {} {verb} it: {text}", operation.line);
                    Detail { text, lines: lines.iter().chain([&operation.line]).cloned().collect() }
                }
                _ => Detail::at(
                    if writes == with_host {
                        "it is copied back"
                    } else {
                        "it is copied to the device"
                    },
                    &operation.line,
                ),
            });
        }
        Some(finding.help("give them `depend` clauses on it, or put a `taskwait` between them"))
    }
}

#[derive(Default)]
struct Task {
    parent: TaskId,
    root: TaskId,
    is_undeferred: bool,
    /// The operations that have ended before it gets any further.
    known: BTreeSet<u64>,
    /// Until it begins, the tasks that it waits for.
    predecessors: Vec<TaskId>,
    /// For each address that its children depend on, the last to write it and those that have read it since.
    dependences: HashMap<u64, (TaskId, Vec<TaskId>)>,
    /// The operation that gathers its accesses on the host, until what it knows changes or a child comes.
    on_host: Option<u64>,
}

#[derive(Default)]
pub struct Tasks {
    /// Tasks and operations are numbered together.
    last_id: u64,
    tasks: BTreeMap<TaskId, Task>,
    operations: VecDeque<Operation>,
    /// The threads that have deferred a task, and not waited for it yet.
    open_roots: BTreeSet<TaskId>,
}

static ARE_UNORDERED: AtomicBool = AtomicBool::new(false);

pub fn with_tasks<T>(change: impl FnOnce(&mut Tasks) -> T) -> T {
    static TASKS: LazyLock<Mutex<Tasks>> = LazyLock::new(Mutex::default);
    let mut tasks = lock(&TASKS);
    let result = change(&mut tasks);
    ARE_UNORDERED.store(!tasks.open_roots.is_empty(), Relaxed);
    result
}

/// Whether any deferred task has not been waited for.
pub fn are_unordered() -> bool {
    ARE_UNORDERED.load(Relaxed)
}

impl Tasks {
    fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// A parent that is not known is the task of a thread, and gets its number here.
    pub fn create(&mut self, parent: &mut TaskId, is_undeferred: bool) -> TaskId {
        if !self.tasks.contains_key(parent) {
            *parent = self.new_id();
        }
        let id = self.new_id();
        let maker =
            self.tasks.entry(*parent).or_insert_with(|| Task { root: *parent, ..Task::default() });
        maker.on_host = None;
        let task = Task {
            parent: *parent,
            root: maker.root,
            is_undeferred,
            known: maker.known.clone(),
            ..Task::default()
        };
        self.open_roots.extend((!is_undeferred).then_some(task.root));
        self.tasks.insert(id, task);
        id
    }

    /// All kinds but `in` count as `inout`, which orders no less than they do.
    pub fn depend(&mut self, id: TaskId, list: &[Dependence]) {
        const IN: u32 = 1;
        const ALL_MEMORY: u64 = 0;
        let Some(parent) =
            self.tasks.get(&id).map(|it| it.parent).and_then(|it| self.tasks.get_mut(&it))
        else {
            return;
        };
        let mut predecessors = Vec::from_iter(parent.dependences.get(&ALL_MEMORY).map(|it| it.0));
        for dependence in list {
            if dependence.address == ALL_MEMORY || dependence.address == u64::MAX {
                predecessors.extend(
                    parent.dependences.drain().flat_map(|(_, it)| it.1.into_iter().chain([it.0])),
                );
                parent.dependences.insert(ALL_MEMORY, (id, Vec::new()));
                continue;
            }
            let (writer, readers) = parent.dependences.entry(dependence.address).or_default();
            predecessors.push(*writer);
            if dependence.kind == IN {
                readers.push(id);
            } else {
                predecessors.append(readers);
                *writer = id;
            }
        }
        self.tasks.entry(id).and_modify(|task| task.predecessors = predecessors);
    }

    fn learn(&mut self, id: TaskId, operations: impl IntoIterator<Item = u64>) {
        let oldest = self.operations.front().map_or(u64::MAX, |it| it.id);
        let Some(task) = self.tasks.get_mut(&id) else { return };
        task.known.extend(operations);
        task.known = task.known.split_off(&oldest);
    }

    pub fn begin(&mut self, id: TaskId) {
        let predecessors = self
            .tasks
            .get_mut(&id)
            .map(|task| std::mem::take(&mut task.predecessors))
            .unwrap_or_default();
        let known = Vec::from_iter(
            predecessors.iter().filter_map(|it| self.tasks.get(it)).flat_map(|it| it.known.clone()),
        );
        self.learn(id, known);
    }

    pub fn end(&mut self, id: TaskId) {
        self.begin(id);
        let Some(task) = self.tasks.get(&id) else { return };
        let (parent, root) = (task.parent, task.root);
        if task.is_undeferred {
            self.learn(parent, task.known.clone());
            self.tasks.entry(parent).and_modify(|parent| parent.on_host = None);
        }
        if !self.open_roots.contains(&root) {
            self.tasks.remove(&id);
        }
    }

    /// Any wait is taken to be for all of the task's descendants.
    pub fn join(&mut self, id: TaskId) {
        let Some(task) = self.tasks.get_mut(&id) else { return };
        task.on_host = None;
        if task.root == id {
            self.open_roots.remove(&id);
            self.operations.retain(|it| it.root != id);
            return self.tasks.retain(|_, it| it.root != id);
        }
        let descends = |task| {
            std::iter::successors(Some(task), |it| Some(self.tasks.get(it)?.parent))
                .any(|it| it == id)
        };
        self.learn(
            id,
            Vec::from_iter(self.operations.iter().filter(|it| descends(it.task)).map(|it| it.id)),
        );
    }

    /// A new operation of `task`, unless everything is ordered there.
    fn operation(&mut self, task: TaskId, kind: Kind) -> Option<Operation> {
        let root =
            Some(self.tasks.get(&task)?.root).filter(|root| self.open_roots.contains(root))?;
        let (line, footprint, variables) = Default::default();
        Some(Operation {
            id: self.new_id(),
            task,
            root,
            kind,
            is_deferred: false,
            device: 0,
            line,
            footprint,
            variables,
        })
    }

    fn race(&self, operation: &Operation) -> Option<Finding> {
        let known = &self.tasks.get(&operation.task)?.known;
        let mut unordered = self
            .operations
            .iter()
            .filter(|it| it.root == operation.root && !known.contains(&it.id));
        unordered.find_map(|earlier| operation.race(earlier))
    }

    fn remember(&mut self, operation: Operation) {
        let (task, id) = (operation.task, operation.id);
        if self.operations.len() == MAX_OPERATIONS {
            self.operations.pop_front();
        }
        self.operations.push_back(operation);
        self.learn(task, [id]);
    }
}

/// A construct has ended.
pub fn record(construct: Construct, is_region: bool) {
    let Some(task) = are_unordered().then(ompt::current_task).flatten() else { return };
    let named = construct
        .items
        .iter()
        .chain(&construct.components)
        .filter(|it| !it.name.is_empty() && it.kind & map::PRIVATE == 0);
    let range = |item: &crate::construct::Item| {
        if item.kind & map::LITERAL == 0 { item.addresses.clone() } else { item.base..item.base }
    };
    let variables = named.map(|item| (range(item), construct.variable(item))).collect();
    let Construct { line, device, is_deferred, footprint, .. } = construct;
    let finding = with_tasks(|tasks| {
        let blank = tasks.operation(task, if is_region { Kind::Region } else { Kind::Copy })?;
        let operation = Operation { is_deferred, device, line, footprint, variables, ..blank };
        let finding = tasks.race(&operation);
        tasks.remember(operation);
        finding
    });
    finding.into_iter().for_each(report_or_stop);
}

/// The host is about to touch its own memory.
pub fn host_access(addresses: &Range<u64>, writes: bool, line: impl Fn() -> Line) {
    let Some(task) = are_unordered().then(ompt::current_task).flatten() else { return };
    let finding = with_tasks(|tasks| {
        let mut access = tasks.operation(task, Kind::Host)?;
        let line = line();
        let (by, detail) = (line.number.into(), Detail::at("", &line));
        access.footprint.host.add(addresses.clone(), writes, by);
        access.footprint.details.insert(by, detail.clone());
        let finding = tasks.race(&access);
        let gathering = tasks.tasks.get(&task)?.on_host;
        match tasks
            .operations
            .iter_mut()
            .find(|it| Some(it.id) == gathering)
            .map(|it| &mut it.footprint)
        {
            Some(full) if full.host.0[usize::from(writes)].len() >= MAX_HOST_RANGES => {}
            Some(footprint) => {
                footprint.host.add(addresses.clone(), writes, by);
                footprint.details.entry(by).or_insert(detail);
            }
            None => {
                tasks.tasks.get_mut(&task)?.on_host = Some(access.id);
                tasks.remember(access);
            }
        }
        finding
    });
    finding.into_iter().for_each(report_or_stop);
}
