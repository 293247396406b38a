//! The card that a run's time is estimated for.

use std::path::PathBuf;

use gcnrt_abi::processor::TargetId;
use simulator_settings::Measures;
use simulator_timing::{CARDS, Card};

use crate::failure::{Failure, Result};
use crate::{check, terminal};

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "Estimating")]
#[command(next_help_heading = "Estimates (each of these chooses the simulator)")]
pub struct Options {
    /// Simulate this card, and estimate each launch's time on it: mi300a, mi300x, mi210 or rx6900xt
    #[arg(long, value_name = "CARD")]
    model: Option<&'static Card>,
    /// Write a page with the estimates: a timeline, a roofline, and the source with its costs. %p and %r as for --stats
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Options {
    /// The card, if a model is wanted. It must run one of `images`, if there are any. Without a name, it is the first that does.
    pub fn card(&self, images: &[TargetId]) -> Result<Option<&'static Card>> {
        let inherited = Measures::from_env();
        let named = self
            .model
            .map(Ok)
            .or(inherited.model.map(|name| name.parse()))
            .transpose()
            .map_err(Failure::unusable)?;
        if named.is_none() && self.report.is_none() && inherited.report.is_none() {
            return Ok(None);
        }
        let fits = |card: &&Card| {
            images.is_empty() || images.iter().any(|it| card.processor().runs(it.processor))
        };
        let built_for = Vec::from_iter(images.iter().map(|it| it.processor.name)).join(" and ");
        match (named, CARDS.iter().find(fits)) {
            (Some(card), _) if fits(&card) => Ok(Some(card)),
            (Some(card), other) => {
                let (product, processor) = (card.product, card.processor());
                let other =
                    other.map(|it| format!(", or pass --model {}", it.name)).unwrap_or_default();
                Err(Failure::unusable(format!(
                    "the {product} is a {processor}, but the code is for {built_for}"
                ))
                .help(format!("build it with --offload-arch={processor}{other}")))
            }
            (None, Some(card)) => {
                terminal::say(
                    "note",
                    format!("the report is for the {}; --model chooses another card", card.product),
                );
                Ok(Some(card))
            }
            (None, None) => Err(Failure::unusable(format!(
                "a report needs a model, and no card that has one is a {built_for}"
            ))
            .help(format!("build it for one of these: {}", Card::names()))),
        }
    }

    /// What the simulator is told.
    pub fn measures(&self, card: Option<&Card>) -> Result<Measures> {
        let nothing =
            "<!DOCTYPE html>\n<title>gcnrt</title>\n<p>The program has not used a device.</p>\n";
        let mut measures = Measures::from_env();
        measures.model = card.map(|card| card.name.into());
        if let Some(name) = &self.report {
            measures.report = Some(check::prepare_output(name, nothing)?);
        }
        Ok(measures)
    }
}
