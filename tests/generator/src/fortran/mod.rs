//! Fortran programs: a module of kernels and procedures, and a main program that calls the kernels.
//!
//! Fortran declares variables at the top of a procedure, so a variable is private only if a clause
//! says so. Each `Piece` therefore names the variables that it writes, and the construct round it
//! makes them private. `one` is 1, which the compiler cannot know.

mod accumulator;
mod array;
mod concurrent;
mod data;
mod directive;
mod expression;
mod kernel;
mod layout;
mod nest;
mod procedure;
mod region;
mod scope;
mod statement;
mod team;
mod types;
mod unit;
mod variable;
mod worksharing;

use std::cell::RefCell;

use self::types::CELL;
use crate::code::Code;
use crate::dice::Dice;
use crate::names::Names;

/// What holds for a whole program. The other modules each add methods that write one part of it.
pub struct Generator {
    dice: Dice,
    names: Names,
    /// Whether the program may use more than scalars and fixed arrays of numbers as temporaries.
    /// The rest call the run-time library, which changes how a whole kernel is compiled.
    rich: bool,
    /// Whether it has `do concurrent` and no other loops that reduce. flang cannot compile a file
    /// with a `reduce` and a `reduction` of the same operator and type.
    concurrent: bool,
    /// The module's derived types.
    types: RefCell<Code>,
    /// The module's procedures.
    procedures: RefCell<Code>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let dice = Dice::new(seed);
        Self {
            rich: dice.chance(60),
            concurrent: dice.chance(10),
            dice,
            names: Names::default(),
            types: RefCell::new(Code::of(CELL)),
            procedures: RefCell::default(),
        }
    }

    pub fn program(self) -> Code {
        let mut main = Code::of(["use kernels", "implicit none", "integer :: one"]);
        let mut calls = Code::of(["one = command_argument_count() + 1"]);
        for number in 1..=self.dice.weighted(&[(3, 2), (1, 3)]) {
            let (actuals, call) = self.kernel(number);
            actuals.iter().for_each(|actual| main.line(actual.declaration()));
            calls.line(call);
        }
        main.append(calls);

        let mut module = Code::of(["implicit none"]);
        module.append(self.types.take());
        module.line("contains");
        module.append(self.procedures.take());
        let mut code = module.within("module kernels", "end module");
        code.line("");
        code.append(main.within("program main", "end program"));
        code
    }
}
