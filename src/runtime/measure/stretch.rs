//! Random texts within given lengths.
//!
//! A few texts are first drawn by the odds of the rules. If none fits, a length is fixed and shared
//! out from the top down. Each term is handed a length that it has, so nothing is ever taken back
//! and the time is linear.
//!
//! Shape comes from who gets the bytes. A long share goes to the part that repeats the most, so a
//! list grows and a token does not. The other part is drawn by the odds of the rules, or gets a
//! share whose order of magnitude is random.

use super::lengths::lengths_of;
use super::normal_form::{Bounds, NormalForm, Production, Term, TermId, EMPTY};
use super::runs::Lengths;
use crate::runtime::generate::Rng;
use crate::runtime::tables::{make_room, Cause};
use std::collections::HashMap;
use std::sync::Arc;

/// The whole texts that are drawn before a length is fixed.
const FREE_DRAWS: usize = 8;
/// With no more bytes to spare than this, every production that fits keeps its odds.
const LITTLE: u64 = 16;
/// A smaller share is left to the odds of the rules.
const LEAST_SHARE: u64 = 32;

#[derive(Clone, Copy, Default)]
struct Habit {
    /// 0 for a finite term, and more than that of whatever it repeats.
    rank: u32,
    /// Whether it reaches a term that can hold two of itself.
    is_bushy: bool,
}

enum Due {
    Exactly(TermId, u64),
    /// What stands in `aside` from here on.
    Aside(usize),
}

/// Those of the symbols that were asked for, by their numbers.
pub type Stretches = HashMap<usize, Arc<Stretch>>;

pub struct Stretch {
    normal_form: NormalForm,
    bounds: Vec<Bounds>,
    lengths: Vec<Lengths>,
    habits: Vec<Habit>,
    /// For each sum, the running totals of its odds.
    totals: Vec<Vec<f64>>,
}

impl Stretch {
    pub fn new(normal_form: NormalForm) -> Result<Stretch, Cause> {
        let bounds = normal_form.bounds();
        let totals = normal_form
            .terms
            .iter()
            .map(|term| running_totals(term.productions().iter()))
            .collect();
        let lengths = lengths_of(&normal_form, &bounds)?;
        let habits = habits_of(&normal_form);
        Ok(Stretch { normal_form, bounds, lengths, habits, totals })
    }

    /// Nothing if some text is within `wanted`, and otherwise the nearest lengths on each side.
    pub fn misfit(&self, wanted: Bounds) -> Option<[Option<u64>; 2]> {
        let ends = |least, most| self.lengths().ends_within(least, most);
        let own = self.bounds[self.normal_form.root];
        let above = ends(wanted.least, u64::MAX)
            .map(|ends| ends.0)
            .or(Some(own.least).filter(|&least| least >= wanted.least));
        ends(wanted.least, wanted.most)
            .is_none()
            .then_some([ends(0, wanted.most).map(|ends| ends.1), above])
    }

    fn lengths(&self) -> &Lengths {
        &self.lengths[self.normal_form.root]
    }

    /// Appends a text within `wanted`, if random choice soon gives one.
    pub fn try_freely(&self, wanted: Bounds, rng: &mut Rng, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        (0..FREE_DRAWS).any(|_| {
            let drawn = self.draw_freely(self.normal_form.root, wanted.most, rng, out);
            let fits = drawn.is_some_and(|length| length >= wanted.least);
            out.truncate(if fits { out.len() } else { start });
            fits
        })
    }

    /// Appends a text of a random length within `wanted`, or else of the least length above that.
    pub fn write_within(
        &self,
        wanted: Bounds,
        rng: &mut Rng,
        out: &mut Vec<u8>,
    ) -> Result<(), Cause> {
        let ends = |most| self.lengths().ends_within(wanted.least, most);
        let next_above = || ends(u64::MAX).map(|(least, _)| (least, least));
        let (least, most) = ends(wanted.most).or_else(next_above).unwrap_or_default();
        let wanted = Bounds { least, most };
        let aim = wanted.least + rng.below_wide(wanted.most - wanted.least + 1);
        let below =
            self.lengths().ends_within(wanted.least, aim).map_or(wanted.least, |ends| ends.1);
        let above = self.lengths().ends_within(aim, wanted.most).map_or(wanted.most, |ends| ends.0);
        let length = if aim - below + rng.below_wide(2) <= above - aim { below } else { above };
        make_room(out, length as usize)?;
        let mut due = vec![Due::Exactly(self.normal_form.root, length)];
        let mut aside = Vec::new();
        while let Some(next) = due.pop() {
            match next {
                Due::Aside(start) => out.extend(aside.drain(start..)),
                Due::Exactly(_, 0) => {}
                Due::Exactly(term, length) => match self.choose(term, length, rng) {
                    Some(production) => due.extend(
                        self.split(term, production, length, rng, &mut aside).into_iter().rev(),
                    ),
                    None => write_leaf(&self.normal_form.terms[term], rng, out),
                },
            }
        }
        Ok(())
    }

    /// Appends a text by the odds of the rules and returns its length, unless that passes `most`.
    fn draw_freely(
        &self,
        term: TermId,
        most: u64,
        rng: &mut Rng,
        out: &mut Vec<u8>,
    ) -> Option<u64> {
        let least = |term: TermId| self.bounds[term].least;
        let start = out.len();
        let mut due = vec![term];
        let mut spare = most.checked_sub(least(term))?;
        while let Some(id) = due.pop() {
            match &self.normal_form.terms[id] {
                _ if self.bounds[id].most == 0 => {}
                Term::Sum(productions) => {
                    let [a, b] = productions[drawn_from(&self.totals[id], rng)].parts;
                    let Some(left) =
                        spare.checked_sub(least(a).saturating_add(least(b)) - least(id))
                    else {
                        out.truncate(start);
                        return None;
                    };
                    spare = left;
                    due.extend([b, a]);
                }
                leaf => write_leaf(leaf, rng, out),
            }
        }
        Some((out.len() - start) as u64)
    }

    /// A production of `term` that has `length`, unless it is no sum.
    fn choose(&self, term: TermId, length: u64, rng: &mut Rng) -> Option<Production> {
        let productions = self.normal_form.terms[term].productions();
        if productions.len() < 2 {
            return productions.first().copied();
        }
        let fits = |production: &&Production| {
            self.lengths[production.parts[0]]
                .share(&self.lengths[production.parts[1]], length, 0)
                .is_some()
        };
        let mut fitting = Vec::from_iter(productions.iter().filter(fits));
        if length - self.bounds[term].least > LITTLE {
            let rank = |production: &&Production| {
                self.habits[production.parts[0]].rank.max(self.habits[production.parts[1]].rank)
            };
            let highest = fitting.iter().map(rank).max()?;
            fitting.retain(|production| rank(production) == highest);
        }
        fitting
            .get(drawn_from(&running_totals(fitting.iter().copied()), rng))
            .map(|&&production| production)
    }

    /// Shares `length` out between the parts of a production of `term`.
    fn split(
        &self,
        term: TermId,
        production: Production,
        length: u64,
        rng: &mut Rng,
        aside: &mut Vec<u8>,
    ) -> [Due; 2] {
        let is_first_minor = self.is_first_minor(term, production);
        let [minor, major] = if is_first_minor {
            production.parts
        } else {
            [production.parts[1], production.parts[0]]
        };
        let start = aside.len();
        let most = length - self.bounds[major].least;
        let (share, is_free) = self.share_for(minor, major, length, rng);
        // A draw that outgrows its room is given that much instead, so no work is wasted on more.
        let room = if self.habits[minor].rank == 0 {
            most
        } else {
            most.min(self.bounds[minor].least + room_for_a_draw(rng))
        };
        let drawn = is_free.then(|| self.draw_freely(minor, room, rng, aside));
        let share = if drawn == Some(None) && self.habits[minor].rank > 0 { room } else { share };
        let drawn = drawn.flatten().filter(|&drawn| drawn >= share / 2);
        let (own, taken) = match drawn {
            Some(drawn) if self.lengths[major].has(length - drawn) => (Due::Aside(start), drawn),
            _ => {
                aside.truncate(start);
                let wanted = drawn.unwrap_or(share);
                let taken =
                    self.lengths[minor].share(&self.lengths[major], length, wanted).unwrap_or(0);
                (Due::Exactly(minor, taken), taken)
            }
        };
        let rest = Due::Exactly(major, length - taken);
        if is_first_minor {
            [own, rest]
        } else {
            [rest, own]
        }
    }

    /// The major part takes what the minor one leaves. Between equals, it is the rest of the list.
    fn is_first_minor(&self, term: TermId, production: Production) -> bool {
        let [first, second] =
            production.parts.map(|part| (self.habits[part].rank, self.spread(part)));
        let only_names = |production: &Production| production.parts == [EMPTY, term];
        let recurs_first = || {
            production.parts[0] == term
                || self.normal_form.terms[production.parts[0]].productions().iter().any(only_names)
        };
        first < second || first == second && !recurs_first()
    }

    fn spread(&self, term: TermId) -> u64 {
        let Bounds { least, most } = self.bounds[term];
        if most == u64::MAX {
            most
        } else {
            most - least
        }
    }

    /// The bytes for `minor`, and whether a text by the odds of the rules may take their place.
    /// Such a text must have half of them.
    fn share_for(&self, minor: TermId, major: TermId, length: u64, rng: &mut Rng) -> (u64, bool) {
        let own = self.habits[minor];
        let other = self.habits[major];
        let spare = length - self.bounds[minor].least - self.bounds[major].least;
        let doublings = u64::from(u64::BITS - spare.leading_zeros());
        let share = if other.rank == 0 {
            // Both are finite, so each must take about its part.
            let [own, other] = [minor, major].map(|part| u128::from(self.spread(part)));
            let fair = (u128::from(spare) * own / (own + other).max(1)) as u64;
            return (self.bounds[minor].least + fair / 2 + rng.below_wide(fair + 1), true);
        } else if own.rank == other.rank && rng.below(4) == 0 {
            rng.below_wide(spare)
        } else if own.rank == other.rank {
            of_any_magnitude(doublings.saturating_sub(1), rng)
        } else if own.is_bushy && rng.below(2) == 0 {
            of_any_magnitude(2 * doublings / 3, rng)
        } else {
            0
        };
        if share < LEAST_SHARE {
            (0, true)
        } else {
            (share, false)
        }
    }
}

/// Twice as much is half as likely.
fn room_for_a_draw(rng: &mut Rng) -> u64 {
    let least = 4 << (rng.draw() | 1 << 6).trailing_zeros();
    least + rng.below_wide(least)
}

/// Below 2 to the power of `doublings`.
fn of_any_magnitude(doublings: u64, rng: &mut Rng) -> u64 {
    let least = 1 << rng.below_wide(doublings);
    least + rng.below_wide(least)
}

fn write_leaf(leaf: &Term, rng: &mut Rng, out: &mut Vec<u8>) {
    leaf.write_nth(rng.below(leaf.variety() as usize) as u32, out);
}

fn running_totals<'a>(productions: impl Iterator<Item = &'a Production>) -> Vec<f64> {
    let add = |total: &mut f64, production: &Production| {
        *total += production.odds;
        Some(*total)
    };
    productions.scan(0.0, add).collect()
}

fn drawn_from(totals: &[f64], rng: &mut Rng) -> usize {
    let Some((total, earlier)) = totals.split_last().filter(|_| totals.len() > 1) else { return 0 };
    let drawn = total * ((rng.draw() >> 11) as f64 / (1u64 << 53) as f64);
    earlier.partition_point(|&total| total <= drawn)
}

fn habits_of(normal_form: &NormalForm) -> Vec<Habit> {
    let mut habits = vec![Habit::default(); normal_form.terms.len()];
    let scc_of = normal_form.scc_of();
    for (place, scc) in normal_form.sccs.iter().enumerate() {
        let mut habit = Habit::default();
        let mut branches = false;
        for production in scc.iter().flat_map(|&term| normal_form.terms[term].productions()) {
            let [a, b] = production.parts.map(|part| habits[part]);
            let inside = production.parts.iter().filter(|&&part| scc_of[part] == place).count();
            habit.rank = habit.rank.max(a.rank.max(b.rank) + u32::from(inside > 0));
            habit.is_bushy |= a.is_bushy || b.is_bushy;
            branches |= inside == 2;
        }
        habit =
            Habit { rank: habit.rank + u32::from(branches), is_bushy: habit.is_bushy || branches };
        scc.iter().for_each(|&term| habits[term] = habit);
    }
    habits
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{cases, normal_form};
    use super::*;

    fn of_length(stretch: &Stretch, length: u64, seed: u64) -> Vec<u8> {
        let mut text = Vec::new();
        let wanted = Bounds { least: length, most: length };
        stretch.write_within(wanted, &mut Rng::new(seed), &mut text).unwrap();
        text
    }

    #[test]
    fn every_length_that_exists_is_met_exactly_by_a_text_of_the_language() {
        for (seed, normal_form, texts) in cases(200, 8) {
            let stretch = Stretch::new(normal_form).unwrap();
            for length in (0..9).chain(500..510).filter(|&length| stretch.lengths().has(length)) {
                let text = of_length(&stretch, length, seed);
                assert_eq!(text.len() as u64, length, "seed {seed}");
                assert!(
                    texts.get(text.len()).is_none_or(|texts| texts.contains(&text)),
                    "seed {seed}"
                );
            }
        }
    }

    #[test]
    fn lists_grow_while_tokens_and_depth_stay_small_however_the_list_is_spelt() {
        for list in ["A|A,B", "A|B,A", "A|B,B"] {
            let stretch = Stretch::new(normal_form(&["[B]|C", list, "x|xC"])).unwrap();
            let text = of_length(&stretch, 100_000, 1);
            let depths = text.iter().scan(0, |depth, &byte| {
                *depth += i32::from(byte == b'[') - i32::from(byte == b']');
                Some(*depth)
            });
            let deepest = depths.max().unwrap();
            let tokens = text.split(|&byte| byte != b'x');
            assert!((5..100).contains(&deepest), "{list}: {deepest}");
            assert!(tokens.map(<[u8]>::len).max().unwrap() < 40, "{list}");
        }
    }
}
