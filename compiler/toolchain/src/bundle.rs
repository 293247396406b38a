//! Code objects for several processors in one file.

use std::path::{Path, PathBuf};

use gcnrt_abi::processor::TargetId;

use crate::process::run;
use crate::{Llvm, Result, TRIPLE};

impl Llvm {
    /// Writes clang's offload bundle, as HIP does, of each code object under its processor.
    pub fn bundle(&self, images: &[(TargetId, PathBuf)], output: &Path) -> Result<()> {
        let mut bundler = self.command("clang-offload-bundler")?;
        let labels = images.iter().map(|(target, _)| format!("hipv4-{TRIPLE}--{target}"));
        // Under this type the files are taken as bytes. As objects, they would need one of the host's to go into.
        bundler.arg("--type=bc").arg(format!("--targets={}", Vec::from_iter(labels).join(",")));
        for (_, image) in images {
            bundler.arg("--input").arg(image);
        }
        run(bundler.arg("--output").arg(output))
    }
}
