//! A team's sequential part: forks, with statements before, between and after them.

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::INTEGER;
use crate::dice::only_if;

#[derive(Clone, Copy)]
enum Fork {
    Loop(&'static str),
    Region,
    Orphan,
}

impl Generator {
    /// Afterwards the newest key of `scope` depends on all that the forks computed.
    pub(super) fn sequential_part(&self, scope: &mut Scope) -> Piece {
        let mut piece = self.statements(scope, 1);
        for _ in 0..self.dice.weighted(&[(3, 1), (2, 2)]) {
            let results = piece.run(self.fork(scope));
            let digest = self.scalar(scope, "digest", INTEGER);
            piece.code.line(format!("{} = {}", digest.name, self.key(scope)));
            for result in &results {
                piece.run(self.fold(scope, result, &digest.name));
            }
            scope.readable.extend(results);
            piece.run(self.define_key(scope, &INTEGER.hash(&digest.name)));
            piece.written.push(digest.name);
        }
        piece
    }

    fn fork(&self, scope: &Scope) -> Piece {
        let fork = self.dice.weighted(&[
            (10, Fork::Loop("parallel do")),
            (1, Fork::Loop("parallel do simd")),
            (if scope.unordered { 10 } else { 1 }, Fork::Loop("parallel loop")),
            (only_if(!scope.unordered, 3), Fork::Region),
            (only_if(!scope.unordered, 3), Fork::Orphan),
        ]);
        match fork {
            Fork::Loop(compound) => self.shared_loop(scope, compound, 100),
            Fork::Orphan => self.orphaned_loop(scope, "parallel do"),
            Fork::Region => {
                let (mut piece, directives) = self.region(scope, "parallel");
                piece.code = directives.around(piece.code);
                piece
            }
        }
    }
}
