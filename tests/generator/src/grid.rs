//! Kernels as numerical codes write them: plain loops over large arrays, with no count of teams or
//! threads. These are the shapes that the plugin's optimisations look for.

use crate::code::Code;
use crate::construct::Construct;
use crate::generator::Generator;
use crate::scope::Variable;
use crate::types::{Scalar, Type};

/// The sides of an array, with a margin of [`REACH`] at each end. Its size is at least 4 KiB.
const SHAPES: [&[u32]; 6] = [&[1100], &[4500], &[9, 140], &[40, 37], &[7, 6, 70], &[11, 12, 13]];
/// How far from its own element an iteration reads.
const REACH: u32 = 2;

/// An input and an output of one shape.
struct Grid {
    sides: &'static [u32],
    ty: Scalar,
    input: String,
    output: String,
    counters: Vec<String>,
}

impl Grid {
    fn subscripts(names: impl IntoIterator<Item: std::fmt::Display>) -> String {
        names.into_iter().map(|it| format!("[{it}]")).collect()
    }

    /// The loop over every element of `array`, which is called `element` in `statement`.
    fn for_each(&self, array: &str, statement: &str) -> String {
        let (count, ty) = (self.sides.iter().product::<u32>(), Type::Scalar(self.ty));
        let statement = statement.replace("element", &format!("(({ty} *){array})[j]"));
        format!("for (unsigned j = 0; j < {count}; j++) {statement}")
    }
}

impl Generator {
    /// The directive and the construct. Its teardown works out its last result.
    pub fn grid_kernel(&self) -> (&'static str, Construct) {
        let sides = self.dice.pick(&SHAPES);
        let grid = Grid {
            sides,
            ty: self.dice.pick(&[Scalar::Int, Scalar::Long, Scalar::Float, Scalar::Double]),
            input: self.name("from"),
            output: self.name("to"),
            counters: sides.iter().map(|_| self.name("i")).collect(),
        };
        let (ty, mut construct) = (Type::Scalar(grid.ty), Construct::default());
        let shape = Grid::subscripts(sides);
        construct.setup.line(format!("static {ty} {}{shape}, {}{shape};", grid.input, grid.output));
        construct.setup.line(grid.for_each(&grid.input, "element = j * j % 23;"));
        let digest = Variable::single(self.name("digest"), Type::UNSIGNED);
        construct.add_result(&digest, "0");
        let fold = format!("{0} = {0} * 31 + (unsigned)element;", digest.name);
        construct.teardown.line(grid.for_each(&grid.output, &fold));

        let by_rows = sides.len() > 1 && self.dice.chance(40);
        let directive = if by_rows {
            self.rows(&grid, &mut construct)
        } else {
            self.stencil(&grid, &mut construct)
        };
        (directive, construct)
    }

    fn stencil(&self, grid: &Grid, construct: &mut Construct) -> &'static str {
        let own = format!("{}{}", grid.output, Grid::subscripts(&grid.counters));
        let mut body = Code::from(format!("{own} += {};", self.neighbours(grid)));
        if self.dice.chance(50) {
            let total = Variable::single(self.name("total"), Type::Scalar(Scalar::Long));
            construct.add_result(&total, "3");
            construct.clauses.push(format!("reduction(+ : {})", total.name));
            body.line(format!("{} += {own};", total.name));
        }
        construct.clauses.push(format!("collapse({})", grid.sides.len()));
        construct.body =
            (0..grid.sides.len()).rfold(body, |body, axis| self.axis(grid, axis, false, body));
        self.dice.pick(&["target teams distribute parallel for", "target teams loop"])
    }

    /// A team for each row, and a region that sums along it.
    fn rows(&self, grid: &Grid, construct: &mut Construct) -> &'static str {
        let (last, sum) = (grid.sides.len() - 1, self.name("sum"));
        let mut body = Code::from(format!("{} {sum} = 1;", Type::Scalar(grid.ty)));
        body.directive(format!("parallel for reduction(+ : {sum})"));
        let term = Code::from(format!("{sum} += {};", self.neighbours(grid)));
        body.append(self.axis(grid, last, self.dice.chance(80), term));
        body.line(format!(
            "{}{}[0] = {sum};",
            grid.output,
            Grid::subscripts(&grid.counters[..last])
        ));
        construct.clauses.push(format!("collapse({last})"));
        construct.body = (0..last).rfold(body, |body, axis| self.axis(grid, axis, false, body));
        "target teams distribute"
    }

    /// The loop over one dimension, or a part of it.
    fn axis(&self, grid: &Grid, axis: usize, is_constant: bool, body: Code) -> Code {
        let (i, side) = (&grid.counters[axis], grid.sides[axis]);
        let end = self.dice.roll(side / 2..=side - REACH);
        let end = if is_constant { end.to_string() } else { self.dice.size(end) };
        let ty = self.dice.pick(&["int", "int", "long", "unsigned", "unsigned long", "short"]);
        let header = match self.dice.chance(80) {
            true => format!("{i} = {REACH}; {i} < {end}; {i}++"),
            false => format!("{i} = {end} - 1; {i} >= {REACH}; {i}--"),
        };
        let mut code = Code::default();
        code.block(format!("for ({ty} {header})"), body);
        code
    }

    /// A sum of the input's elements near the iteration's own.
    fn neighbours(&self, grid: &Grid) -> String {
        let near = |i: &String| match self.dice.roll(0..=REACH) {
            0 => i.clone(),
            distance => format!("{i} {} {distance}", self.dice.pick(&['+', '-'])),
        };
        let element =
            |_| format!("{}{}", grid.input, Grid::subscripts(grid.counters.iter().map(near)));
        Vec::from_iter((0..self.dice.roll(1..=5)).map(element)).join(" + ")
    }
}
