//! Finds races between a construct with `nowait` and what nothing orders it with: a kernel, a copy or the host.
//!
//! Each task knows which of the latest operations have ended before it, through its creation, its dependences and its
//! waits. Only operations that descend from the same thread of the host are compared, since threads have other ways
//! to take turns. Whether two of them overlapped in this run does not matter.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use simulator_report::{Finding, Line, lock, report_or_stop};

use crate::ompt;
use crate::operation::Operation;

/// How many operations are remembered.
const MAX_OPERATIONS: usize = 64;

/// It is never 0.
pub type TaskId = u64;

/// An `ompt_dependence_t`.
#[repr(C)]
pub struct Dependence {
    address: u64,
    kind: u32,
}

/// An operation of a task's.
struct Done {
    id: u64,
    task: TaskId,
    root: TaskId,
    operation: Operation,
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
    operations: VecDeque<Done>,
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

    /// The thread that `task` descends from, unless everything is ordered there.
    fn open_root(&self, task: TaskId) -> Option<TaskId> {
        Some(self.tasks.get(&task)?.root).filter(|root| self.open_roots.contains(root))
    }

    fn race(&self, task: TaskId, operation: &Operation) -> Option<Finding> {
        let (root, known) = (self.open_root(task)?, &self.tasks.get(&task)?.known);
        let unordered =
            self.operations.iter().filter(|it| it.root == root && !known.contains(&it.id));
        let finding = unordered
            .filter(|it| it.operation.is_deferred || operation.is_deferred)
            .find_map(|it| {
                operation.race(&it.operation, "nothing orders these two, and one has `nowait`")
            })?;
        Some(finding.help("give them `depend` clauses on it, or put a `taskwait` between them"))
    }

    fn remember(&mut self, task: TaskId, operation: Operation) -> Option<u64> {
        let (root, id) = (self.open_root(task)?, self.new_id());
        if self.operations.len() == MAX_OPERATIONS {
            self.operations.pop_front();
        }
        self.operations.push_back(Done { id, task, root, operation });
        self.learn(task, [id]);
        Some(id)
    }
}

/// A construct has ended.
pub fn record(operation: Operation) {
    let Some(task) = are_unordered().then(ompt::current_task).flatten() else { return };
    let finding = with_tasks(|tasks| {
        let finding = tasks.race(task, &operation);
        tasks.remember(task, operation);
        finding
    });
    finding.into_iter().for_each(report_or_stop);
}

/// The host is about to touch its own memory.
pub fn host_access(addresses: &Range<u64>, writes: bool, line: impl Fn() -> Line) {
    let Some(task) = are_unordered().then(ompt::current_task).flatten() else { return };
    let finding = with_tasks(|tasks| {
        tasks.open_root(task)?;
        let (mut access, line) = (Operation::default(), line());
        access.add_on_host(addresses, writes, &line);
        let finding = tasks.race(task, &access);
        let gathering = tasks.tasks.get(&task)?.on_host;
        match tasks.operations.iter_mut().find(|it| Some(it.id) == gathering) {
            Some(earlier) => earlier.operation.add_on_host(addresses, writes, &line),
            None => tasks.tasks.get_mut(&task)?.on_host = tasks.remember(task, access),
        }
        finding
    });
    finding.into_iter().for_each(report_or_stop);
}
