//! The figures that gcnrt is compared with: the peer's and the hand-written kernels'.
//!
//! Stock clang builds both, so they outlive changes to the runtime and the passes. They are kept in
//! the cache under a digest of all that they do depend on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toolchain::{At, Workspace, cache};
use walkdir::WalkDir;

use super::UNITS;
use super::measure::{Builder, Failure, LEVEL, Outcome, SEED};
use super::peer::Peer;
use super::programs::Program;

/// Folders, and the extension of the files in them that bear on every figure.
const SHARED_INPUTS: [(&str, &str); 2] = [("benches", "h"), ("simulator", "rs")];

pub struct References {
    pub peer: Peer,
    dir: PathBuf,
    shared_digest: String,
}

impl References {
    pub fn open(workspace: &Workspace) -> Result<Self> {
        let peer = Peer::get()?;
        let mut files = Vec::new();
        for (folder, extension) in SHARED_INPUTS {
            files.extend(contents(&workspace.root.join(folder), extension)?);
        }
        let shared_digest = cache::digest((&peer.digest, files, LEVEL, SEED, UNITS));
        Ok(Self { peer, dir: cache::dir()?.join("bench-figures"), shared_digest })
    }

    /// A program's outcome on each of [`UNITS`], when built by `stock`.
    pub fn outcomes(&self, stock: &Builder, program: &Program) -> Result<Vec<Outcome>> {
        let source = fs::read(&program.source).at(&program.source)?;
        let inputs = (&self.shared_digest, stock.target.to_string(), source, &program.flags);
        let path = self.dir.join(cache::digest(inputs)).with_extension("json");
        if let Some(kept) = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok())
        {
            return Ok(kept);
        }

        let built = stock.build(program)?;
        let outcomes = UNITS.iter().map(|&units| built.attempt(units));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        // A hang may only mean a busy machine.
        if !outcomes.iter().any(|outcome| matches!(outcome, Err(Failure::Hang))) {
            let (_lock, json) = (cache::lock(&self.dir)?, serde_json::to_vec(&outcomes)?);
            cache::replace(&path, |partial| fs::write(partial, json).at(partial))?;
        }
        Ok(outcomes)
    }
}

fn contents(dir: &Path, extension: &str) -> Result<Vec<Vec<u8>>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(dir).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() == Some(extension.as_ref()) {
            files.push(fs::read(&path).at(&path)?);
        }
    }
    Ok(files)
}
