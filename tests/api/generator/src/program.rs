//! The file for one crate: a line for each check, and then what could not be checked.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use anyhow::{Result, bail, ensure};
use rustdoc_types::{Crate, Id, Item, ItemEnum};

use crate::names::{self, Names, UNSTABLE};
use crate::syntax::{Scope, Syntax, arguments};

#[derive(Default)]
pub struct Program {
    paths: usize,
    lines: Vec<String>,
    left_out: BTreeSet<String>,
    /// The impls that are done. One can belong to both a type and a trait.
    pub seen: HashSet<Id>,
}

impl Program {
    pub fn of(krate: &Crate, names: &Names) -> Self {
        let syntax = Syntax { krate, names, this: "Self", elided: "'_" };
        let mut program = Self::default();
        for (path, item) in names::exports(krate) {
            program.paths += 1;
            program.attempt(&path, |program| match item {
                Some(item) => program.item(syntax, &path, item),
                None => program.import(&path),
            });
        }
        program
    }

    pub fn summary(&self) -> String {
        let (checks, left_out) = (self.lines.len(), self.left_out.len());
        format!("{} paths, {checks} checks, {left_out} left out", self.paths)
    }

    /// Runs `write`, and lists `what` as left out if that fails.
    pub fn attempt(&mut self, what: &str, write: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(reason) = write(self) {
            self.left_out.insert(format!("{what}: {reason}"));
        }
    }

    pub fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    /// Adds a function with a name of its own. `signature` starts at the parenthesis.
    pub fn function(&mut self, qualifiers: &str, scope: &Scope, signature: &str, body: &str) {
        let (number, (generics, clause)) = (self.lines.len(), scope.split());
        self.line(format!("{qualifiers}fn f{number}{generics}{signature}{clause} {{ {body} }}"));
    }

    /// Checks that a `from` is a `to`, which may be an `impl Trait`.
    pub fn is(&mut self, scope: &Scope, from: &str, to: &str) {
        self.function("", scope, &format!("(v: {from}) -> {to}"), "v");
    }

    fn import(&mut self, path: &str) -> Result<()> {
        self.line(format!("use {path} as _;"));
        Ok(())
    }

    fn item(&mut self, syntax: Syntax, path: &str, item: &Item) -> Result<()> {
        ensure!(!names::is_hidden(item), "it is hidden");
        let top = Scope::default();
        let (generics, impls) = match &item.inner {
            ItemEnum::Module(_)
            | ItemEnum::Macro(_)
            | ItemEnum::ProcMacro(_)
            | ItemEnum::Variant(_) => {
                return self.import(path);
            }
            ItemEnum::Function(_) | ItemEnum::Constant { .. } | ItemEnum::Static(_) => {
                return self.value(syntax, &top, path, item);
            }
            ItemEnum::Trait(it) => return self.declaration(syntax, path, it),
            ItemEnum::Struct(it) => (&it.generics, &it.impls[..]),
            ItemEnum::Enum(it) => (&it.generics, &it.impls[..]),
            ItemEnum::TypeAlias(it) => (&it.generics, &[][..]),
            other => bail!("it is a {:?}", other.item_kind()),
        };
        let this = format!("{path}{}", arguments(generics, true));
        let inner = Syntax { this: &this, ..syntax };
        let scope = inner.scope(&top, generics)?;
        let shortest = syntax.name(item.id)?;
        self.attempt(path, |program| {
            match &item.inner {
                ItemEnum::TypeAlias(alias) => program.is(&scope, &this, &inner.ty(&alias.type_)?),
                _ if shortest != path => {
                    program.is(&scope, &this, &(shortest + &arguments(generics, true)))
                }
                ItemEnum::Struct(it) => program.structure(inner, &scope, path, item, it)?,
                ItemEnum::Enum(it) => program.enumeration(inner, &scope, path, item, it)?,
                _ => unreachable!(),
            }
            Ok(())
        });
        self.impls(syntax, &scope, path, impls);
        Ok(())
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        writeln!(f, "\n// Left out:\n// - impls of the unstable traits {}", UNSTABLE.join(", "))?;
        self.left_out.iter().try_for_each(|line| writeln!(f, "// - {line}"))
    }
}
