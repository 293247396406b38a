//! Checking images against a processor's limits, against a budget and against themselves.

mod finding;
mod hsa;
mod pal;

use std::collections::{HashMap, HashSet};

use gcnrt_abi::processor::{Processor, TargetId};

pub use finding::{Finding, Problem, Remark, Resource, Rule, Subject};

use crate::span::Span;
use crate::{Binary, Error, ErrorKind, Position, Resources, demangle_all, for_each_image};

/// What to check beyond an image's own processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Criteria {
    /// The device that the file is to run on. Of a file or an archive member with images that run
    /// there, only those are reported. Of any other, all are, against this device's limits.
    pub device: Option<TargetId>,
    /// The budget of vector registers.
    pub max_vgprs: Option<u32>,
    /// The budget of static LDS, in bytes.
    pub max_lds_bytes: Option<u32>,
    /// The budget of fixed stack, in bytes.
    pub max_stack_bytes: Option<u32>,
}

/// What [`inspect`] found in a file.
#[derive(Debug)]
pub struct Report {
    /// The images that could be read, in the file's order.
    pub images: Vec<Checked>,
    /// Why the others could not. There is at least one error if there is no image.
    pub errors: Vec<Error>,
    /// The source names of the kernels, stages and functions that have one, by symbol.
    pub demangled: HashMap<String, String>,
}

/// An image with the results of its checks.
#[derive(Debug)]
pub struct Checked {
    /// Where it starts.
    pub position: Position,
    /// Its size in bytes.
    pub size: usize,
    /// The archive member that holds it.
    pub member: Option<String>,
    /// What it holds.
    pub binary: Binary,
    /// What is wrong with it.
    pub problems: Vec<Finding<Problem>>,
    /// What else is worth knowing.
    pub remarks: Vec<Finding<Remark>>,
}

/// Reads and checks every image of a file. One that cannot be read does not hide the others.
pub fn inspect(file: &[u8], criteria: &Criteria) -> Report {
    let (mut images, mut errors) = (Vec::new(), Vec::new());
    let search = for_each_image(file, |image| {
        match image.parse() {
            Ok(binary) => images.push(Checked {
                position: image.position(),
                size: image.bytes().len(),
                member: image.member().map(str::to_owned),
                binary,
                problems: Vec::new(),
                remarks: Vec::new(),
            }),
            Err(error) => errors.push(error),
        }
        Ok(())
    });
    errors.extend(search.err());
    if images.is_empty() && errors.is_empty() {
        let file = Span::file(file);
        errors.push(file.error(0, ErrorKind::NoImage { found: file.sample(0) }));
    }
    if let Some(device) = criteria.device {
        let runs =
            |image: &Checked| image.binary.target().is_some_and(|target| device.runs(&target));
        let served: HashSet<_> =
            images.iter().filter(|i| runs(i)).map(|i| i.member.clone()).collect();
        images.retain(|image| runs(image) || !served.contains(&image.member));
    }
    let demangled = demangle_all(images.iter().flat_map(|image| code_names(&image.binary)));
    for Checked { binary, problems, remarks, .. } in &mut images {
        Checker { criteria, demangled: &demangled, subject: Subject::Image, problems, remarks }
            .binary(binary);
    }
    Report { images, errors, demangled }
}

fn code_names(binary: &Binary) -> Vec<&str> {
    match binary {
        Binary::Hsa(object) => object.kernels.iter().map(|kernel| &*kernel.name).collect(),
        Binary::Pal(object) => {
            let functions = object.functions.iter().map(|function| &*function.name);
            object.stages.iter().map(|stage| &*stage.name).chain(functions).collect()
        }
        Binary::Bitcode(_) => Vec::new(),
    }
}

impl Criteria {
    /// The processor whose limits apply to code that was compiled for `built_for`.
    pub fn processor(&self, built_for: TargetId) -> &'static Processor {
        self.device.unwrap_or(built_for).processor
    }
}

struct Checker<'a> {
    criteria: &'a Criteria,
    demangled: &'a HashMap<String, String>,
    /// What the next findings are about.
    subject: Subject,
    problems: &'a mut Vec<Finding<Problem>>,
    remarks: &'a mut Vec<Finding<Remark>>,
}

impl Checker<'_> {
    fn binary(&mut self, binary: &Binary) {
        let criteria = self.criteria;
        if let Some((device, built_for)) = criteria.device.zip(binary.target())
            && !device.runs(&built_for)
        {
            self.problem(Problem::OtherTarget { built_for, device });
        }
        match binary {
            Binary::Hsa(object) => self.code_object(object),
            Binary::Pal(object) => self.pal_object(object),
            Binary::Bitcode(_) => {
                match criteria.max_vgprs.or(criteria.max_lds_bytes).or(criteria.max_stack_bytes) {
                    Some(_) => self.problem(Problem::BudgetForBitcode),
                    None => self.remark(Remark::Bitcode),
                }
            }
        }
    }

    fn readable(&self, name: &str) -> String {
        self.demangled.get(name).map_or(name, String::as_str).to_owned()
    }

    fn problem(&mut self, what: Problem) {
        self.problems.push(Finding { subject: self.subject.clone(), what });
    }

    fn remark(&mut self, what: Remark) {
        self.remarks.push(Finding { subject: self.subject.clone(), what });
    }

    fn resources(&mut self, resources: &Resources, processor: &'static Processor) {
        let Resources { wave, vgprs, lds_bytes, stack_bytes, .. } = *resources;
        if !processor.supports(wave) {
            self.problem(Problem::WaveSize { wave, processor });
        }
        let Criteria { max_vgprs, max_lds_bytes, max_stack_bytes, .. } = *self.criteria;
        for (resource, asked, limit, budget) in [
            (Resource::Vgprs, vgprs, Some(processor.max_vgprs()), max_vgprs),
            (Resource::Lds, lds_bytes, Some(processor.lds_bytes), max_lds_bytes),
            (Resource::Stack, stack_bytes, processor.max_stack(wave), max_stack_bytes),
        ] {
            if let Some(limit) = limit.filter(|&limit| asked > limit) {
                self.problem(Problem::PastLimit { resource, asked, limit, processor });
            }
            if let Some(budget) = budget.filter(|&budget| asked > budget) {
                self.problem(Problem::OverBudget { resource, asked, budget });
            }
        }
        if resources.dynamic_stack && max_stack_bytes.is_some() {
            self.remark(Remark::UnboundedStack);
        }
    }
}
