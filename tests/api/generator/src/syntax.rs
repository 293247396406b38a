//! Turns rustdoc's types, bounds and generics back into Rust.

use anyhow::{Result, bail};
use rustdoc_types::{
    Abi, AssocItemConstraintKind, Crate, GenericArg, GenericArgs, GenericBound, GenericParamDef,
    GenericParamDefKind as Kind, Generics, Id, Path, Term, TraitBoundModifier, Type,
    WherePredicate,
};

use crate::names::Names;

/// Joins what `each` makes of `items`.
pub fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    each: impl FnMut(T) -> Result<String>,
) -> Result<String> {
    Ok(items.into_iter().map(each).collect::<Result<Vec<_>>>()?.join(separator))
}

/// `text` between `open` and `close`, or nothing if it is empty.
pub fn wrap(open: &str, text: &str, close: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{open}{text}{close}") }
}

/// The names of the type and const parameters, after those of the lifetimes if they are wanted.
pub fn arguments(generics: &Generics, lifetimes: bool) -> String {
    let wanted = generics.params.iter().filter(|it| match it.kind {
        Kind::Lifetime { .. } => lifetimes,
        _ => !is_synthetic(it),
    });
    wrap("<", &wanted.map(|it| it.name.as_str()).collect::<Vec<_>>().join(", "), ">")
}

fn is_synthetic(parameter: &GenericParamDef) -> bool {
    matches!(parameter.kind, Kind::Type { is_synthetic: true, .. })
}

/// The generic parameters and `where` predicates that a check declares.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    pub parameters: Vec<String>,
    pub predicates: Vec<String>,
}

impl Scope {
    /// The parameter list and the `where` clause.
    pub fn split(&self) -> (String, String) {
        let mut parameters = self.parameters.clone();
        parameters.sort_by_key(|it| !it.starts_with('\''));
        (wrap("<", &parameters.join(", "), ">"), wrap(" where ", &self.predicates.join(", "), ""))
    }
}

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub krate: &'a Crate,
    pub names: &'a Names<'a>,
    /// What to write for `Self`.
    pub this: &'a str,
    /// What to write for an elided lifetime.
    pub elided: &'a str,
}

impl Syntax<'_> {
    pub fn ty(self, ty: &Type) -> Result<String> {
        Ok(match ty {
            Type::Generic(name) if name == "Self" => self.this.into(),
            Type::Primitive(name) if name == "never" => "!".into(),
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::ResolvedPath(path) => self.path(path)?,
            Type::Tuple(types) if types.len() == 1 => format!("({},)", self.ty(&types[0])?),
            Type::Tuple(types) => format!("({})", join(types, ", ", |it| self.ty(it))?),
            Type::Slice(element) => format!("[{}]", self.ty(element)?),
            Type::Array { type_, len } => format!("[{}; {len}]", self.ty(type_)?),
            Type::ImplTrait(bounds) => format!("impl {}", self.bounds(bounds)?),
            Type::RawPointer { is_mutable, type_ } => {
                format!("*{} {}", if *is_mutable { "mut" } else { "const" }, self.pointee(type_)?)
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = self.lifetime(lifetime.as_deref().unwrap_or("'_"));
                let lifetime = if lifetime == "'_" { String::new() } else { lifetime + " " };
                format!(
                    "&{lifetime}{}{}",
                    if *is_mutable { "mut " } else { "" },
                    self.pointee(type_)?
                )
            }
            Type::DynTrait(object) => {
                let traits = join(&object.traits, " + ", |it| {
                    Ok(binder(&it.generic_params) + &self.path(&it.trait_)?)
                })?;
                let lifetime = self.lifetime(object.lifetime.as_deref().unwrap_or_default());
                format!("dyn {traits}{}", wrap(" + ", &lifetime, ""))
            }
            Type::FunctionPointer(pointer) if !pointer.sig.is_c_variadic => {
                let safety = if pointer.header.is_unsafe { "unsafe " } else { "" };
                let abi = match &pointer.header.abi {
                    Abi::Rust => "",
                    Abi::C { unwind: false } => "extern \"C\" ",
                    abi => bail!("it has the ABI {abi:?}"),
                };
                let inputs = pointer.sig.inputs.iter().map(|it| &it.1);
                let call = self.call(inputs, &pointer.sig.output)?;
                format!("{}{safety}{abi}fn{call}", binder(&pointer.generic_params))
            }
            Type::QualifiedPath { name, args, self_type, trait_: Some(path) } => {
                format!(
                    "<{} as {}>::{name}{}",
                    self.ty(self_type)?,
                    self.path(path)?,
                    self.args(args)?
                )
            }
            _ => bail!("it has the type {ty:?}"),
        })
    }

    fn pointee(self, ty: &Type) -> Result<String> {
        let text = self.ty(ty)?;
        let is_sum = matches!(ty, Type::DynTrait(_) | Type::ImplTrait(_)) && text.contains('+');
        Ok(if is_sum { format!("({text})") } else { text })
    }

    fn lifetime(self, name: &str) -> String {
        if name == "'_" { self.elided } else { name }.into()
    }

    /// `(inputs) -> output`, which elides lifetimes of its own.
    fn call<'t>(
        self,
        inputs: impl Iterator<Item = &'t Type>,
        output: &Option<Type>,
    ) -> Result<String> {
        let inner = Self { elided: "'_", ..self };
        Ok(format!("({}){}", join(inputs, ", ", |it| inner.ty(it))?, inner.output(output)?))
    }

    pub fn output(self, output: &Option<Type>) -> Result<String> {
        join(output, "", |it| Ok(format!(" -> {}", self.ty(it)?)))
    }

    pub fn name(self, id: Id) -> Result<String> {
        self.names.path(self.krate, id)
    }

    pub fn path(self, path: &Path) -> Result<String> {
        Ok(self.name(path.id)? + &self.args(&path.args)?)
    }

    fn args(self, args: &Option<Box<GenericArgs>>) -> Result<String> {
        let (args, constraints) = match args.as_deref() {
            None => return Ok(String::new()),
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                return self.call(inputs.iter(), output);
            }
            Some(GenericArgs::AngleBracketed { args, constraints }) => (args, constraints),
            Some(GenericArgs::ReturnTypeNotation) => bail!("it bounds a method's result"),
        };
        let args = args.iter().map(|it| match it {
            GenericArg::Lifetime(name) => Ok(self.lifetime(name)),
            GenericArg::Type(ty) => self.ty(ty),
            GenericArg::Const(constant) => Ok(constant.expr.clone()),
            GenericArg::Infer => Ok("_".into()),
        });
        let constraints = constraints.iter().map(|it| {
            let binding = match &it.binding {
                AssocItemConstraintKind::Equality(Term::Type(ty)) => format!(" = {}", self.ty(ty)?),
                AssocItemConstraintKind::Equality(_) => bail!("it binds a constant"),
                AssocItemConstraintKind::Constraint(bounds) => {
                    format!(": {}", self.bounds(bounds)?)
                }
            };
            Ok(format!("{}{}{binding}", it.name, self.args(&it.args)?))
        });
        Ok(wrap("<", &join(args.chain(constraints), ", ", |it| it)?, ">"))
    }

    pub fn bounds<'b>(self, bounds: impl IntoIterator<Item = &'b GenericBound>) -> Result<String> {
        join(bounds, " + ", |bound| match bound {
            GenericBound::TraitBound { trait_, generic_params, modifier } => {
                let maybe = if *modifier == TraitBoundModifier::Maybe { "?" } else { "" };
                Ok(format!("{}{maybe}{}", binder(generic_params), self.path(trait_)?))
            }
            GenericBound::Outlives(name) => Ok(self.lifetime(name)),
            GenericBound::Use(_) => bail!("it has a `use` bound"),
        })
    }

    /// `outer` with `generics` added.
    pub fn scope(self, outer: &Scope, generics: &Generics) -> Result<Scope> {
        let mut scope = outer.clone();
        for GenericParamDef { name, kind } in generics.params.iter().filter(|it| !is_synthetic(it))
        {
            scope.parameters.push(match kind {
                Kind::Lifetime { outlives } => {
                    name.clone() + &wrap(": ", &outlives.join(" + "), "")
                }
                Kind::Type { bounds, .. } => name.clone() + &wrap(": ", &self.bounds(bounds)?, ""),
                Kind::Const { type_, .. } => format!("const {name}: {}", self.ty(type_)?),
            });
        }
        for predicate in &generics.where_predicates {
            scope.predicates.push(match predicate {
                WherePredicate::BoundPredicate { type_, bounds, generic_params } => {
                    format!(
                        "{}{}: {}",
                        binder(generic_params),
                        self.ty(type_)?,
                        self.bounds(bounds)?
                    )
                }
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    format!("{lifetime}: {}", outlives.join(" + "))
                }
                WherePredicate::EqPredicate { .. } => bail!("it equates two types"),
            });
        }
        Ok(scope)
    }
}

fn binder(parameters: &[GenericParamDef]) -> String {
    wrap("for<", &parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", "), "> ")
}
