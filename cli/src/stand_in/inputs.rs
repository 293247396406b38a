//! Refuses a link whose objects cannot make one program: those of another release of LLVM, or for other processors.
//!
//! The linker wrapper makes an image for each processor that any object names, from whichever objects have code
//! for it. A program whose image lacks a kernel only fails as it starts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use code_object::CodeObject;
use gcnrt_abi::llvm::RELEASES;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol};

use crate::failure::{Failure, Result};
use crate::{images, terminal};

const SAME_PROCESSORS: &str = "give every compilation and the link the same --offload-arch";

/// An object file that has device code.
struct Input {
    /// Its path, or `ARCHIVE(MEMBER)`.
    name: String,
    major: u32,
    /// Empty if the host needs nothing from its images: it has no kernel and no variable on the device.
    processors: BTreeSet<&'static str>,
    /// What it defines for the host, if it is in an archive, and so may not be linked at all.
    offers: Option<Vec<String>>,
}

/// The objects of one link.
pub struct Inputs(Vec<Input>);

impl Inputs {
    /// Reads objects and static libraries. What is neither, or is damaged, is left to the linker.
    pub fn read(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut inputs = Vec::new();
        for path in files {
            let Ok(Some(bytes)) = images::map(&path) else { continue };
            let Ok(archive) = ArchiveFile::parse(&*bytes) else {
                inputs.extend(Input::read(path.display().to_string(), &bytes, false));
                continue;
            };
            for member in archive.members().map_while(|it| it.ok()) {
                let name =
                    format!("{}({})", path.display(), String::from_utf8_lossy(member.name()));
                inputs.extend(member.data(&*bytes).ok().and_then(|it| Input::read(name, it, true)));
            }
        }
        Self(inputs)
    }

    /// Before a link by LLVM `major`, checks the objects that are sure to be in it.
    pub fn expect_alike(&self, major: u32) -> Result<()> {
        let named = Vec::from_iter(self.0.iter().filter(|it| it.offers.is_none()));
        expect_release(&named, major)?;
        expect_processor(&named).map(drop)
    }

    /// After it, checks the members of archives too: those that are in `program`. If the link has failed, a member
    /// of another release may be why.
    pub fn expect_members_alike(&self, major: u32, program: Option<&Path>) -> Result<()> {
        let Some(program) = program else {
            return expect_release(&Vec::from_iter(&self.0), major);
        };
        let processors = self.0.first().map(|it| &it.processors);
        if self.0.iter().all(|it| it.major == major && Some(&it.processors) == processors) {
            return Ok(());
        }
        let bytes = images::map(program)?;
        let file = bytes.as_deref().and_then(|it| object::File::parse(it).ok());
        let symbols = file.iter().flat_map(|file| file.symbols().chain(file.dynamic_symbols()));
        let defined = BTreeSet::from_iter(
            symbols.filter(|it| it.is_definition()).filter_map(|it| it.name().ok()),
        );
        // A stripped program still has its kernels' names.
        let has_kernel = |name: &str| {
            let kernel = name.strip_prefix('.').and_then(|it| it.strip_suffix(".region_id"));
            bytes
                .as_ref()
                .zip(kernel)
                .is_some_and(|(bytes, it)| memchr::memmem::find(bytes, it.as_bytes()).is_some())
        };
        let is_linked = |offers: &Vec<String>| {
            offers.iter().any(|it| defined.contains(&**it) || has_kernel(it))
        };
        let linked =
            Vec::from_iter(self.0.iter().filter(|it| it.offers.as_ref().is_none_or(is_linked)));
        let outcome = expect_release(&linked, major).and_then(|()| expect_processor(&linked));
        if outcome.is_err() {
            _ = std::fs::remove_file(program);
        }
        outcome?.inspect(|partly| terminal::say("warning", partly));
        Ok(())
    }
}

impl Input {
    fn read(name: String, bytes: &[u8], is_member: bool) -> Option<Self> {
        let file =
            object::File::parse(bytes).ok().filter(|it| it.kind() == ObjectKind::Relocatable)?;
        let container = file.section_by_name(".llvm.offloading")?.data().ok()?;
        let mut processors = BTreeSet::new();
        code_object::for_each_image(container, |image| {
            processors.extend(image.parse()?.target().map(|it| it.processor.name));
            Ok(())
        })
        .ok()?;
        // With `-fno-ident` the compiler does not sign the object.
        let comment = file.section_by_name(".comment").and_then(|it| it.data().ok());
        let version = u32::from_le_bytes(*container.get(4..)?.first_chunk()?);
        let by_container =
            || RELEASES.iter().rfind(|it| it.container_version == version).map(|it| it.major);
        let major = comment.and_then(compiler_major).or_else(by_container)?;
        if processors.is_empty() {
            return None;
        }
        if file.section_by_name("llvm_offload_entries").is_none() {
            processors.clear();
        }
        // Another object may define the same functions, but none has the same kernels.
        let symbols = file.symbols().filter(|it| it.is_global() && it.is_definition());
        let named = symbols.filter_map(|it| Some((it.name().ok()?, it.is_weak())));
        let (kernels, others): (Vec<_>, Vec<_>) =
            named.partition(|it| it.0.ends_with(".region_id"));
        let strong = others.into_iter().filter(|&(_, is_weak)| !is_weak && kernels.is_empty());
        let offers = kernels.iter().copied().chain(strong).map(|(name, _)| name.into());
        Some(Self { name, major, processors, offers: is_member.then(|| offers.collect()) })
    }
}

/// Reads a text such as `Debian clang version 22.1.8`.
fn compiler_major(comment: &[u8]) -> Option<u32> {
    let comment = String::from_utf8_lossy(comment);
    comment.split_once("lang version ")?.1.split('.').next()?.parse().ok()
}

fn expect_release(inputs: &[&Input], major: u32) -> Result<()> {
    let Some(Input { name, major: own, .. }) = inputs.iter().find(|it| it.major != major) else {
        return Ok(());
    };
    let message = format!(
        "{name} was compiled by LLVM {own}, but this link is by LLVM {major}\n  \
         each release passes a kernel's arguments in its own way"
    );
    Err(Failure::failed(message)
        .help("compile all of a program with one release; GCNRT_LLVM chooses it".to_owned()))
}

/// Fails unless some processor has the code of all. Returns a warning if another has only a part, that is not
/// just a library's.
fn expect_processor(inputs: &[&Input]) -> Result<Option<String>> {
    let mut kinds = BTreeMap::new();
    let needed = inputs.iter().filter(|it| !it.processors.is_empty());
    needed.for_each(|it| _ = kinds.entry(&it.processors).or_insert(&it.name));
    let describe = |(processors, name): (&&BTreeSet<&str>, &&String)| {
        format!("\n  {name} is for {}", Vec::from_iter(processors.iter().copied()).join(" and "))
    };
    let list = String::from_iter(kinds.iter().map(describe));
    let is_whole = |processor: &&&str| kinds.keys().all(|it| it.contains(**processor));
    if kinds.len() > 1 && !kinds.keys().flat_map(|it| it.iter()).any(|it| is_whole(&it)) {
        return Err(Failure::failed(format!("the objects have no processor in common{list}"))
            .help(SAME_PROCESSORS.to_owned()));
    }
    let mut wanted = inputs.iter().filter(|it| it.offers.is_none()).flat_map(|it| &it.processors);
    let partial = wanted.find(|it| !is_whole(it));
    Ok(partial.map(|it| {
        format!("the program will not run on {it}, as not every object has code for it{list}")
    }))
}

/// Fails unless one image has every region. That catches what [`Inputs`] cannot see: features such as `xnack`, objects of
/// `-flto`, and thin archives.
pub fn expect_whole_image(images: &[CodeObject]) -> Result<()> {
    let regions = |image: &CodeObject| {
        let names = image.kernels.iter().map(|it| it.name.to_string());
        BTreeSet::from_iter(names.filter(|it| it.starts_with("__omp_offloading_")))
    };
    let all = BTreeSet::from_iter(images.iter().flat_map(regions));
    let lack = |image: &CodeObject| {
        let missing = all.difference(&regions(image)).next()?.escape_debug().to_string();
        Some(format!("\n  the image for {} lacks `{missing}`", image.target))
    };
    match images.iter().map(lack).collect::<Option<String>>().filter(|it| !it.is_empty()) {
        Some(list) => {
            Err(Failure::failed(format!("the objects have no processor in common{list}"))
                .help(SAME_PROCESSORS.to_owned()))
        }
        None => Ok(()),
    }
}
