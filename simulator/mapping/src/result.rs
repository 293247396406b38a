//! Copies back of what a kernel has computed from memory that nothing wrote.

use std::ops::Range;

use simulator_report::{Finding, lock};

use crate::mapping::Shared;
use crate::table::{self, Holder};
use crate::{finding_of, memory, site_detail};

/// What to report if the host's `addresses` of `mapping` are copied back as they now are.
pub fn if_copied_back(mapping: &Shared, addresses: &Range<u64>) -> Option<Finding> {
    let on_device = lock(mapping).to_device(addresses);
    let (diagnosis, store) = simulator::check::spoilt_result(&*memory()?, on_device)?;
    let result = lock(mapping).variable(addresses.start).to_string();
    let mut finding = finding_of(&diagnosis);
    finding.details.insert(0, site_detail("", &store));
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
