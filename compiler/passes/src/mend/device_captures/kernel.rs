//! The device's side: the kernel's parameters.

use super::{Capture, NOTE, ONE_TEAM, Passing, is_environment_last};
use crate::ir::{Function, Module, Opcode, Value};
use crate::shape::{HostFile, body_of, is_flangs, is_outlined};

const REGION: &str = "__omp_offloading_";

pub fn run(module: &Module, host: &HostFile) {
    let kernels = Vec::from_iter(module.definitions().filter(|it| it.is_kernel()));
    if kernels.is_empty() || is_flangs(module) {
        return;
    }
    let on_host = host.consult(module, &[REGION], |host| {
        let regions = host.definitions().filter(|it| it.name().starts_with(REGION));
        let has_teams = |it| body_of(it).own_calls().any(|call| call.calls("__kmpc_fork_teams"));
        regions.map(|it| (it.name().into_owned(), captures(it), has_teams(it))).collect()
    });
    let mut note = NOTE.to_owned();
    for (name, passed, host_has_teams) in on_host {
        let Some(&kernel) = kernels.iter().find(|it| it.name() == name) else { continue };
        if host_has_teams && !has_teams(kernel) {
            note += &format!("{ONE_TEAM}{name}\n");
        }
        match take_as_passed(kernel, &passed) {
            Some(more) if more.is_empty() => {}
            Some(more) => {
                note += &format!("{name} {}\n", Vec::from_iter(more.iter().map(Capture::word)).join(" "));
            }
            None => module.error(&format!(
                "{}: the host's and the device's code for this region use different variables, which cannot be paired\n\
                 help: start the region with `(void)NAME;` for each variable that only one of them uses",
                kernel.place()
            )),
        }
    }
    // Also when it is empty, so that the host sees if its processors disagree.
    module.add_note("gcnrt.captures", &(note + "\n"));
}

/// A kernel calls the code of `teams` itself. The runtime calls that of `parallel`.
fn has_teams(kernel: Function) -> bool {
    body_of(kernel).own_calls().filter_map(|call| call.callee()).any(is_outlined)
}

/// The parameters, without the launch environment.
fn own_parameters(region: Function<'_>) -> Vec<Value<'_>> {
    let mut parameters = region.parameters();
    if is_environment_last() {
        parameters.pop();
    } else if region.is_kernel() && !parameters.is_empty() {
        parameters.remove(0);
    }
    parameters
}

fn captures(region: Function) -> Vec<Capture> {
    let capture = |parameter: Value| {
        let (_, index) = parameter.as_parameter().expect("it is one");
        let passing = match parameter.ty().space() {
            None => Passing::Number,
            Some(_) if region.parameter_attributes(index).has("nonnull") => Passing::Reference,
            Some(_) => Passing::Pointer,
        };
        // Where names repeat, a number ends the parameter's, but follows `.addr` in that of its copy.
        let mut stores =
            parameter.users().into_iter().filter_map(|it| it.matches(Opcode::LLVMStore));
        let copy = stores.next().map(|[_, to]| to.without_casts().name()).unwrap_or_default();
        Capture { passing, name: copy.rsplit_once(".addr").unwrap_or_default().0.to_owned() }
    };
    own_parameters(region).into_iter().map(capture).collect()
}

/// Gives the kernel the parameters that the host passes, and after them the others that it has, which are returned.
fn take_as_passed(kernel: Function, passed: &[Capture]) -> Option<Vec<Capture>> {
    let wanted = captures(kernel);
    if wanted == passed {
        return Some(Vec::new());
    }
    let named = |list: &[Capture], name: &str| {
        Vec::from_iter(list.iter().filter(|it| it.name == name).map(|it| it.passing))
    };
    // Those of one name, such as the lengths of arrays, have only their order to tell them apart.
    let is_clear = |it: &Capture| {
        let (own, hosts) = (named(&wanted, &it.name), named(passed, &it.name));
        !it.name.is_empty() && (own == hosts || own.len() == 1 && hosts.is_empty())
    };
    wanted.iter().all(is_clear).then_some(())?;
    let more = Vec::from_iter(wanted.iter().filter(|it| !passed.contains(it)).cloned());

    let mut left = Vec::from_iter(wanted.iter().zip(own_parameters(kernel)));
    let mut take = |capture: &Capture| {
        let at = left.iter().position(|(it, _)| *it == capture)?;
        Some(left.remove(at).1)
    };
    let mut parameters = Vec::from_iter(passed.iter().chain(&more).map(&mut take));
    let all = kernel.parameters();
    match is_environment_last() {
        true => parameters.push(all.last().copied()),
        false => parameters.insert(0, all.first().copied()),
    }
    kernel.rearrange_parameters(&parameters);
    Some(more)
}
