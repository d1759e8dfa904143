//! When a pick of straight-line code counts, in terms of the slots that earlier picks drew.

use std::collections::BTreeMap;
use std::ops::Range;

/// The place of a pick in its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub enum Guard {
    Always,
    /// One of these picks counted and drew one of these slots. No two of those can both happen.
    Drew(BTreeMap<Place, Vec<Range<u64>>>),
}

/// What is known of a pick.
pub struct Guarded {
    pub guard: Guard,
    pub slots: u64,
    pub chance: f64,
}

impl Guard {
    pub const NEVER: Guard = Guard::Drew(BTreeMap::new());

    pub fn drew(place: Place, slots: Range<u64>, picks: &[Guarded]) -> Guard {
        Guard::NEVER.or(Guard::Drew([(place, vec![slots])].into()), picks)
    }

    /// Any slot of a pick is the same as that pick's own guard, so branches that meet again are
    /// forgotten.
    pub fn or(self, other: Guard, picks: &[Guarded]) -> Guard {
        let (Guard::Drew(mut own), Guard::Drew(other)) = (self, other) else {
            return Guard::Always;
        };
        for (place, more) in other {
            let ranges = own.entry(place).or_default();
            ranges.extend(more);
            ranges.sort_unstable_by_key(|range| range.start);
            ranges.dedup_by(|next, kept| {
                let touches = kept.end == next.start;
                kept.end = if touches { next.end } else { kept.end };
                touches
            });
        }
        match own.iter().find(|(place, ranges)| ranges[0] == (0..picks[place.0].slots)) {
            Some((&place, _)) => {
                own.remove(&place);
                Guard::Drew(own).or(picks[place.0].guard.clone(), picks)
            }
            None => Guard::Drew(own),
        }
    }

    pub fn chance(&self, picks: &[Guarded]) -> f64 {
        let Guard::Drew(draws) = self else { return 1.0 };
        let of_pick = |(place, ranges): (&Place, &Vec<Range<u64>>)| {
            let slots: u64 = ranges.iter().map(|range| range.end - range.start).sum();
            picks[place.0].chance * slots as f64 / picks[place.0].slots as f64
        };
        draws.iter().map(of_pick).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn branches_that_meet_again_are_forgotten() {
        let mut picks = vec![Guarded { guard: Guard::Always, slots: 4, chance: 1.0 }];
        let [first, rest] = [0..1, 1..4].map(|slots| Guard::drew(Place(0), slots, &picks));
        picks.push(Guarded { guard: rest.clone(), slots: 3, chance: 0.75 });
        let [a, b] = [0..2, 2..3].map(|slots| Guard::drew(Place(1), slots, &picks));
        assert_eq!(b.clone().or(a.clone(), &picks), rest);
        let either = first.or(b, &picks);
        assert_eq!(either.chance(&picks), 0.5);
        assert_eq!(either.or(a, &picks), Guard::Always);
    }
}
