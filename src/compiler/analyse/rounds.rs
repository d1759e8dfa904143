//! Shares the work of the search out among the conflicts.

use super::bounds::Bounds;
use super::rules::{LrItem, Rules};
use super::seams::Shortest;
use super::search::{Outcome, Search};
use super::witness::Witness;

const MOST_STATES: usize = 500_000;
/// What is left to look for a shorter text, once there is one.
const MOST_AFTER_A_TEXT: usize = 100_000;
/// For each conflict that is searched alone. Each further round has four times as many.
const FIRST_SHARE: usize = 250;

pub struct Finding {
    /// With the length that the search gives it.
    pub witness: Option<(Witness, u32)>,
    /// No text shorter than this is ambiguous.
    pub cleared: u32,
}

/// Searches from all conflicts at once, or else from each alone. That repeats work, but a conflict
/// with countless short texts and no ambiguous one cannot then starve the others.
pub fn search(
    rules: &Rules,
    shortest: &Shortest<'_>,
    bounds: &Bounds<'_>,
    conflicts: &[[LrItem; 2]],
    is_each_alone: bool,
    max_len: u32,
    is_valid: &dyn Fn(&Witness) -> bool,
) -> Finding {
    let (together, mut share) =
        if is_each_alone { (1, FIRST_SHARE) } else { (conflicts.len().max(1), MOST_STATES) };
    // Each with the length below which it has no text.
    let mut open = Vec::from_iter(conflicts.chunks(together).map(|some| (some, 0)));
    let mut witness = None;
    let mut too_long = max_len + 1;
    let mut cleared = too_long;
    let mut left = MOST_STATES;
    while left > 0 && !open.is_empty() {
        open.retain_mut(|(some, below)| {
            if left == 0 || *below >= too_long {
                return *below < too_long;
            }
            let mut search = Search::new(rules, shortest, bounds, too_long - 1, share.min(left));
            let outcome = search.run(some);
            left = left.saturating_sub(search.size);
            match outcome {
                Outcome::NoneBelow(len) => *below = len.max(*below),
                Outcome::Found(events, len) => {
                    cleared = cleared.min(len);
                    // The search keeps one text for each state, so it has no other to offer.
                    let found = Witness::of(&events, rules, shortest);
                    if is_valid(&found) {
                        (witness, too_long) = (Some((found, len)), len);
                        left = left.min(MOST_AFTER_A_TEXT);
                    }
                    return false;
                }
            }
            *below < too_long
        });
        share *= 4;
    }
    Finding { witness, cleared: open.iter().map(|it| it.1).fold(cleared, u32::min) }
}
