//! The paths by which a program reaches items. Rustdoc only gives the path of the definition,
//! which may run through private modules.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum};

/// The traits of the standard library that stable Rust cannot name.
pub const UNSTABLE: [&str; 4] = ["Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];

/// A public path, and its item unless another crate defines that.
pub type Export<'a> = (String, Option<&'a Item>);

/// Every public path of `krate`, in order. A hidden module is listed, but not entered.
pub fn exports(krate: &Crate) -> Vec<Export<'_>> {
    let root = &krate.index[&krate.root];
    let mut found = Vec::new();
    walk(krate, root, name(root), &mut found);
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found
}

fn walk<'a>(krate: &'a Crate, module: &Item, prefix: &str, found: &mut Vec<Export<'a>>) {
    for item in children(krate, module) {
        let (name, item) = match &item.inner {
            ItemEnum::Use(import) => {
                match import.id.and_then(|id| krate.index.get(&id)).filter(|it| it.crate_id == 0) {
                    Some(source) if import.is_glob => {
                        walk(krate, source, prefix, found);
                        continue;
                    }
                    None if import.is_glob => panic!("cannot list {}::*", import.source),
                    target => (import.name.as_str(), target),
                }
            }
            _ => (name(item), Some(item)),
        };
        let path = format!("{prefix}::{name}");
        if let Some(module @ Item { inner: ItemEnum::Module(_), .. }) = item
            && !is_hidden(module)
        {
            walk(krate, module, &path, found);
        }
        found.push((path, item));
    }
}

fn children<'a>(krate: &'a Crate, parent: &Item) -> Vec<&'a Item> {
    let ids = match &parent.inner {
        ItemEnum::Module(module) => &module.items[..],
        ItemEnum::Enum(it) => &it.variants,
        _ => &[],
    };
    ids.iter().map(|id| &krate.index[id]).collect()
}

pub fn name(item: &Item) -> &str {
    item.name.as_deref().unwrap_or_default()
}

pub fn is_hidden(item: &Item) -> bool {
    item.attrs.iter().any(|it| matches!(it, Attribute::Other(text) if text == "#[doc(hidden)]"))
}

/// The release's crates, and the shortest public path of each of their definitions.
pub struct Names<'a> {
    crates: Vec<&'a str>,
    public: HashMap<&'a [String], String>,
}

impl<'a> Names<'a> {
    pub fn new(crates: &'a [Crate]) -> Self {
        let mut public = HashMap::new();
        for krate in crates {
            let mut exports = exports(krate);
            exports.sort_by_key(|(path, _)| path.len());
            for (path, item) in exports {
                if let Some(definition) = item.and_then(|item| krate.paths.get(&item.id)) {
                    public.entry(&definition.path[..]).or_insert(path);
                }
            }
        }
        Self { crates: crates.iter().map(|it| name(&it.index[&it.root])).collect(), public }
    }

    /// A path to the type or trait that `krate` knows as `id`.
    pub fn path(&self, krate: &Crate, id: Id) -> Result<String> {
        let definition = &krate.paths.get(&id).context("it names a private item")?.path;
        if let Some(path) = self.public.get(&definition[..]) {
            return Ok(path.clone());
        }
        // Other crates mostly export at their root, and the standard library one module down.
        Ok(match definition.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [root, .., name] if self.crates.contains(&root) => bail!("{name} has no public path"),
            ["core", "sync", "atomic", name] => format!("std::sync::atomic::{name}"),
            ["core", "result", name @ "Result"]
            | ["alloc", "boxed" | "string" | "vec", name @ ("Box" | "String" | "Vec")]
            | ["core", "clone" | "default" | "option", name @ ("Clone" | "Default" | "Option")]
            | ["core", "cmp", name @ ("Eq" | "Ord" | "PartialEq" | "PartialOrd")]
            | ["core", "marker", name @ ("Copy" | "Send" | "Sized" | "Sync" | "Unpin")] => {
                name.into()
            }
            ["alloc" | "core" | "std", module, .., name] => format!("std::{module}::{name}"),
            ["serde_core", .., name] => format!("serde::{name}"),
            ["rmp_serde", ..] => definition.join("::"),
            [root, .., name] => format!("{root}::{name}"),
            _ => bail!("it names a crate"),
        })
    }
}
