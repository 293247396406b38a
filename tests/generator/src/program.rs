//! The whole file: structs, functions, and a `main` with inputs and two to four kernels.

use crate::accumulator::GLOBAL_LOCK;
use crate::code::Code;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};

impl Generator {
    pub fn program(&mut self) -> Code {
        let mut code = Code::from("#include <stdio.h>".to_owned());
        if self.features.complex {
            code.line("#include <complex>");
        }
        if self.features.locks {
            code.openmp_only("#include <omp.h>");
        }
        let records = self.dice.weighted(&[(2, 0), (5, 1), (1, 2)]);
        for _ in 0..records.max((self.features.complex || self.features.terse).into()) {
            code.line("");
            code.append(self.define_record());
        }
        for _ in 0..self.dice.roll(0..=3) {
            code.line("");
            code.append(self.define_function());
        }
        let kernels = self.kernels();

        let mut main = Code::from("int one = argc;".to_owned());
        main.line("unsigned checksum;");
        code.line("");
        if self.uses_global_lock.get() {
            code.openmp_only(format!("omp_lock_t {GLOBAL_LOCK};"));
            code.directive(format!("declare target({GLOBAL_LOCK})"));
            main.directive("target");
            main.openmp_only(format!("omp_init_lock(&{GLOBAL_LOCK});"));
        }
        main.append(kernels);
        code.block("int main(int argc, char **argv)", main);
        code
    }

    fn kernels(&self) -> Code {
        let (mut code, mut inputs, mut maps) = (Code::default(), Vec::new(), Vec::new());
        for _ in 0..self.dice.roll(1..=3) {
            let length = self.dice.chance(50).then(|| self.dice.roll(2..=40));
            let mut input = Variable { name: self.name("in"), ty: self.any_type(), length };
            let value =
                format!("({} * {})", self.constant(), length.map_or("one", |_| "(j + one)"));
            code.append(input.define(&input.ty.make(&value)));
            // The other inputs are mapped implicitly.
            if let Some(length) = length.filter(|_| self.dice.chance(50)) {
                let pointer = self.name("pointer");
                code.line(format!("{} *{pointer} = {};", input.ty, input.name));
                maps.push(format!("map(to : {pointer}[0:{}])", self.dice.size(length)));
                input.name = pointer;
            }
            inputs.push(input);
        }
        let host = Scope::new(Level::Host, 1, inputs);
        for number in 1..=self.dice.weighted(&[(5, 2), (3, 3), (1, 4)]) {
            code.append(self.kernel(number, &host, &maps));
        }
        code
    }
}
