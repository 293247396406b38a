//! Copies back of what a kernel has computed from memory that nothing wrote.

use std::ops::Range;

use simulator_report::{Finding, lock};

use crate::mapping::Shared;
use crate::table::{self, Holder};
use crate::{memory, site_detail};

/// What to report if the host's `addresses` of `mapping` are copied back as they now are.
pub fn if_copied_back(mapping: &Shared, addresses: &Range<u64>) -> Option<Finding> {
    let (on_device, result) = {
        let mapping = lock(mapping);
        let Range { start, end } = mapping.offsets(addresses);
        (
            mapping.on_device + start as u64..mapping.on_device + end as u64,
            mapping.variable(addresses.start).to_string(),
        )
    };
    let (diagnosis, store) = simulator::check::spoilt_result(&*memory()?, on_device)?;
    let mut finding = Finding {
        help: diagnosis.help(),
        ..Finding::error(diagnosis.kind(), diagnosis.to_string())
    };
    finding.details.push(site_detail("", &store));
    finding
        .details
        .extend(diagnosis.other_site().map(|(part, site)| site_detail(&format!("{part}: "), site)));
    let mut source = "uninitialised device memory".into();
    if let Some(address) = diagnosis.address()
        && let (_, Holder::Mapping(input)) = table::at_device(address)
    {
        let input = lock(&input);
        source = format!("{}, which nothing wrote", input.element(input.to_host(address)));
        finding.details.push(input.detail(input.to_host(address)));
    }
    finding.message =
        format!("{result} is copied back with a value that was computed from {source}");
    Some(finding)
}
