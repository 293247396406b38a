//! Target regions, each in a block of `main` that prints its results.
//!
//! A kernel reads the program's inputs and nothing of another kernel's, so a wrong line of output
//! names the kernel at fault, and any kernel can be deleted from a program.

use crate::code::Code;
use crate::construct::Construct;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::Type;
use crate::worksharing::Sharing;

#[derive(Clone, Copy)]
enum Body {
    Loop(Sharing),
    Region,
    Sequential,
    /// It chooses its own directive.
    Grid,
}

/// With their weights. A terse program has only the first two.
const DIRECTIVES: [(u32, (&str, Body)); 9] = [
    (9, ("target teams distribute parallel for", Body::Loop(Sharing::DistributeParallelFor))),
    (7, ("target teams distribute", Body::Loop(Sharing::Distribute))),
    (
        2,
        (
            "target teams distribute parallel for simd",
            Body::Loop(Sharing::DistributeParallelForSimd),
        ),
    ),
    (5, ("target parallel for", Body::Loop(Sharing::ParallelFor))),
    (1, ("target parallel for simd", Body::Loop(Sharing::ParallelForSimd))),
    (2, ("target teams loop", Body::Loop(Sharing::Loop))),
    (4, ("target parallel", Body::Region)),
    (4, ("target", Body::Sequential)),
    (7, ("", Body::Grid)),
];

impl Generator {
    /// `maps` are the clauses that the inputs in `host` need.
    pub fn kernel(&self, number: u32, host: &Scope, maps: &[String]) -> Code {
        let (directive, body) = match self.features.terse {
            true => DIRECTIVES[usize::from(number.is_multiple_of(2))].1,
            false => self.dice.weighted(&DIRECTIVES),
        };
        let (directive, mut construct) = match body {
            Body::Loop(sharing) => (directive, self.shared_loop(host, host, sharing)),
            Body::Region => (directive, self.region(host)),
            Body::Sequential => (directive, self.sequential_part(host)),
            Body::Grid => self.grid_kernel(),
        };
        let results = construct.results.clone();
        let names: Vec<_> = results.iter().map(|result| result.name.as_str()).collect();
        // Without this, clang 22 does not bring a `lastprivate` counter back to the host.
        construct.clauses.push(format!("map(tofrom : {})", names.join(", ")));
        construct.clauses.extend_from_slice(maps);

        let mut block = construct.write(directive);
        results.iter().for_each(|result| block.append(print(number, result)));
        let mut code = Code::from(format!("// Kernel {number}"));
        code.block("", block);
        code
    }

    fn sequential_part(&self, host: &Scope) -> Construct {
        let mut construct = Construct::default();
        let result = Variable::single(self.name("digest"), Type::UNSIGNED);
        construct.add_result(&result, "0");
        let scope = host.concurrent(Level::Team, 1);
        construct.body = self.computation_of(&result, scope, self.dice.roll(1..=3));
        construct.braced()
    }
}

/// Prints a scalar's value, or the checksum of anything else.
fn print(kernel: u32, result: &Variable) -> Code {
    let name = &result.name;
    let print = |value: &str| format!("printf(\"kernel {kernel}: {name} %ld\\n\", (long){value});");
    if let (Type::Scalar(_), None) = (result.ty, result.length) {
        return print(name).into();
    }
    let mut code = Code::from("checksum = 0;".to_owned());
    code.line(result.fold_into("checksum"));
    code.line(print("checksum"));
    code
}
