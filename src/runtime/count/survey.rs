//! Finds the best census that can be afforded.

use super::count_table::Census;
use super::determinise::determinise;
use super::estimate::Frame;
use super::unambiguous::is_surely_unambiguous;
use crate::runtime::measure::{Bounds, Equations};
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

pub fn survey(equations: &Equations, wanted: Bounds) -> Result<(Census, Counted), Cause> {
    let own = equations.bounds()[equations.root];
    // Where every text is wanted, their lengths do not matter.
    let is_flat = wanted.least <= own.least && own.most <= wanted.most && own.most < u64::MAX;
    let wanted = Bounds { most: wanted.most.min(own.most), ..wanted };
    let mut reach = None;
    let mut take = |equations: &Equations, counted: Counted| {
        let frame = Frame::new(equations, is_flat);
        let within = if is_flat { Bounds { least: 0, most: 0 } } else { wanted };
        if frame.affords(equations, within.most) {
            return Some((Census::new(equations.clone(), &frame, within), counted));
        }
        reach = reach.max(Frame::new(equations, false).reach(equations, wanted.most));
        None
    };
    let is_unambiguous = is_surely_unambiguous(equations);
    let found = (is_unambiguous.then(|| take(equations, Counted::Texts)).flatten())
        .or_else(|| take(&determinise(equations, wanted.most)?, Counted::Texts))
        .or_else(|| take(Some(equations).filter(|_| !is_unambiguous)?, Counted::Derivations));
    found.ok_or(reach.map_or(UNCOUNTABLE, |bytes| {
        Cause(ErrorKind::TooLongToCount(bytes as usize), "can be counted only up to a length of")
    }))
}
