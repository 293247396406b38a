//! `do concurrent`, which flang turns into a kernel.

use super::Generator;
use super::accumulator::{Guard, reduction_clauses};
use super::layout::list_clause;
use super::scope::{Piece, Scope};

impl Generator {
    pub(super) fn concurrent_loop(&self, scope: &Scope) -> Piece {
        let nest = self.nest(scope, 400);
        let mut piece = Piece::default();
        let mut inner = Scope { on_host: false, unordered: true, pure: true, ..scope.clone() };
        for _ in 0..self.dice.roll(0..=2) {
            inner.reductions.extend(self.accumulators(scope, Guard::Reduction, true, &mut piece));
        }
        let mut body = self.enter(&mut inner, &nest);
        body.run(self.statements(&mut inner, 2));
        body.code.append(self.updates(&inner));
        body.code.line(self.output(scope, &inner, &nest, &mut piece));

        let ranges = nest.iter().map(|it| format!("{} = {}", it.counter.name, it.range.join(":")));
        let mut head = vec![format!("do concurrent ({})", Vec::from_iter(ranges).join(", "))];
        head.extend(list_clause("local", &body.written));
        head.extend(reduction_clauses("reduce", &inner.reductions));
        piece.code = body.code.within(head.join(" "), "end do");
        piece
    }
}
