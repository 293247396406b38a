//! Nests of one to three loops in OpenMP's canonical form.
//!
//! No counter comes near its type's limits, even after the last iteration. Each iteration has an
//! index of its own, which is less than [`Nest::most`].

use crate::code::Code;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::{Scalar, Type};

/// Counts on both sides of the sizes of waves and teams.
const COUNTS: [u32; 16] = [2, 3, 4, 5, 7, 13, 31, 32, 33, 64, 65, 70, 100, 129, 257, 300];

struct Loop {
    counter: Variable,
    /// What stands between the brackets of `for`, but for the counter's type.
    header: String,
    /// An expression that takes each value below the count once.
    ordinal: String,
    least: u32,
    most: u32,
}

pub struct Nest {
    loops: Vec<Loop>,
    defines_counters: bool,
}

impl Nest {
    /// A bound on the iterations, and at least 1.
    pub fn most(&self) -> u32 {
        self.loops.iter().map(|it| it.most.max(1)).product()
    }

    pub fn may_be_empty(&self) -> bool {
        self.loops.iter().any(|it| it.least == 0)
    }

    pub fn collapse(&self) -> Option<String> {
        (self.loops.len() > 1).then(|| format!("collapse({})", self.loops.len()))
    }

    /// Leaves it to the caller to define the counters.
    pub fn take_counters(&mut self) -> Vec<Variable> {
        self.defines_counters = false;
        self.loops.iter().map(|it| it.counter.clone()).collect()
    }

    /// The iteration's index, as an `unsigned` operand.
    pub fn index(&self) -> String {
        let (outer, inner) = self.loops.split_first().expect("a nest has a loop");
        let scale = |index, it: &Loop| format!("({index} * {} + {})", it.most.max(1), it.ordinal);
        inner.iter().fold(outer.ordinal.clone(), scale)
    }

    pub fn around(&self, body: Code) -> Code {
        self.loops.iter().rfold(body, |body, it| {
            let ty = if self.defines_counters { format!("{} ", it.counter.ty) } else { "".into() };
            let mut code = Code::default();
            code.block(format!("for ({ty}{})", it.header), body);
            code
        })
    }
}

impl Generator {
    /// A nest of at most `limit` iterations.
    pub fn nest(&self, scope: &Scope, limit: u32) -> Nest {
        let (mut loops, mut left) = (Vec::new(), limit);
        for inner in (0..self.dice.weighted(&[(7, 1), (2, 2), (1, 3)])).rev() {
            let next = self.one_loop(scope, if inner > 0 { left.min(7) } else { left }, 0);
            left /= next.most.max(1);
            loops.push(next);
        }
        Nest { loops, defines_counters: true }
    }

    /// One loop that is not empty, of at most `limit` iterations.
    pub fn single_loop(&self, scope: &Scope, limit: u32) -> Nest {
        Nest { loops: vec![self.one_loop(scope, limit, 1)], defines_counters: true }
    }

    /// Defines the iteration's index and lets `scope` read it. Returns the code and its name.
    pub fn start_iteration(&self, nest: &Nest, scope: &mut Scope) -> (Code, String) {
        let index = Variable::single(self.name("x"), Type::UNSIGNED);
        scope.readable.extend(nest.loops.iter().map(|it| it.counter.clone()));
        scope.readable.push(index.clone());
        (index.define(&nest.index()), index.name)
    }

    fn one_loop(&self, scope: &Scope, limit: u32, floor: u32) -> Loop {
        use Scalar::*;
        let fitting = COUNTS.partition_point(|&count| count <= limit);
        let most = match self.dice.roll(0..=24) {
            0 => 0,
            roll if roll <= 1 || fitting == 0 => 1,
            _ => self.dice.pick(&COUNTS[fitting / 3..fitting]),
        };
        let (most, least) = (most.max(floor), floor.max(1));
        let (count, least) = if scope.level == Level::Team && most > least && self.dice.chance(25) {
            (format!("(int)({} % {} + {least})", self.leaf(scope), most - least + 1), least)
        } else {
            (self.dice.size(most), most)
        };
        let ty = self.dice.pick(&[Int, Int, Int, Unsigned, Long, UnsignedLong, Short]);
        let i = self.name("i");
        let (header, ordinal) = match self.dice.chance(45) {
            true => (format!("{i} = 0; {i} < ({ty}){count}; {i}++"), format!("(unsigned){i}")),
            false => self.strided(ty, &i, &count),
        };
        Loop { counter: Variable::single(i, Type::Scalar(ty)), header, ordinal, least, most }
    }

    /// The header and ordinal of a loop with any start, step, direction and comparison.
    fn strided(&self, ty: Scalar, i: &str, count: &str) -> (String, String) {
        let base: i64 = self.dice.pick(match ty {
            Scalar::Unsigned => &[1, 6, 3_000_000_000],
            Scalar::UnsignedLong => &[1, 6, 5_000_000_000],
            Scalar::Long => &[-5_000_000_000, -9, 5_000_000_000],
            _ => &[-40, 0, 3],
        });
        let stride = self.dice.pick(&[1, 1, 2, 3, 7]);
        let step = if self.dice.chance(20) { self.dice.size(stride) } else { stride.to_string() };
        // The counter's values are `low`, `low + stride` and so on, all below `end`.
        let low = base + i64::from(self.dice.roll(0..=stride - 1));
        let end = |base: i64| format!("({ty})({base} + {count} * {stride})");
        let (upward, inclusive) = (self.dice.chance(55), self.dice.chance(40));
        let header = if upward {
            let test = match inclusive {
                true => format!("<= {}", end(base - 1)),
                false => format!("< {}", end(base)),
            };
            format!("{i} = {low}; {i} {test}; {i} += {step}")
        } else {
            // These values are one stride higher, so that an unsigned counter ends above 0.
            let test = if inclusive { format!(">= {}", low + 1) } else { format!("> {low}") };
            format!("{i} = {}; {i} {test}; {i} -= {step}", end(base))
        };
        let first = if upward { low } else { base + i64::from(stride) };
        (header, format!("(unsigned)(({i} - {first}) / {stride})"))
    }
}
