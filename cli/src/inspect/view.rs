//! A report as it is shown. These are the fields of the JSON, and the text is written from them.

use code_object::check::{Checked, Criteria, Report};
use code_object::pal::{self, PalObject};
use code_object::{Binary, Binding, CodeObject, Resources, Visibility};
use gcnrt_abi::processor::Processor;
use serde::Serialize;

#[derive(Serialize)]
pub struct File<'a> {
    pub images: Vec<Image<'a>>,
    pub errors: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Image<'a> {
    pub processor: Option<&'static str>,
    pub target: Option<String>,
    pub os: &'static str,
    pub format: String,
    pub linked: bool,
    pub member: Option<&'a str>,
    pub offset: u64,
    pub compressed_at: Option<u64>,
    pub bytes: usize,
    pub checked_against: Option<&'static str>,
    pub llvm: Option<u32>,
    pub device_environment: Option<Environment<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<Pipeline<'a>>,
    pub kernels: Vec<Kernel<'a>>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Environment<'a> {
    pub name: &'a str,
    pub bytes: u64,
    pub section: &'a str,
    pub binding: &'static str,
    pub visibility: &'static str,
}

#[derive(Serialize)]
pub struct Pipeline<'a> {
    pub name: Option<&'a str>,
    #[serde(rename = "type")]
    pub kind: Option<&'a str>,
    pub spill_threshold: Option<u32>,
}

/// A kernel, a hardware stage or a shader function.
#[derive(Serialize)]
pub struct Kernel<'a> {
    pub name: &'a str,
    pub demangled: Option<&'a str>,
    pub wave_size: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub sgprs: u32,
    pub lds_bytes: u32,
    pub lds_blocks: u32,
    pub lds_granule: u32,
    pub lds_limit: u32,
    pub stack_bytes: u32,
    pub dynamic_stack: bool,
    pub stack_limit: Option<u32>,
    pub occupancy: Option<Occupancy>,
    #[serde(flatten)]
    pub detail: Detail<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Detail<'a> {
    Kernel {
        execution_mode: Option<&'static str>,
        vgpr_spills: u32,
        sgpr_spills: u32,
        kernarg_bytes: u32,
        arguments: Vec<Argument<'a>>,
    },
    Stage {
        stage: &'static str,
        user_data_registers: u32,
        user_data: Vec<UserData>,
    },
    Function,
}

#[derive(Serialize)]
pub struct Occupancy {
    pub workgroup_size: u32,
    pub waves_per_simd: u32,
    pub max_waves_per_simd: u32,
    pub limited_by: String,
}

#[derive(Serialize)]
pub struct Argument<'a> {
    pub name: &'a str,
    #[serde(rename = "type")]
    pub type_name: Option<&'a str>,
    pub offset: u32,
    pub size: u32,
    pub kind: &'a str,
    pub implicit: bool,
}

#[derive(Serialize)]
pub struct UserData {
    pub register: u32,
    pub sgpr: u32,
    pub count: u32,
    pub value: u32,
    pub holds: String,
}

impl<'a> File<'a> {
    pub fn new(report: &'a Report, criteria: &Criteria) -> Self {
        let mut images: Vec<_> =
            report.images.iter().map(|image| Image::new(image, criteria)).collect();
        for kernel in images.iter_mut().flat_map(|image| &mut image.kernels) {
            kernel.demangled = report.demangled.get(kernel.name).map(String::as_str);
        }
        Self { images, errors: sentences(&report.errors) }
    }

    pub fn problems(&self) -> usize {
        self.images.iter().map(|image| image.problems.len()).sum()
    }
}

fn sentences(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

impl<'a> Image<'a> {
    fn new(image: &'a Checked, criteria: &Criteria) -> Self {
        let target = image.binary.target();
        let contents = match &image.binary {
            Binary::Hsa(object) => Self::hsa(object, criteria.processor(object.target)),
            Binary::Pal(object) => Self::pal(object, criteria.processor(object.target)),
            Binary::Bitcode(_) => {
                Self { os: "amdhsa", format: "LLVM bitcode".into(), ..Self::default() }
            }
        };
        Self {
            processor: target.map(|target| target.processor.name),
            target: target.map(|target| target.to_string()),
            member: image.member.as_deref(),
            offset: image.position.offset,
            compressed_at: image.position.compressed_at,
            bytes: image.size,
            checked_against: target.map(|target| criteria.processor(target).name),
            problems: sentences(&image.problems),
            notes: sentences(&image.remarks),
            ..contents
        }
    }

    fn hsa(object: &'a CodeObject, processor: &Processor) -> Self {
        let environment = object.device_environment().map(|symbol| Environment {
            name: &symbol.name,
            bytes: symbol.size,
            section: &symbol.section,
            binding: match symbol.binding {
                Binding::Local => "local",
                Binding::Global => "global",
                Binding::Weak => "weak",
            },
            visibility: match symbol.visibility {
                Visibility::Default => "default",
                Visibility::Hidden => "hidden",
                Visibility::Protected => "protected",
            },
        });
        Self {
            os: "amdhsa",
            format: format!("code object v{}", object.version),
            linked: object.linked,
            llvm: object.llvm_release().map(|release| release.major),
            device_environment: environment,
            kernels: object.kernels.iter().map(|kernel| Kernel::hsa(kernel, processor)).collect(),
            ..Self::default()
        }
    }

    fn pal(object: &'a PalObject, processor: &Processor) -> Self {
        let built_for = object.target.processor;
        let stages = object.stages.iter().map(|stage| Kernel::stage(stage, built_for, processor));
        let functions = object.functions.iter().map(|function| {
            Kernel::new(&function.name, &function.resources, None, processor, Detail::Function)
        });
        Self {
            os: "amdpal",
            format: object.format.to_string(),
            linked: object.linked,
            pipeline: Some(Pipeline {
                name: object.name.as_deref(),
                kind: object.pipeline_type.as_deref(),
                spill_threshold: object.spill_threshold,
            }),
            kernels: stages.chain(functions).collect(),
            ..Self::default()
        }
    }
}

impl<'a> Kernel<'a> {
    fn new(
        name: &'a str,
        resources: &Resources,
        workgroup_size: Option<u32>,
        processor: &Processor,
        detail: Detail<'a>,
    ) -> Self {
        let launch = workgroup_size.filter(|_| processor.supports(resources.wave));
        let occupancy = launch.map(|workgroup_size| {
            let occupancy = processor.occupancy(&resources.usage(workgroup_size, 0));
            Occupancy {
                workgroup_size,
                waves_per_simd: occupancy.waves_per_simd,
                max_waves_per_simd: processor.max_waves_per_simd,
                limited_by: occupancy.limiter.to_string(),
            }
        });
        Self {
            name,
            demangled: None,
            wave_size: resources.wave.lanes(),
            vgprs: resources.vgprs,
            agprs: resources.agprs,
            sgprs: resources.sgprs,
            lds_bytes: resources.lds_bytes,
            lds_blocks: processor.lds_blocks(resources.lds_bytes),
            lds_granule: processor.lds_granule,
            lds_limit: processor.lds_bytes,
            stack_bytes: resources.stack_bytes,
            dynamic_stack: resources.dynamic_stack,
            stack_limit: processor.max_stack(resources.wave),
            occupancy,
            detail,
        }
    }

    fn hsa(kernel: &'a code_object::Kernel, processor: &Processor) -> Self {
        let arguments = kernel.arguments().iter().map(|argument| Argument {
            name: &argument.name,
            type_name: argument.type_name.as_deref(),
            offset: argument.offset,
            size: argument.size,
            kind: &argument.value_kind,
            implicit: argument.is_implicit(),
        });
        let detail = Detail::Kernel {
            execution_mode: kernel.execution_mode().map(|mode| mode.name()),
            vgpr_spills: kernel.metadata.as_ref().map_or(0, |metadata| metadata.vgpr_spills),
            sgpr_spills: kernel.metadata.as_ref().map_or(0, |metadata| metadata.sgpr_spills),
            kernarg_bytes: kernel.kernarg_bytes(),
            arguments: arguments.collect(),
        };
        let workgroup_size = Some(kernel.max_workgroup_size());
        Self::new(&kernel.name, &kernel.resources, workgroup_size, processor, detail)
    }

    fn stage(stage: &'a pal::Stage, built_for: &Processor, processor: &Processor) -> Self {
        let user_data = stage.user_data.iter().map(|data| UserData {
            register: data.register,
            sgpr: stage.kind.first_user_sgpr(built_for) + data.register,
            count: data.mapping.registers(),
            value: data.mapping.0,
            holds: data.mapping.to_string(),
        });
        let detail = Detail::Stage {
            stage: stage.kind.name(),
            user_data_registers: stage.kind.user_data_registers(processor),
            user_data: user_data.collect(),
        };
        Self::new(&stage.name, &stage.resources, stage.workgroup_size, processor, detail)
    }
}
