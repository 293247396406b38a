//! Checks of functions, constants and statics, whether free or associated.

use anyhow::{Result, bail, ensure};
use rustdoc_types::{Abi, Function, Item, ItemEnum, Type};

use crate::names::is_hidden;
use crate::program::Program;
use crate::syntax::{Scope, Syntax, arguments, join, wrap};

impl Program {
    /// Uses the value at `path` as the release declares it.
    pub fn value(&mut self, syntax: Syntax, scope: &Scope, path: &str, item: &Item) -> Result<()> {
        ensure!(!is_hidden(item), "it is hidden");
        let lasting = Syntax { elided: "'static", ..syntax };
        match &item.inner {
            ItemEnum::Function(function) => self.wrapper(syntax, scope, path, function)?,
            ItemEnum::Constant { type_, .. } | ItemEnum::AssocConst { type_, .. } => {
                self.function("const ", scope, &format!("() -> {}", lasting.ty(type_)?), path);
            }
            ItemEnum::Static(it) if !it.is_mutable && !it.is_unsafe => {
                let signature = format!("() -> *const {}", lasting.ty(&it.type_)?);
                self.function("", scope, &signature, &format!("&{path}"));
            }
            other => bail!("it is a {:?} that cannot be read", other.item_kind()),
        }
        Ok(())
    }

    fn wrapper(
        &mut self,
        syntax: Syntax,
        outer: &Scope,
        path: &str,
        function: &Function,
    ) -> Result<()> {
        let Function { sig, generics, header, .. } = function;
        ensure!(!header.is_async && header.abi == Abi::Rust, "it is `async` or `extern`");
        let mut scope = syntax.scope(outer, generics)?;

        // A free function has no `&self` to lend the result its lifetime, so that gets a name.
        let mut inputs = sig.inputs.clone();
        let mut result = syntax;
        if let Some((name, Type::BorrowedRef { lifetime, .. })) = inputs.first_mut()
            && name == "self"
        {
            result.elided = lifetime.get_or_insert_with(|| "'s".into());
        }
        let output = result.output(&sig.output)?;
        if result.elided == "'s" && !scope.parameters.iter().any(|it| it == "'s") {
            scope.parameters.push("'s".into());
        }

        let parameters = join(inputs.iter().enumerate(), ", ", |(n, (_, ty))| {
            Ok(format!("a{n}: {}", syntax.ty(ty)?))
        })?;
        let values = join(0..inputs.len(), ", ", |n| Ok(format!("a{n}")))?;
        let mut call = format!("{path}{}({values})", wrap("::", &arguments(generics, false), ""));
        let mut qualifiers = String::from(if header.is_const { "const " } else { "" });
        if header.is_unsafe {
            qualifiers += "unsafe ";
            call = format!("unsafe {{ {call} }}");
        }
        self.function(&qualifiers, &scope, &format!("({parameters}){output}"), &call);
        Ok(())
    }
}
