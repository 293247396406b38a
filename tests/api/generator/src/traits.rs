//! Checks of traits, and of the impls of types and traits.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use rustdoc_types::{GenericBound, Id, Impl, Item, ItemEnum, Trait};

use crate::names::{UNSTABLE, is_hidden, name};
use crate::program::Program;
use crate::syntax::{Scope, Syntax, arguments, join, wrap};

/// The traits that each type has, so that they can share a line.
type Implemented = BTreeMap<(String, Scope), Vec<String>>;

impl Program {
    /// Checks the impls of the type or trait at `path`, whose generics are `own`, but not those
    /// that blanket impls give it.
    pub fn impls(&mut self, syntax: Syntax, own: &Scope, path: &str, ids: &[Id]) {
        let mut implemented = Implemented::new();
        for id in ids {
            let ItemEnum::Impl(it) = &syntax.krate.index[id].inner else { unreachable!() };
            let trait_ = it.trait_.as_ref().map_or("", |it| &it.path);
            if it.blanket_impl.is_none()
                && !it.is_negative
                && !UNSTABLE.contains(&trait_)
                && self.seen.insert(*id)
            {
                let what = format!("an impl{} that names {path}", wrap(" of ", trait_, ""));
                self.attempt(&what, |program| program.block(syntax, own, it, &mut implemented));
            }
        }
        for ((ty, scope), mut traits) in implemented {
            traits.sort();
            self.is(&scope, &ty, &format!("impl {}", traits.join(" + ")));
        }
    }

    fn block(
        &mut self,
        syntax: Syntax,
        own: &Scope,
        it: &Impl,
        implemented: &mut Implemented,
    ) -> Result<()> {
        let this = Syntax { elided: "'i", ..syntax }.ty(&it.for_)?;
        let syntax = Syntax { this: &this, ..syntax };
        let mut scope = syntax.scope(&Scope::default(), &it.generics)?;
        if it.is_synthetic {
            // Rustdoc omits the type's own bounds from the impl of an auto trait.
            scope.parameters.clone_from(&own.parameters);
            scope.predicates.extend_from_slice(&own.predicates);
        }
        if this != syntax.ty(&it.for_)? {
            scope.parameters.push("'i".into());
        }
        let items = it.items.iter().map(|id| &syntax.krate.index[id]);
        let Some(trait_) = &it.trait_ else {
            for item in items {
                let path = format!("<{this}>::{}", name(item));
                self.attempt(&path, |program| program.value(syntax, &scope, &path, item));
            }
            return Ok(());
        };
        let trait_ = syntax.path(trait_)?;
        implemented.entry((this.clone(), scope.clone())).or_default().push(trait_.clone());
        for item in items {
            if let ItemEnum::AssocType { generics, type_: Some(ty), .. } = &item.inner {
                let path =
                    format!("<{this} as {trait_}>::{}{}", name(item), arguments(generics, true));
                self.is(&syntax.scope(&scope, generics)?, &path, &syntax.ty(ty)?);
            }
        }
        Ok(())
    }

    /// Uses the trait at `path` as a bound, as an object and in an impl.
    pub fn declaration(&mut self, syntax: Syntax, path: &str, it: &Trait) -> Result<()> {
        let trait_ = format!("{path}{}", arguments(&it.generics, true));
        let user = Syntax { this: "This", ..syntax };
        let own = user.scope(&Scope::default(), &it.generics)?;
        let mut scope = own.clone();
        scope.parameters.push(format!("This: {trait_}"));

        self.is(&scope, "This", &format!("impl {trait_}"));
        for bound in it.bounds.iter().filter(|it| matches!(it, GenericBound::TraitBound { .. })) {
            self.attempt(&format!("a supertrait of {path}"), |program| {
                program.is(&scope, "This", &format!("impl {}", user.bounds([bound])?));
                Ok(())
            });
        }
        let items: Vec<_> = it.items.iter().map(|id| &syntax.krate.index[id]).collect();
        for item in &items {
            let member = format!("<This as {trait_}>::{}", name(item));
            self.attempt(&format!("{path}::{}", name(item)), |program| {
                let ItemEnum::AssocType { generics, bounds, .. } = &item.inner else {
                    return program.value(user, &scope, &member, item);
                };
                let bounds = format!("impl Sized{}", wrap(" + ", &user.bounds(bounds)?, ""));
                program.is(
                    &user.scope(&scope, generics)?,
                    &(member + &arguments(generics, true)),
                    &bounds,
                );
                Ok(())
            });
        }
        if it.is_dyn_compatible {
            self.function("", &own, &format!("(_: &dyn {trait_})"), "");
        }
        self.attempt(&format!("implementing {path}"), |program| {
            ensure!(!items.iter().any(|it| is_hidden(it)), "it has hidden items");
            // The predicate stands in for impls of the supertraits.
            let mut scope = syntax.scope(&Scope::default(), &it.generics)?;
            scope.parameters.push("Any".into());
            scope.predicates.push(format!("Self: Sized{}", wrap(" + ", &syntax.bounds(&it.bounds)?, "")));
            let (generics, clause) = scope.split();
            let safety = if it.is_unsafe { "unsafe " } else { "" };
            let body = join(&items, "", |item| stub(syntax, item))?;
            program.line(format!(
                "const _: () = {{ struct Own<T>(T); {safety}impl{generics} {trait_} for Own<Any>{clause} {{{body}\n}} }};"
            ));
            Ok(())
        });
        self.impls(syntax, &own, path, &it.implementations);
        Ok(())
    }
}

/// A definition of the trait's `item` on a line of its own, or nothing if it has a default.
fn stub(syntax: Syntax, item: &Item) -> Result<String> {
    let name = name(item);
    Ok(match &item.inner {
        ItemEnum::Function(it) if !it.has_body => {
            let (generics, clause) = syntax.scope(&Scope::default(), &it.generics)?.split();
            let inputs = join(&it.sig.inputs, ", ", |(name, ty)| {
                Ok(format!("{}: {}", if name == "self" { "self" } else { "_" }, syntax.ty(ty)?))
            })?;
            let safety = if it.header.is_unsafe { "unsafe " } else { "" };
            let output = syntax.output(&it.sig.output)?;
            format!("\n    {safety}fn {name}{generics}({inputs}){output}{clause} {{ panic!() }}")
        }
        ItemEnum::AssocConst { type_, value: None } => {
            format!("\n    const {name}: {} = panic!();", syntax.ty(type_)?)
        }
        ItemEnum::AssocType { .. } => bail!("{name} needs a type"),
        _ => String::new(),
    })
}
