//! Checking images against a processor's limits, against a budget and against themselves.

mod finding;
mod hsa;
mod pal;

use std::collections::HashSet;

use gcnrt_abi::processor::{Processor, TargetId};

pub use finding::{Finding, Problem, Remark, Resource, Rule, Subject};

use crate::span::Span;
use crate::{Binary, Error, ErrorKind, Position, Resources, for_each_image};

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
#[derive(Debug, Default)]
pub struct Report {
    /// The images that could be read, in the file's order.
    pub images: Vec<Checked>,
    /// Why the others could not. There is at least one error if there is no image.
    pub errors: Vec<Error>,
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
    let Report { mut images, mut errors } = Report::default();
    let search = for_each_image(file, |image| {
        match image.parse() {
            Ok(binary) => {
                let Checker { problems, remarks, .. } = Checker::run(&binary, criteria);
                let (position, size) = (image.position(), image.bytes().len());
                let member = image.member().map(str::to_owned);
                images.push(Checked { position, size, member, binary, problems, remarks });
            }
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
    Report { images, errors }
}

impl Criteria {
    /// The processor whose limits apply to code that was compiled for `built_for`.
    pub fn processor(&self, built_for: TargetId) -> &'static Processor {
        self.device.unwrap_or(built_for).processor
    }
}

struct Checker<'a> {
    criteria: &'a Criteria,
    /// What the next findings are about.
    subject: Subject,
    problems: Vec<Finding<Problem>>,
    remarks: Vec<Finding<Remark>>,
}

impl<'a> Checker<'a> {
    fn run(binary: &Binary, criteria: &'a Criteria) -> Self {
        let subject = Subject::Image;
        let mut checker = Self { criteria, subject, problems: Vec::new(), remarks: Vec::new() };
        if let Some((device, built_for)) = criteria.device.zip(binary.target())
            && !device.runs(&built_for)
        {
            checker.problem(Problem::OtherTarget { built_for, device });
        }
        match binary {
            Binary::Hsa(object) => checker.code_object(object),
            Binary::Pal(object) => checker.pal_object(object),
            Binary::Bitcode(_) => {
                match criteria.max_vgprs.or(criteria.max_lds_bytes).or(criteria.max_stack_bytes) {
                    Some(_) => checker.problem(Problem::BudgetForBitcode),
                    None => checker.remark(Remark::Bitcode),
                }
            }
        }
        checker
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
