//! Variables to which many threads contribute, by an operation for which order does not matter.
//!
//! Nothing reads one until its construct has ended. Where a type does not wrap, terms are below 256
//! and factors are 1 or -1, so that every partial result is exact.

use crate::code::Code;
use crate::construct::Construct;
use crate::dice::only_if;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::Type;

/// The lock of the kernels that have no sequential part in which to make their own.
pub const GLOBAL_LOCK: &str = "global_lock";

#[derive(Clone)]
pub struct Accumulator {
    variable: Variable,
    /// As a `reduction` clause names it.
    operator: &'static str,
    guard: Guard,
}

/// What keeps two updates apart.
#[derive(Clone)]
enum Guard {
    Reduction,
    Atomic,
    /// The directive, with its name if it has one.
    Critical(&'static str),
    Lock(String),
}

impl Accumulator {
    /// The clause that each loop needs if it contributes.
    pub fn clause(&self) -> Option<String> {
        let Self { variable: Variable { name, .. }, operator, guard } = self;
        matches!(guard, Guard::Reduction).then(|| format!("reduction({operator} : {name})"))
    }

    fn update(&self, place: &str, value: &str) -> String {
        match self.operator {
            "merge" => format!("{};", self.variable.ty.add(place, value)),
            "min" => format!("if ({value} < {place}) {{ {place} = {value}; }}"),
            "max" => format!("if ({value} > {place}) {{ {place} = {value}; }}"),
            logical @ ("&&" | "||") => format!("{place} = {place} {logical} {value};"),
            operator => format!("{place} {operator}= {value};"),
        }
    }
}

impl Generator {
    /// Adds an accumulator to a construct that `scope` meets, and whose body is at level `inner`.
    pub fn accumulator(
        &self,
        construct: &mut Construct,
        scope: &Scope,
        inner: Level,
    ) -> Accumulator {
        let threads = inner == Level::Thread;
        let guard = match self.dice.weighted(&[
            (6, Some(&Guard::Reduction)),
            (only_if(inner != Level::Plain, 2), Some(&Guard::Atomic)),
            (only_if(threads, 2), Some(&Guard::Critical("critical"))),
            (only_if(threads, 1), Some(&Guard::Critical("critical(named)"))),
            (only_if(threads && self.features.locks, 6), None),
        ]) {
            Some(guard) => guard.clone(),
            None => Guard::Lock(self.lock(construct, scope)),
        };
        let atomic = matches!(guard, Guard::Atomic);
        let ty = if atomic { self.scalar_type() } else { self.any_type() };
        let operator = match ty {
            Type::Record(..) => "merge",
            Type::Scalar(scalar) => {
                let (bits, logical) = (only_if(scalar.is_integer(), 1), only_if(!atomic, 1));
                self.dice.weighted(&[
                    (6, "+"),
                    (1, "*"),
                    (1, "min"),
                    (1, "max"),
                    (bits, "&"),
                    (bits, "|"),
                    (bits, "^"),
                    (logical, "&&"),
                    (logical, "||"),
                ])
            }
        };
        let length = self.dice.chance(20).then(|| self.dice.roll(1..=4));
        let variable = Variable { name: self.name("total"), ty, length };
        let initial = match operator {
            "merge" => ty.make(&self.constant()),
            "&" => format!("({ty})-2"),
            "&&" => "1".into(),
            "||" => "0".into(),
            _ => self.dice.pick(&["1", "3", "77"]).into(),
        };
        construct.add_result(&variable, &initial);
        Accumulator { variable, operator, guard }
    }

    /// Contributes something that depends on `source`, an `unsigned` variable.
    pub fn contribute(&self, accumulator: &Accumulator, source: &str) -> Code {
        let Accumulator { variable, operator, guard } = accumulator;
        let ty = variable.ty;
        let wraps = matches!(ty, Type::Scalar(scalar) if scalar.wraps());
        // Were these not rare, a few contributions would hide all the others.
        let rare_bit = format!("((unsigned long)({source} % 13 == 1) << {source} % 37)");
        let value = match *operator {
            "+" if !wraps => format!("({ty})({source} & 255)"),
            "*" if wraps => format!("({ty})({source} | 1)"),
            "*" => format!("({ty})({source} & 4 ? -1 : 1)"),
            "&" => format!("({ty})~{rare_bit}"),
            "|" => format!("({ty}){rare_bit}"),
            "&&" => format!("({source} % 101 != 1)"),
            "||" => format!("({source} % 101 == 1)"),
            _ => ty.make(source),
        };
        let update = accumulator.update(&variable.place(source), &value);
        let mut code = Code::default();
        match guard {
            Guard::Reduction => {}
            Guard::Atomic if matches!(*operator, "min" | "max") => code.directive("atomic compare"),
            Guard::Atomic => code.directive("atomic"),
            Guard::Critical(directive) => code.directive(directive),
            Guard::Lock(lock) => code.openmp_only(format!("omp_set_lock(&{lock});")),
        }
        code.line(update);
        if let Guard::Lock(lock) = guard {
            code.openmp_only(format!("omp_unset_lock(&{lock});"));
        }
        code
    }

    fn lock(&self, construct: &mut Construct, scope: &Scope) -> String {
        if scope.level == Level::Host {
            self.uses_global_lock.set(true);
            return GLOBAL_LOCK.into();
        }
        let lock = self.name("lock");
        construct.setup.openmp_only(format!("omp_lock_t {lock}; omp_init_lock(&{lock});"));
        construct.teardown.openmp_only(format!("omp_destroy_lock(&{lock});"));
        lock
    }
}
