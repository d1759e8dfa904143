//! Finds the best count table that can be afforded.

use super::count_table::CountTable;
use super::determinise::determinise;
use super::estimate::Estimate;
use super::unambiguous::is_surely_unambiguous;
use crate::runtime::measure::{Bounds, NormalForm};
use crate::runtime::tables::{Cause, ErrorKind};

const UNCOUNTABLE: Cause = Cause(
    ErrorKind::WorkLimit,
    "has too many derivations to count within the limits, at any length",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Texts,
    Derivations,
}

pub fn survey(normal_form: &NormalForm, wanted: Bounds) -> Result<(CountTable, Counted), Cause> {
    let own = normal_form.bounds()[normal_form.root];
    // Where every text is wanted, their lengths do not matter.
    let is_flat = wanted.least <= own.least && own.most <= wanted.most && own.most < u64::MAX;
    let wanted = Bounds { most: wanted.most.min(own.most), ..wanted };
    let mut reach = None;
    let mut take = |normal_form: &NormalForm, counted: Counted| {
        let estimate = Estimate::new(normal_form, is_flat);
        let within = if is_flat { Bounds { least: 0, most: 0 } } else { wanted };
        if estimate.affords(normal_form, within.most) {
            return Some((CountTable::new(normal_form.clone(), &estimate, within), counted));
        }
        reach = reach.max(Estimate::new(normal_form, false).reach(normal_form, wanted.most));
        None
    };
    let is_unambiguous = is_surely_unambiguous(normal_form);
    let found = (is_unambiguous.then(|| take(normal_form, Counted::Texts)).flatten())
        .or_else(|| take(&determinise(normal_form, wanted.most)?, Counted::Texts))
        .or_else(|| take(Some(normal_form).filter(|_| !is_unambiguous)?, Counted::Derivations));
    found.ok_or(reach.map_or(UNCOUNTABLE, |bytes| {
        Cause(ErrorKind::TooLongToCount(bytes as usize), "can be counted only up to a length of")
    }))
}
