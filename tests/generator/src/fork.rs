//! Parallel regions that device code starts: from a sequential part, or nested in another region.
//!
//! The region may read the variables of the thread that starts it. Its results are that thread's
//! local variables, and can be read afterwards.

use crate::code::Code;
use crate::construct::Construct;
use crate::dice::only_if;
use crate::function::Kind;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::{Scalar, Type};
use crate::worksharing::{Sharing, iteration_limit};

impl Generator {
    pub fn fork(&self, scope: &mut Scope, digest: &str) -> Code {
        let forking = self.dice.pick_where(&self.functions, |it| it.kind == Kind::Forking);
        if let Some(function) = forking.filter(|_| self.dice.chance(35)) {
            return format!("{digest} += {}(one, {});", function.name, self.leaf(scope)).into();
        }
        let scans = self.features.scans && scope.level == Level::Team;
        let (directive, construct) =
            match self.dice.weighted(&[(6, 0), (1, 1), (3, 2), (only_if(scans, 10), 3)]) {
                0 => ("parallel for", self.shared_loop(scope, scope, Sharing::ParallelFor)),
                1 => {
                    ("parallel for simd", self.shared_loop(scope, scope, Sharing::ParallelForSimd))
                }
                2 => ("parallel", self.region(scope)),
                _ => ("parallel for", self.scan(scope)),
            };
        join(construct, directive, scope, digest)
    }

    fn scan(&self, scope: &Scope) -> Construct {
        let nest = self.single_loop(scope, iteration_limit(scope));
        let ty = Type::Scalar(self.dice.pick(&[Scalar::Int, Scalar::UnsignedLong, Scalar::Double]));
        let sum = Variable::single(self.name("sum"), ty);
        let sums = Variable { name: self.name("sums"), ty, length: Some(nest.most()) };
        let mut scan = Construct { clauses: self.parallel_clauses(scope), ..Default::default() };
        scan.clauses.push(format!("reduction(inscan, + : {})", sum.name));
        scan.add_result(&sum, "0");
        scan.add_result(&sums, "0");

        let term = format!("({ty})(({} * 7 + {}) & 255)", nest.index(), self.leaf(scope));
        let input = format!("{};", ty.add(&sum.name, &term));
        let output = format!("{}[{}] = {};", sums.name, nest.index(), sum.name);
        let (before, kind, after) = match self.dice.chance(50) {
            true => (input, "inclusive", output),
            false => (output, "exclusive", input),
        };
        let mut body = Code::from(before);
        body.directive(format!("scan {kind}({})", sum.name));
        body.line(after);
        Construct { body: nest.around(body), ..scan }
    }
}

/// Writes a construct that has ended when its thread goes on, and takes in its results.
pub fn join(construct: Construct, directive: &str, scope: &mut Scope, digest: &str) -> Code {
    let results = construct.results.clone();
    let mut code = construct.write(directive);
    results.iter().for_each(|result| code.line(result.fold_into(digest)));
    scope.readable.extend(results);
    code
}
