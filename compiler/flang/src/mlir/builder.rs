//! Adding operations.

use super::op::{GROUP_SIZES, group_sizes, raw};
use super::{Block, Op, Value, sys};

/// What a new operation consists of.
#[derive(Default)]
pub struct Recipe<'a, 'm> {
    pub operands: &'a [Value<'m>],
    /// In place of `operands`, for an operation that has groups of them.
    pub groups: &'a [&'a [Value<'m>]],
    pub results: &'a [&'a str],
    pub attributes: &'a [(&'a str, &'a str)],
    pub successors: &'a [Block<'m>],
    /// How many regions it has. They start out empty.
    pub regions: usize,
}

/// Adds operations at one place, with the location of one that is there.
#[derive(Clone, Copy)]
pub struct Builder<'m> {
    /// With none, they go at the end of `block`.
    next: Option<Op<'m>>,
    block: Block<'m>,
    like: Op<'m>,
}

impl<'m> Builder<'m> {
    pub fn before(next: Op<'m>) -> Self {
        Self { next: Some(next), block: next.block(), like: next }
    }

    /// After an operation that is no terminator.
    pub fn after(previous: Op<'m>) -> Self {
        Self { next: previous.next(), ..Self::before(previous) }
    }

    /// At the end of a block that has no terminator yet.
    pub fn at_end(block: Block<'m>, like: Op<'m>) -> Self {
        Self { next: None, block, like }
    }

    /// The same place, for operations that get the source location of `like`.
    pub fn like(self, like: Op<'m>) -> Self {
        Self { like, ..self }
    }

    fn insert(self, op: sys::Op) -> Op<'m> {
        self.next.map_or(self.block, Op::block).insert(self.next, op)
    }

    pub fn add(self, name: &str, recipe: Recipe<'_, 'm>) -> Op<'m> {
        let module = self.like.module;
        let groups = Vec::from_iter(recipe.groups.iter().map(|group| raw(group)));
        let sizes = (!groups.is_empty()).then(|| group_sizes(&groups));
        let texts = recipe.attributes.iter().copied();
        let named = |(name, text): (&str, &str)| {
            let name = mlir!(mlirIdentifierGet(module.context(), name.into()));
            sys::NamedAttribute(name, module.attribute(text))
        };
        let attributes =
            Vec::from_iter(texts.chain(sizes.as_deref().map(|it| (GROUP_SIZES, it))).map(named));
        let operands = [raw(recipe.operands), groups.concat()].concat();
        let results = Vec::from_iter(recipe.results.iter().map(|ty| module.ty(ty)));
        let successors = Vec::from_iter(recipe.successors.iter().map(|block| block.raw));
        let regions = Vec::from_iter((0..recipe.regions).map(|_| mlir!(mlirRegionCreate())));

        let location = mlir!(mlirOperationGetLocation(self.like.raw));
        let state = &mut mlir!(mlirOperationStateGet(name.into(), location));
        mlir!(mlirOperationStateAddAttributes(state, attributes.len(), attributes.as_ptr()));
        mlir!(mlirOperationStateAddOperands(state, operands.len(), operands.as_ptr()));
        mlir!(mlirOperationStateAddResults(state, results.len(), results.as_ptr()));
        mlir!(mlirOperationStateAddSuccessors(state, successors.len(), successors.as_ptr()));
        mlir!(mlirOperationStateAddOwnedRegions(state, regions.len(), regions.as_ptr()));
        self.insert(mlir!(mlirOperationCreate(state)))
    }

    /// An operation with operands and nothing else.
    pub fn plain(self, name: &str, operands: &[Value<'m>]) -> Op<'m> {
        self.add(name, Recipe { operands, ..Recipe::default() })
    }

    /// The result, of type `ty`, of an operation that has no region.
    pub fn value(
        self,
        name: &str,
        ty: &str,
        operands: &[Value<'m>],
        attributes: &[(&str, &str)],
    ) -> Value<'m> {
        let recipe = Recipe { operands, attributes, results: &[ty], ..Recipe::default() };
        self.add(name, recipe).result()
    }

    /// A constant of HLFIR's type for subscripts.
    pub fn index(self, value: i64) -> Value<'m> {
        self.value("arith.constant", "index", &[], &[("value", &format!("{value} : index"))])
    }

    /// A variable in HLFIR, which lies at the start of the innermost procedure or OpenMP region.
    pub fn on_stack(self, ty: &str) -> Value<'m> {
        let is_frame = |op: &Op| op.is(&["func.func", "omp.parallel", "omp.task"]);
        let frame = self.like.ancestors().find(is_frame).expect("code is in a procedure");
        Self::before(frame.body().ops()[0]).local(ty)
    }

    /// A variable in HLFIR, here.
    pub fn local(self, ty: &str) -> Value<'m> {
        let (attributes, result) = (&[("in_type", ty)], format!("!fir.ref<{ty}>"));
        let recipe =
            Recipe { groups: &[&[], &[]], attributes, results: &[&result], ..Recipe::default() };
        self.add("fir.alloca", recipe).result()
    }

    /// Adds a copy of an operation, with all that is in it.
    pub fn duplicate(self, original: Op<'m>) -> Op<'m> {
        self.insert(mlir!(mlirOperationClone(original.raw)))
    }
}
