//! Loops whose iterations are shared out: `distribute`, `do`, `simd`, `loop` and their compounds.
//!
//! An iteration writes to elements of its own, to private variables and to accumulators.

use super::Generator;
use super::accumulator::{Guard, reduction_clauses};
use super::directive::{Directives, has};
use super::layout::list_clause;
use super::nest::{Loop, chain, enclose};
use super::scope::{Piece, Scope};
use super::types::INTEGER;
use super::variable::{Variable, names};
use crate::code::Code;
use crate::dice::only_if;

/// A loop before its directives are written, so that a caller can add to them.
pub struct OpenLoop {
    pub piece: Piece,
    pub directives: Directives,
}

impl OpenLoop {
    pub fn close(mut self, nowait: bool) -> Piece {
        self.piece.code = self.directives.around_loop(self.piece.code, nowait);
        self.piece
    }
}

impl Generator {
    pub(super) fn shared_loop(&self, scope: &Scope, compound: &str, most: u32) -> Piece {
        self.open_loop(scope, compound, most).close(false)
    }

    /// A loop of up to `most` iterations under the directive `compound`.
    pub(super) fn open_loop(&self, scope: &Scope, compound: &str, most: u32) -> OpenLoop {
        let has = |leaf| has(compound, leaf);
        let two_levels = compound.ends_with("distribute")
            || compound.ends_with("teams loop") && self.dice.chance(30);
        let nest = self.nest(scope, if two_levels { 9 } else { most });
        let copies = (has("do") || has("distribute")) && !has("simd") && self.dice.chance(30);
        let mut directives = self.directives(scope, compound, copies);
        let mut piece = Piece::default();
        let mut inner = Scope { on_host: false, owner: Vec::new(), ..scope.clone() };
        inner.in_simd = has("simd");
        inner.unordered |= has("simd") || has("loop");

        // flang crashes on a statement between `teams` and `distribute`.
        if directives.is_outer("parallel") && self.dice.chance(50) {
            let value = self.expression(&inner);
            let prelude = self.define_key(&mut inner, &value);
            directives.set_prelude(prelude.code, &prelude.written);
        }
        self.share_accumulators(scope, compound, &mut inner, &mut directives, &mut piece);
        let mut body = self.enter(&mut inner, &nest);
        if copies {
            let copy = self.first_private(&mut inner, &mut piece, &mut body);
            directives.add_innermost([format!("firstprivate({copy})")]);
        }
        if two_levels {
            inner.owner = nest.iter().map(|it| it.slot.clone()).collect();
            body.run(self.sequential_part(&mut inner));
        } else {
            body.run(self.statements(&mut inner, 2));
        }
        body.code.append(self.updates(&inner));
        if piece.results.is_empty() || self.dice.chance(60) {
            body.code.line(self.output(scope, &inner, &nest, &mut piece));
        }

        let one_team = has("do") && !has("distribute");
        let ordered = one_team && !inner.unordered && self.dice.chance(12);
        if ordered {
            let digest = self.scalar(scope, "sequence", INTEGER);
            piece.add_result(&digest, "1");
            let update = Code::from(chain(&digest.name, &self.key(&inner)));
            body.code.append(update.within_omp("ordered", &[]));
            directives.add("do", ["ordered".into()]);
        }
        let runs = nest.iter().all(|it| it.count > 0);
        // flang refuses a variable in both `map` and `lastprivate` on `target simd`.
        if runs && (one_team || directives.innermost() == "simd") && self.dice.chance(30) {
            let last = self.last_private(&inner, &nest, &mut piece, &mut body.code);
            directives.add_innermost(list_clause("lastprivate", &names(&last)));
        }
        directives.add("do", self.dice.schedule(ordered));
        directives.add("simd", self.dice.chance(20).then(|| "simdlen(4)".into()));
        directives.add_innermost((nest.len() > 1).then(|| format!("collapse({})", nest.len())));
        directives.add_innermost(list_clause("private", &body.written));

        // `simd` leaves its counters' last values behind.
        let counters = nest.iter().map(|it| it.counter.name.clone());
        let left = Vec::from_iter(counters.filter(|it| has("simd") && !piece.written.contains(it)));
        piece.written.extend(left);
        piece.code = enclose(&nest, body.code);
        OpenLoop { piece, directives }
    }

    /// The start of an iteration: a key that depends on each counter.
    pub(super) fn enter(&self, inner: &mut Scope, nest: &[Loop]) -> Piece {
        let other = self.dice.pick(&inner.readable);
        let counters = nest.iter().map(|it| &it.counter);
        let terms = counters.clone().chain([&other]).map(|it| self.term(inner, it));
        let value = self.mix(terms.chain(inner.readable.last().map(|it| self.term(inner, it))));
        inner.readable.extend(counters.cloned());
        self.define_key(inner, &value)
    }

    /// An update of the iteration's own element of a new result. It shows if it is run twice.
    pub(super) fn output(
        &self,
        scope: &Scope,
        inner: &Scope,
        nest: &[Loop],
        piece: &mut Piece,
    ) -> String {
        let global = !scope.owner.is_empty() && self.dice.chance(50);
        let owner = if global { &scope.owner[..] } else { &[] };
        let slots = Vec::from_iter(nest.iter().rev().map(|it| &it.slot).chain(owner));
        let shape = slots.iter().map(|slot| slot.0).collect();
        let out = self.array(scope, "out", self.any_type(scope), shape);
        let initial = out.ty.make(&self.constant());
        match global {
            true => scope.unit.outputs.borrow_mut().add_result(&out, &initial),
            false => piece.add_result(&out, &initial),
        }
        let element = out.at(|n, _| slots[n].1.clone());
        let newest = inner.readable.last().map(|it| self.term(inner, it));
        let value = self.mix(newest.into_iter().chain([out.ty.hash(&element)]));
        format!("{element} = {}", out.ty.make(&value))
    }

    /// Gives `inner` the accumulators that it may update, new ones among them.
    fn share_accumulators(
        &self,
        scope: &Scope,
        compound: &str,
        inner: &mut Scope,
        directives: &mut Directives,
        piece: &mut Piece,
    ) {
        // A lone `do` leaves each thread with its copies. A fork must reduce them again.
        let inherited = std::mem::take(&mut inner.reductions);
        let mut reduced = inherited.clone();
        reduced.retain(|it| {
            has(compound, "parallel") && (it.variable.shape.is_empty() || !inner.in_simd)
        });
        // flang cannot compile a `teams loop` that reduces an array.
        let arrays = !inner.in_simd && !compound.ends_with("teams loop");
        for _ in 0..self.dice.weighted(&[(4, 0), (5, 1), (1, 2)]) {
            reduced.extend(self.accumulators(scope, Guard::Reduction, arrays, piece));
        }
        let clauses = reduction_clauses("reduction", &reduced);
        if directives.is_outer("teams") {
            directives.add("teams", clauses.clone());
        }
        match directives.innermost() {
            "distribute" => {}
            "do" if directives.is_outer("parallel") && self.dice.chance(50) => {
                directives.add("parallel", clauses);
            }
            _ => directives.add_innermost(clauses),
        }
        inner.reductions = reduced;
        if compound == "do" {
            inner.reductions.extend(inherited);
        }

        if inner.unordered {
            inner.guarded.clear();
        } else if self.dice.chance(25) {
            // flang's optimiser moves the update of a dummy argument out of `critical`.
            let critical = only_if(compound != "do" || scope.unit.is_kernel, 1);
            let guards =
                [(2, Guard::Atomic), (critical, Guard::Critical), (critical, Guard::NamedCritical)];
            inner.guarded.extend(self.accumulators(
                scope,
                self.dice.weighted(&guards),
                true,
                piece,
            ));
        }
    }

    /// Each iteration changes the copy and puts it back, so a build without OpenMP agrees.
    fn first_private(&self, inner: &mut Scope, piece: &mut Piece, body: &mut Piece) -> String {
        let copy = self.variable(inner, "first", self.any_type(inner), 50);
        piece.initialise(&copy, &copy.ty.make(&self.constant()));
        let (saved, element) = (self.scalar(inner, "saved", copy.ty), self.element(inner, &copy));
        body.code.line(format!("{} = {element}", saved.name));
        body.code.line(format!("{element} = {}", copy.ty.make(&self.key(inner))));
        let value = self.mix([copy.ty.hash(&element), copy.ty.hash(&saved.name)]);
        body.run(self.define_key(inner, &value));
        body.code.line(format!("{element} = {}", saved.name));
        body.written.push(saved.name);
        copy.name
    }

    fn last_private(
        &self,
        inner: &Scope,
        nest: &[Loop],
        piece: &mut Piece,
        body: &mut Code,
    ) -> Vec<Variable> {
        let last = self.variable(inner, "last", self.any_type(inner), 40);
        piece.add_result(&last, &last.ty.make("0"));
        body.line(format!("{} = {}", last.name, last.ty.make(&self.key(inner))));
        let mut all = vec![last];
        if let [only] = nest
            && self.dice.chance(30)
        {
            piece.add_result(&only.counter, "0");
            all.push(only.counter.clone());
        }
        all
    }
}
