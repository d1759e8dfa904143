//! Sets of lengths as unions of arithmetic progressions.

use std::collections::BTreeMap;

/// Longer lengths are left out, so a progression that comes this far stands for an endless one.
pub const HORIZON: u64 = 1 << 40;

/// `first`, and every `step` from there to `last`. A single length has the step 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progression {
    pub first: u64,
    pub last: u64,
    pub step: u64,
}

impl Progression {
    /// As far as `most` and the horizon allow.
    pub fn new(first: u64, most: u64, step: u64) -> Option<Progression> {
        let last = first + most.min(HORIZON).checked_sub(first)? / step * step;
        Some(Progression { first, last, step: if first == last { 1 } else { step } })
    }

    pub fn only(length: u64) -> Progression {
        Progression { first: length, last: length, step: 1 }
    }

    fn count(self) -> u64 {
        (self.last - self.first) / self.step + 1
    }

    pub fn has(self, length: u64) -> bool {
        (self.first..=self.last).contains(&length)
            && (length - self.first).is_multiple_of(self.step)
    }

    /// Whether it has all of `other` from the first of that to its own last.
    pub fn swallows_start_of(self, other: Progression) -> bool {
        self.has(other.first) && other.step.is_multiple_of(self.step)
    }

    /// The part of it from `least` to `most`.
    fn within(self, least: u64, most: u64) -> Option<Progression> {
        let skipped = least.min(HORIZON + 1).saturating_sub(self.first).div_ceil(self.step);
        Progression::new(self.first + skipped * self.step, self.last.min(most), self.step)
    }

    /// Into how many parts `other` must be dealt for each sum with this to have this step.
    fn hands_for(self, other: Progression) -> u64 {
        let common = common_divisor(self.step, other.step);
        let fills_each_step = self.count() >= other.step / common;
        if fills_each_step {
            other.count().min(self.step / common)
        } else {
            other.count()
        }
    }

    /// Every sum of one of these and one of `other`.
    pub fn plus(self, other: Progression) -> impl Iterator<Item = Progression> {
        let (kept, dealt) = if self.hands_for(other) <= other.hands_for(self) {
            (self, other)
        } else {
            (other, self)
        };
        let hands = kept.hands_for(dealt);
        (0..hands).map_while(move |hand| {
            let hand =
                Progression::new(dealt.first + hand * dealt.step, dealt.last, hands * dealt.step)?;
            Progression::new(kept.first + hand.first, kept.last + hand.last, kept.step)
        })
    }

    /// The length of these that is nearest `wanted` and leaves one of `other` out of `total`.
    fn share(self, other: Progression, total: u64, wanted: u64) -> Option<u64> {
        let own = self.within(total.saturating_sub(other.last), total.checked_sub(other.first)?)?;
        if own.step < other.step && own.count() > 1 {
            return Some(total - other.share(own, total, total.saturating_sub(wanted))?);
        }
        let nearest = wanted.clamp(own.first, own.last);
        let tries = other.step.min(own.count()) as usize;
        let nearest = nearest - (nearest - own.first) % own.step;
        let leaves_one = |share: &u64| other.has(total - share);
        let step = own.step as usize;
        let up = (nearest..=own.last).step_by(step).take(tries).find(leaves_one);
        let down = (own.first..=nearest).rev().step_by(step).take(tries).find(leaves_one);
        up.into_iter().chain(down).min_by_key(|share| share.abs_diff(wanted))
    }
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        common_divisor(b, a % b)
    }
}

/// The progressions may overlap.
#[derive(Clone, Debug, Default)]
pub struct Lengths(pub Vec<Progression>);

impl Lengths {
    /// The same lengths in fewer progressions, though not always the fewest. It gives `None` if
    /// that takes more than the steps that are left.
    pub fn tidied(parts: Vec<Progression>, steps_left: &mut usize) -> Option<Lengths> {
        let parts = merged(parts);
        let (long, mut parts): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| part.count() > 1);
        *steps_left = steps_left.checked_sub(long.len() * (long.len() + parts.len()))?;
        parts.retain(|single| !long.iter().any(|part| part.has(single.first)));
        for &part in &long {
            let finer = long.iter().filter(|other| other.step < part.step);
            match finer.copied().try_fold(part, without_ends_in) {
                Some(pair) if pair.count() == 2 => {
                    parts.extend([pair.first, pair.last].map(Progression::only))
                }
                rest => parts.extend(rest),
            }
        }
        Some(Lengths(with_singles_strung(merged(parts))))
    }

    pub fn has(&self, length: u64) -> bool {
        self.0.iter().any(|part| part.has(length))
    }

    /// The least and the most of those from `least` to `most`.
    pub fn ends_within(&self, least: u64, most: u64) -> Option<(u64, u64)> {
        let parts = self.0.iter().filter_map(|part| part.within(least, most));
        parts.map(|part| (part.first, part.last)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The length of these that is nearest `wanted` and leaves one of `others` out of `total`.
    pub fn share(&self, others: &Lengths, total: u64, wanted: u64) -> Option<u64> {
        let pairs = self.0.iter().flat_map(|own| others.0.iter().map(move |other| (own, other)));
        let shares = pairs.filter_map(|(own, &other)| own.share(other, total, wanted));
        shares.min_by_key(|share| share.abs_diff(wanted))
    }
}

/// Joins those that go on from each other in the same step.
fn merged(mut parts: Vec<Progression>) -> Vec<Progression> {
    let lane = |part: &Progression| (part.step, part.first % part.step);
    parts.sort_unstable_by_key(|part| (lane(part), part.first));
    parts.dedup_by(|next, kept| {
        let goes_on = lane(next) == lane(kept) && next.first <= kept.last + kept.step;
        kept.last = if goes_on { kept.last.max(next.last) } else { kept.last };
        goes_on
    });
    parts
}

fn without_ends_in(part: Progression, other: Progression) -> Option<Progression> {
    if other.swallows_start_of(part) {
        part.within(other.last + 1, part.last)
    } else if other.has(part.last) && part.step.is_multiple_of(other.step) {
        part.within(part.first, other.first.checked_sub(1)?)
    } else {
        Some(part)
    }
}

/// Puts each single length at an end of a progression, or in a new one with two others.
fn with_singles_strung(parts: Vec<Progression>) -> Vec<Progression> {
    let (singles, mut long): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.count() == 1);
    let mut singles = BTreeMap::from_iter(singles.into_iter().map(|single| (single.first, single)));
    for part in &mut long {
        while let Some(before) = singles.remove(&part.first.wrapping_sub(part.step)) {
            part.first = before.first;
        }
        while let Some(after) = singles.remove(&(part.last + part.step)) {
            part.last = after.last;
        }
    }
    let singles = Vec::from_iter(singles.into_keys());
    let mut rest = &singles[..];
    while let [first, later @ ..] = rest {
        let step = later.first().map_or(1, |second| second - first);
        let steps = rest.windows(2).take_while(|pair| pair[1] - pair[0] == step).count();
        let last = if steps < 2 { 0 } else { steps };
        long.extend(Progression::new(*first, rest[last], step));
        rest = &later[last..];
    }
    long
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{rngs::StdRng, RngExt, SeedableRng};
    use std::collections::BTreeSet;

    fn random_parts(rng: &mut StdRng) -> Vec<Progression> {
        let part = |_| {
            let first = rng.random_range(0..30);
            let step = rng.random_range(1..8);
            Progression::new(first, first + step * rng.random_range(0..3u64).pow(3), step)
        };
        (0..4).filter_map(part).collect()
    }

    fn tidied(parts: Vec<Progression>) -> Lengths {
        Lengths::tidied(parts, &mut 1_000_000).unwrap()
    }

    fn members(parts: &[Progression]) -> BTreeSet<u64> {
        parts.iter().flat_map(|part| (part.first..=part.last).step_by(part.step as usize)).collect()
    }

    #[test]
    fn sums_tidying_and_shares_agree_with_plain_sets() {
        for seed in 0..500 {
            let rng = &mut StdRng::seed_from_u64(seed);
            let (a, b) = (random_parts(rng), random_parts(rng));
            let in_a = members(&a);
            let in_b = members(&b);
            let sums = a.iter().flat_map(|x| b.iter().flat_map(|&y| x.plus(y)));
            let expected =
                BTreeSet::from_iter(in_a.iter().flat_map(|x| in_b.iter().map(move |y| x + y)));
            assert_eq!(members(&tidied(sums.collect()).0), expected, "seed {seed}");

            let a = tidied(a);
            let b = tidied(b);
            let wanted = rng.random_range(0..60);
            assert_eq!(members(&a.0), in_a, "seed {seed}");
            for total in 0..100 {
                let share = a.share(&b, total, wanted);
                assert_eq!(share.is_some(), expected.contains(&total), "seed {seed}, {total}");
                assert!(
                    share.is_none_or(|own| in_a.contains(&own) && in_b.contains(&(total - own)))
                );
            }
        }
    }

    #[test]
    fn a_long_count_stays_one_progression() {
        let turns = (0..1000).fold(Lengths::default(), |rest, _| {
            let longer = rest.0.iter().flat_map(|part| part.plus(Progression::only(6)));
            tidied(longer.chain([Progression::only(6)]).collect())
        });
        assert_eq!(turns.0, [Progression { first: 6, last: 6000, step: 6 }]);
    }
}
