//! A procedure while it is being written, and the making of its variables.

use std::cell::RefCell;

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::Type;
use super::variable::{Dimension, Storage, Variable};
use crate::code::Code;
use crate::dice::only_if;

#[derive(Default)]
pub struct Unit {
    /// Only a kernel has a caller that gives it assumed-shape arrays for the asking.
    pub is_kernel: bool,
    /// flang cannot offload a `do concurrent` that uses a string, or an assumed shape with lower
    /// bounds.
    pub has_do_concurrent: bool,
    pub variables: RefCell<Vec<Variable>>,
    /// The declarations of variables whose components are mapped.
    pub records: RefCell<Code>,
    /// A kernel's results that inner constructs write, with their initialisation.
    pub outputs: RefCell<Piece>,
}

impl Unit {
    pub fn declare(&self, variable: Variable) -> Variable {
        self.variables.borrow_mut().push(variable.clone());
        variable
    }

    /// The declarations, then `body` with everything allocated.
    pub fn around(&self, body: Code) -> Code {
        let variables = self.variables.borrow();
        let mut code = Code::of(variables.iter().map(Variable::declaration));
        code.append(self.records.take());
        code.append(Code::of(variables.iter().filter_map(Variable::allocation)));
        code.append(body);
        let pointers = variables.iter().filter(|it| it.storage == Storage::Pointer);
        code.append(Code::of(pointers.map(|it| format!("deallocate({})", it.name))));
        code
    }
}

impl Generator {
    pub(super) fn scalar(&self, scope: &Scope, stem: &str, ty: Type) -> Variable {
        scope.unit.declare(Variable::scalar(self.names.fresh(stem), ty))
    }

    /// An array that a clause can copy, so no pointer. It is a scalar if `shape` is empty.
    pub(super) fn array(
        &self,
        scope: &Scope,
        stem: &str,
        ty: Type,
        shape: Vec<Dimension>,
    ) -> Variable {
        let varied = !shape.is_empty() && (self.rich || scope.on_host);
        let shifted = shape.iter().any(|it| it.lower != 1);
        let passed =
            scope.unit.is_kernel && !(shifted && (scope.unit.has_do_concurrent || scope.in_single));
        let storage = self.dice.weighted(&[
            (3, Storage::Fixed),
            (only_if(varied, 2), Storage::Automatic),
            (only_if(varied && !scope.pure && passed, 2), Storage::AssumedShape),
            (only_if(varied && !scope.pure, 2), Storage::Allocatable),
        ]);
        scope.unit.declare(Variable { name: self.names.fresh(stem), ty, shape, storage })
    }

    /// A scalar, or in `percent` cases of a hundred a small array.
    pub(super) fn variable(&self, scope: &Scope, stem: &str, ty: Type, percent: u32) -> Variable {
        let rank = only_if(self.dice.chance(percent) && !scope.in_simd, self.rank());
        self.array(scope, stem, ty, self.shape(rank, [1, 9, 4, 3][rank as usize]))
    }

    pub(super) fn rank(&self) -> u32 {
        self.dice.weighted(&[(3, 1), (2, 2), (1, 3)])
    }

    /// No extent is under 2 or over `most`.
    pub(super) fn shape(&self, rank: u32, most: u32) -> Vec<Dimension> {
        let dimension =
            |_| Dimension { lower: self.lower_bound(), extent: self.dice.roll(2..=most) };
        (0..rank).map(dimension).collect()
    }

    pub(super) fn lower_bound(&self) -> i64 {
        self.dice.pick(&[1, 1, 1, 0, -2, 5])
    }
}
