//! A `parallel` region of several phases. A phase may read what those before a barrier wrote.

use super::Generator;
use super::accumulator::{Guard, reduction_clauses};
use super::directive::Directives;
use super::layout::list_clause;
use super::nest::chain;
use super::scope::{Piece, Scope};
use super::types::INTEGER;

#[derive(Clone, Copy)]
enum Phase {
    Loop(&'static str),
    Orphan,
    Single,
    Masked,
    Sections,
}

const PHASES: [(u32, Phase); 7] = [
    (16, Phase::Loop("do")),
    (2, Phase::Loop("do simd")),
    (2, Phase::Loop("loop")),
    (4, Phase::Orphan),
    (5, Phase::Single),
    (4, Phase::Masked),
    (1, Phase::Sections),
];

impl Generator {
    /// The region's block, and the directives that go round it.
    pub(super) fn region(&self, scope: &Scope, compound: &str) -> (Piece, Directives) {
        let mut directives = self.directives(scope, compound, false);
        let mut piece = Piece::default();
        let mut inner = Scope { on_host: false, ..scope.clone() };
        if self.dice.chance(30) {
            inner.reductions.extend(self.accumulators(scope, Guard::Reduction, true, &mut piece));
        }
        directives.add("parallel", reduction_clauses("reduction", &inner.reductions));
        if self.dice.chance(40) {
            let value = self.expression(&inner);
            let own = self.define_key(&mut inner, &value);
            directives.add("parallel", list_clause("private", &own.written));
            piece.code.append(own.code);
        }

        let mut pending = Vec::new();
        for _ in 0..self.dice.roll(2..=3) {
            let (phase, mut waits) = self.phase(&inner);
            pending.extend(phase.results.clone());
            piece.merge(phase);
            if !waits && self.dice.chance(60) {
                piece.code.omp("barrier");
                waits = true;
            }
            if waits {
                inner.readable.append(&mut pending);
            }
        }
        (piece, directives)
    }

    /// Also says whether it ends with a barrier.
    fn phase(&self, scope: &Scope) -> (Piece, bool) {
        let nowait = self.dice.chance(25);
        match self.dice.weighted(&PHASES) {
            Phase::Loop("loop") => (self.shared_loop(scope, "loop", 70), false),
            Phase::Loop(name) => (self.open_loop(scope, name, 100).close(nowait), !nowait),
            Phase::Orphan => (self.orphaned_loop(scope, "do"), true),
            Phase::Single => {
                let (mut piece, private) = self.once(scope);
                let head = format!("!$omp single {}", list_clause("private", &private).unwrap());
                let tail = if nowait { "!$omp end single nowait" } else { "!$omp end single" };
                piece.code = piece.code.within(head, tail);
                (piece, !nowait)
            }
            Phase::Masked => {
                // `masked` takes no `private`, but no other thread uses these variables.
                let (mut piece, private) = self.once(scope);
                piece.written.extend(private);
                piece.code = piece.code.within_omp("masked", &[]);
                (piece, false)
            }
            Phase::Sections => {
                let (mut piece, mut private) = (Piece::default(), Vec::new());
                for _ in 0..self.dice.roll(2..=3) {
                    let (section, own) = self.once(scope);
                    piece.code.omp("section");
                    piece.merge(section);
                    private.extend(own);
                }
                let clauses = Vec::from_iter(list_clause("private", &private));
                piece.code = piece.code.within_omp("sections", &clauses);
                (piece, true)
            }
        }
    }

    /// A block for one of the threads, and its temporaries, of which there is at least one.
    fn once(&self, scope: &Scope) -> (Piece, Vec<String>) {
        let mut inner = Scope { in_single: true, ..scope.clone() };
        let mut body = self.define_key(&mut inner, &self.expression(scope));
        body.run(self.statements(&mut inner, 1));
        let digest = self.scalar(scope, "once", INTEGER);
        body.code.line(chain(&digest.name, &self.key(&inner)));
        body.code.append(self.updates(&inner));
        let mut piece = Piece { code: body.code, ..Piece::default() };
        piece.add_result(&digest, "1");
        (piece, body.written)
    }
}
