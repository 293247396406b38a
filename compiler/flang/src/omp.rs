//! Readers for the operations of MLIR's OpenMP dialect.

use gcnrt_plugin::LLVM_MAJOR;

use crate::mlir::{Builder, Module, Op, Value};

/// What the dialect has in the release that the plugin is built for.
const fn by_release<T: Copy>(in_22: T, since_23: T) -> T {
    if LLVM_MAJOR < 23 { in_22 } else { since_23 }
}

/// The groups of `omp.target`'s operands. Its block has an argument for each operand of the groups in
/// [`ARGUMENTS`](target::ARGUMENTS), in that order.
pub mod target {
    use super::by_release;

    /// Since flang 23, the attribute in which the front end says how the kernel runs.
    pub const MODE: &str = "kernel_type";

    pub const MAPS: usize = by_release(9, 11);
    pub const PRIVATES: usize = by_release(10, 13);
    pub const THREAD_LIMIT: usize = by_release(11, 14);
    pub const HOST_VALUES: usize = by_release(5, 7);
    pub const ARGUMENTS: [usize; 5] =
        [by_release(4, 6), HOST_VALUES, by_release(7, 9), MAPS, PRIVATES];
}

/// The group of `omp.target_update`'s operands that holds its maps.
pub const UPDATED_MAPS: usize = by_release(3, 4);

/// The groups of `omp.simd`'s operands.
pub mod simd {
    pub const LINEAR: usize = 2;
    pub const LINEAR_STEPS: usize = 3;
    pub const PRIVATES: usize = 5;
}

/// The groups of `omp.task`'s operands.
pub mod task {
    use super::by_release;

    pub const COUNT: usize = by_release(9, 12);
    /// The first of those that hold its `depend` clauses.
    pub const DEPEND: usize = by_release(2, 4);
    pub const IF: usize = by_release(4, 7);
}

/// The attribute that has the kinds of dependence, for each group of operands that `depend` clauses fill. The directives that
/// only move data have these groups first.
pub const DEPEND_KINDS: &[&str] =
    by_release(&["depend_kinds"], &["depend_kinds", "depend_iterated_kinds"]);

/// The operation that has a `taskloop`'s clauses.
pub const TASKLOOP: &str = by_release("omp.taskloop", "omp.taskloop.context");

/// The groups of `omp.map.info`'s operands.
pub mod map {
    /// The attribute that holds the variable's type.
    pub const TYPE: &str = super::by_release("var_type", "var_ptr_type");
    pub const VARIABLE: usize = 0;
    pub const MEMBERS: usize = 2;
    pub const BOUNDS: usize = 3;
}

/// The operands of `omp.map.bounds`, which describes one dimension. The bounds count from 0.
pub mod bounds {
    pub const LOWER: usize = 0;
    pub const UPPER: usize = 1;
    pub const EXTENT: usize = 2;
    pub const STRIDE: usize = 3;
    pub const FIRST_INDEX: usize = 4;
}

/// The directives that have `map`, `to` or `from` clauses.
pub const MAPPING: [&str; 5] = [
    "omp.target",
    "omp.target_data",
    "omp.target_enter_data",
    "omp.target_exit_data",
    "omp.target_update",
];

/// The directives that make data present, with the groups of their `device` and `if` clauses.
pub const ENTERING: [(&str, usize, usize); 3] = [
    ("omp.target", by_release(3, 4), by_release(6, 8)),
    ("omp.target_data", 0, 1),
    ("omp.target_enter_data", by_release(1, 2), by_release(2, 3)),
];

pub fn requires_shared_memory(module: &Module) -> bool {
    module.top().attribute("omp.requires").is_some_and(|it| it.contains("unified_shared_memory"))
}

/// The operations of those names that the device will run. Its module also has the host's code round
/// each `target`.
pub fn on_device<'m>(module: &'m Module, names: &[&str]) -> Vec<Op<'m>> {
    let is_device = |outer: Op| {
        let declared = outer.attribute(DECLARE_TARGET);
        outer.is(&["omp.target"]) || declared.is_some_and(|it| !it.contains("(host)"))
    };
    module.find(names).into_iter().filter(|op| op.ancestors().any(is_device)).collect()
}

/// The `omp.map.info` operations of a directive, each followed by those of its components.
pub fn maps(directive: Op<'_>) -> Vec<Op<'_>> {
    let sources = directive.operands().into_iter().filter_map(Value::source);
    let own = sources.filter(|source| source.is(&["omp.map.info"]));
    own.flat_map(|item| [vec![item], maps(item)].concat()).collect()
}

/// The `omp.map.bounds` operations of a map, the innermost dimension first.
pub fn dimensions(item: Op<'_>) -> Vec<Op<'_>> {
    item.groups()[map::BOUNDS].iter().filter_map(|it| it.source()).collect()
}

/// The extents, where they are fixed, in a type such as `!fir.ref<!fir.box<!fir.array<4x?xf32>>>`.
pub fn extents(ty: &str) -> Vec<Option<i64>> {
    let outer = ty.split("!fir.type<").next().unwrap_or(ty);
    let shape = outer.split_once("!fir.array<").map_or("", |(_, shape)| shape);
    shape
        .split('x')
        .map_while(|it| if it == "?" { Some(None) } else { it.parse().ok().map(Some) })
        .collect()
}

/// The words of a map's type, such as `to`, `from` and `implicit`.
pub fn map_type(map: Op) -> Vec<String> {
    let text = map.attribute("map_type").expect("a map has a type");
    let (_, words) = text.trim_end_matches('>').rsplit_once(' ').expect("it follows the name");
    words.split('|').filter(|&word| word != "none").map(String::from).collect()
}

pub fn has_in_map_type(map: Op, word: &str) -> bool {
    map_type(map).iter().any(|own| own == word)
}

/// The type of the variable that a map is for.
pub fn mapped_type(map: Op) -> String {
    map.attribute(map::TYPE).expect("a map has a type")
}

pub fn add_to_map_type(map: Op, words: &[&str]) {
    let own = map_type(map);
    set_map_type(map, own.iter().map(String::as_str).chain(words.iter().copied()));
}

pub fn set_map_type<'a>(map: Op, words: impl Iterator<Item = &'a str>) {
    let words = Vec::from_iter(words).join("|");
    let words = if words.is_empty() { "none" } else { &words };
    map.set_attribute("map_type", &format!("#omp<clause_map_flags {words}>"));
}

/// The `map_capture_type` of a variable that the kernel gets the address of.
pub const BY_ADDRESS: &str = "#omp<variable_capture_kind(ByRef)>";

/// Whether the kernel gets the variable's value.
pub fn is_by_copy(map: Op) -> bool {
    map.attribute("map_capture_type").is_some_and(|it| it.contains("ByCopy"))
}

/// A `target`'s `teams`, and each `parallel` that lies directly in that, or without one in the `target` itself.
pub fn teams_and_regions(construct: Op<'_>) -> (Option<Op<'_>>, Vec<Op<'_>>) {
    let teams = construct.children().into_iter().find(|op| op.is(&["omp.teams"]));
    let inside = teams.unwrap_or(construct).children().into_iter();
    (teams, inside.filter(|op| op.is(&["omp.parallel"])).collect())
}

/// Has one thread of each team start a `target` whose [mode](target::MODE) is SPMD.
pub fn make_generic(construct: Op) {
    if let Some(mode) = construct.attribute(target::MODE) {
        let generic = mode.replace("spmd_no_loop", "spmd").replace("spmd", "generic");
        construct.set_attribute(target::MODE, &generic);
    }
}

/// Gives a `target` one more map, after the others. Returns the argument that stands for it inside.
pub fn add_map<'m>(construct: Op<'m>, item: Value<'m>) -> Value<'m> {
    let groups = construct.groups();
    let earlier = target::ARGUMENTS.iter().take_while(|&&it| it != target::PRIVATES);
    construct.set_group(target::MAPS, &[&groups[target::MAPS][..], &[item]].concat());
    construct.body().insert_argument(earlier.map(|&it| groups[it].len()).sum(), &item.ty())
}

/// Puts a map of the whole object in the place of one that has members, which goes last. Returns the new one.
pub fn put_whole_object_first(construct: Op<'_>, index: usize) -> Op<'_> {
    let mut maps = construct.groups().swap_remove(target::MAPS);
    let item = maps[index].source().expect("a map is an operation");
    let whole = Builder::before(item).duplicate(item);
    whole.set_group(map::MEMBERS, &[]);
    whole.clear_attribute("members_index");
    whole.set_attribute("partial_map", "false");
    maps[index] = whole.result();
    construct.set_group(target::MAPS, &maps);
    add_map(construct, item.result());
    whole
}

/// Each operand of one of a `target`'s groups, with the argument that stands for it inside.
pub fn target_arguments(construct: Op<'_>, group: usize) -> Vec<(Value<'_>, Value<'_>)> {
    let groups = construct.groups();
    let earlier =
        target::ARGUMENTS.iter().take_while(|&&it| it != group).map(|&it| groups[it].len());
    let arguments = construct.body().arguments().into_iter().skip(earlier.sum());
    groups[group].iter().copied().zip(arguments).collect()
}

/// Each use in HLFIR of a variable or of a part of it, with the name that the use has for it.
pub fn uses_of(variable: Value<'_>) -> Vec<(Op<'_>, Value<'_>)> {
    const RENAMING: [&str; 6] = [
        "hlfir.declare",
        "hlfir.designate",
        "fir.convert",
        "fir.embox",
        "fir.emboxchar",
        "fir.box_addr",
    ];
    let (mut uses, mut pending) = (Vec::new(), vec![variable]);
    while let Some(name) = pending.pop() {
        for user in name.users() {
            let is_descriptor =
                user.is(&["fir.load"]) && user.result().ty().starts_with("!fir.box<");
            match is_descriptor || user.is(&RENAMING) && user.operands()[0] == name {
                true => pending.extend(user.results()),
                false => uses.push((user, name)),
            }
        }
    }
    uses
}

/// Whether a use is the left side of an assignment.
pub fn assigns(&(user, name): &(Op, Value)) -> bool {
    user.is(&["hlfir.assign", "fir.store"]) && user.operands()[1] == name
}

/// The outermost operation of the directive that a loop belongs to. Nothing can be put between the
/// operations of `distribute parallel do simd`.
pub fn whole_loop(wrapper: Op<'_>) -> Op<'_> {
    wrapper.parent().filter(|outer| outer.is(&["omp.distribute"])).unwrap_or(wrapper)
}

/// The `omp.private`, `omp.declare_reduction` or function that a clause names, as `@name`.
pub fn declaration<'m>(module: &'m Module, symbol: &str) -> Op<'m> {
    module.symbol(symbol[1..].trim_matches('"')).expect("what a clause names is declared")
}

/// Puts a copy of one of a declaration's regions before `next`, and returns what that yields.
pub fn instantiate<'m>(
    declaration: Op<'m>,
    region: usize,
    next: Op<'m>,
    arguments: &[Value<'m>],
) -> Vec<Value<'m>> {
    let twin = Builder::before(declaration).duplicate(declaration);
    let region = Some(twin.regions()[region]).filter(|it| !it.blocks().is_empty());
    let results = region.map(|it| it.splice_before(next, arguments)).unwrap_or_default();
    twin.erase();
    results
}

/// A variable of a `reduction` clause.
pub struct Reduction {
    /// The name of its `omp.declare_reduction`, with the `@`.
    pub symbol: String,
    /// Whether that works on addresses, and not on values. It does for arrays and allocatables.
    pub is_by_address: bool,
}

impl Reduction {
    /// The group of a construct's operands that holds them. They are its block's last arguments.
    pub fn group(construct: Op) -> usize {
        match &*construct.name() {
            "omp.sections" => 3,
            "omp.parallel" | "omp.wsloop" => 5,
            "omp.teams" => by_release(6, 7),
            other => unreachable!("{other} has no reduction"),
        }
    }

    pub fn all(construct: Op) -> Vec<Self> {
        let by_address = construct.list("reduction_byref");
        let is_by_address = |index| by_address.get(index).is_some_and(|it: &String| it == "true");
        let symbols = construct.list("reduction_syms").into_iter().enumerate();
        symbols
            .map(|(index, symbol)| Self { symbol, is_by_address: is_by_address(index) })
            .collect()
    }

    /// Sets what a construct's attributes say of them.
    pub fn describe(construct: Op, all: &[Self]) {
        if all.is_empty() {
            construct.clear_attribute("reduction_syms");
            return construct.clear_attribute("reduction_byref");
        }
        let symbols = Vec::from_iter(all.iter().map(|it| it.symbol.as_str())).join(", ");
        let by_address =
            Vec::from_iter(all.iter().map(|it| it.is_by_address.to_string())).join(", ");
        construct.set_attribute("reduction_syms", &format!("[{symbols}]"));
        construct.set_attribute("reduction_byref", &format!("array<i1: {by_address}>"));
    }
}

/// The attribute that says which sides have a procedure or a variable.
pub const DECLARE_TARGET: &str = "omp.declare_target";

pub fn declare_for_device(symbol: Op) {
    symbol.set_attribute(
        DECLARE_TARGET,
        "#omp.declaretarget<device_type = (any), capture_clause = (to)>",
    );
}
