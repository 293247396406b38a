//! Checks of structs and enums. Fields are read as raw pointers, since a reference would let a
//! changed type through by `Deref`.

use anyhow::Result;
use rustdoc_types::{Attribute, Enum, Id, Item, ItemEnum, Struct, StructKind, VariantKind};

use crate::names::{is_hidden, name};
use crate::program::Program;
use crate::syntax::{Scope, Syntax, join};

/// The public fields of a struct or a variant.
struct Fields {
    /// Their names and types.
    list: Vec<(String, String)>,
    /// The brackets that a literal puts them in.
    brackets: (&'static str, &'static str),
    /// Whether there are no others, and may be none.
    complete: bool,
}

impl Fields {
    fn new(syntax: Syntax, owner: &Item, kind: &StructKind) -> Result<Self> {
        let (ids, brackets, stripped): (Vec<Id>, _, _) = match kind {
            StructKind::Unit => (Vec::new(), ("", ""), false),
            StructKind::Tuple(ids) => {
                (ids.iter().flatten().copied().collect(), ("(", ")"), ids.contains(&None))
            }
            StructKind::Plain { fields, has_stripped_fields } => {
                (fields.clone(), (" { ", " }"), *has_stripped_fields)
            }
        };
        let mut list = Vec::new();
        for field in ids.iter().map(|id| &syntax.krate.index[id]).filter(|it| !is_hidden(it)) {
            let ItemEnum::StructField(ty) = &field.inner else { unreachable!() };
            list.push((identifier(name(field)), syntax.ty(ty)?));
        }
        let complete = !stripped && list.len() == ids.len() && is_exhaustive(owner);
        Ok(Self { list, brackets, complete })
    }

    fn join(&self, separator: &str, each: impl Fn(usize, &str, &str) -> String) -> Result<String> {
        join(self.list.iter().enumerate(), separator, |(n, (name, ty))| Ok(each(n, name, ty)))
    }
}

fn identifier(name: &str) -> String {
    if name == "type" { "r#type" } else { name }.into()
}

fn is_exhaustive(item: &Item) -> bool {
    !item.attrs.contains(&Attribute::NonExhaustive)
}

impl Program {
    pub fn structure(
        &mut self,
        syntax: Syntax,
        scope: &Scope,
        path: &str,
        item: &Item,
        it: &Struct,
    ) -> Result<()> {
        let fields = Fields::new(syntax, item, &it.kind)?;
        self.literal(syntax, scope, path, &fields)?;
        let reads = fields
            .join(" ", |_, name, ty| format!("let _: *const {ty} = &raw const _v.{name};"))?;
        self.function("", scope, &format!("(_v: &{})", syntax.this), &reads);
        Ok(())
    }

    pub fn enumeration(
        &mut self,
        syntax: Syntax,
        scope: &Scope,
        path: &str,
        item: &Item,
        it: &Enum,
    ) -> Result<()> {
        let mut arms = Vec::new();
        for variant in
            it.variants.iter().map(|id| &syntax.krate.index[id]).filter(|it| !is_hidden(it))
        {
            let ItemEnum::Variant(inner) = &variant.inner else { unreachable!() };
            let kind = match inner.kind.clone() {
                VariantKind::Plain => StructKind::Unit,
                VariantKind::Tuple(ids) => StructKind::Tuple(ids),
                VariantKind::Struct { fields, has_stripped_fields } => {
                    StructKind::Plain { fields, has_stripped_fields }
                }
            };
            let fields = Fields::new(syntax, variant, &kind)?;
            let path = format!("{path}::{}", name(variant));
            self.literal(syntax, scope, &path, &fields)?;
            let bindings = fields.join("", |n, name, _| format!("{name}: ref a{n}, "))?;
            let reads = fields.join("", |n, _, ty| format!(" let _: *const {ty} = a{n}; "))?;
            arms.push(format!("\n    {path} {{ {bindings}.. }} => {{{reads}}}"));
        }
        if !is_exhaustive(item) || it.has_stripped_variants || arms.len() < it.variants.len() {
            arms.push("\n    _ => {}".into());
        }
        self.function(
            "",
            scope,
            &format!("(v: &{})", syntax.this),
            &format!("match *v {{{}\n}}", arms.concat()),
        );
        Ok(())
    }

    /// Builds the struct or variant at `path`, if a program can.
    fn literal(
        &mut self,
        syntax: Syntax,
        scope: &Scope,
        path: &str,
        fields: &Fields,
    ) -> Result<()> {
        if fields.complete {
            let (open, close) = fields.brackets;
            let parameters = fields.join(", ", |n, _, ty| format!("a{n}: {ty}"))?;
            let values = fields.join(", ", |n, name, _| {
                if open == "(" { format!("a{n}") } else { format!("{name}: a{n}") }
            })?;
            let signature = format!("({parameters}) -> {}", syntax.this);
            self.function("", scope, &signature, &format!("{path}{open}{values}{close}"));
        }
        Ok(())
    }
}
