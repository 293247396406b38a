//! The checks of an AMDHSA code object.

use gcnrt_abi::environment::DeviceEnvironment;
use gcnrt_abi::processor::Processor;

use super::{Checker, Problem, Remark, Subject};
use crate::{CodeObject, Kernel, Metadata, Resources, Symbol};

/// The whole stack that libomptarget gives a kernel with a dynamic stack by default.
const LIBOMPTARGET_STACK_BYTES: u32 = 16384;

impl Checker<'_> {
    pub(super) fn code_object(&mut self, object: &CodeObject) {
        if object.version < 5
            && object.kernels.iter().any(|kernel| kernel.execution_mode().is_some())
        {
            self.remark(Remark::OldVersion(object.version));
        }
        if let Some(symbol) = object.device_environment() {
            self.subject = Subject::Environment(symbol.name.clone());
            self.environment(symbol);
        }
        for kernel in &object.kernels {
            self.subject = Subject::Kernel(self.readable(&kernel.name));
            match &kernel.metadata {
                Some(metadata) => self.agreement(kernel, metadata, object.target.processor),
                None => self.remark(Remark::NoMetadata),
            }
            self.launch(kernel, self.criteria.processor(object.target));
        }
    }

    fn environment(&mut self, symbol: &Symbol) {
        if symbol.name != DeviceEnvironment::SYMBOLS[0] {
            self.problem(Problem::EnvironmentName);
        }
        if symbol.size != size_of::<DeviceEnvironment>() as u64 {
            self.problem(Problem::EnvironmentSize(symbol.size));
        }
        if !symbol.is_exported() {
            self.problem(Problem::EnvironmentHidden);
        }
    }

    fn agreement(&mut self, kernel: &Kernel, stated: &Metadata, built_for: &Processor) {
        let Kernel { descriptor, resources, .. } = kernel;
        let differ = |descriptor, metadata| Some((descriptor, metadata)).filter(|(d, m)| d != m);
        let too_few = |descriptor, metadata| Some((descriptor, metadata)).filter(|(d, m)| d < m);
        let dynamic =
            |stated: bool| differ(descriptor.properties.uses_dynamic_stack().into(), stated.into());
        let kernarg = differ(descriptor.kernarg_size, stated.kernarg_bytes);
        for (field, values) in [
            ("the bytes of LDS", differ(resources.lds_bytes, stated.lds_bytes)),
            ("the bytes of stack", differ(resources.stack_bytes, stated.stack_bytes)),
            ("having a dynamic stack", stated.dynamic_stack.and_then(dynamic)),
            ("the bytes of arguments", kernarg.filter(|_| descriptor.kernarg_size != 0)),
            ("the wave size", differ(resources.wave.lanes(), stated.wave_lanes)),
            ("its VGPRs", too_few(descriptor.vgprs(built_for), stated.vgprs)),
            ("its SGPRs", descriptor.rsrc1.sgprs(built_for).and_then(|n| too_few(n, stated.sgprs))),
        ] {
            if let Some((descriptor, metadata)) = values {
                self.problem(Problem::Disagreement { field, descriptor, metadata });
            }
        }
    }

    fn launch(&mut self, kernel: &Kernel, processor: &'static Processor) {
        let resources = &kernel.resources;
        self.resources(resources, processor);

        let (frame, default) = (resources.stack_bytes, LIBOMPTARGET_STACK_BYTES);
        if kernel.environment.is_some() && resources.dynamic_stack && frame > default {
            self.remark(Remark::FramePastDefault { frame, default });
        }
        let size = kernel.max_workgroup_size();
        let registers = Resources { lds_bytes: 0, ..*resources }.usage(size, 0);
        if kernel.metadata.is_some() && processor.occupancy(&registers).workgroups == 0 {
            self.remark(Remark::WorkgroupTooLarge(size));
        }
    }
}
