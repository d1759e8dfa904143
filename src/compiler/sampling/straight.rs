//! Turns a symbol that does not recurse into straight-line code: table picks, with no loop or
//! branch.
//!
//! This is if-conversion (Allen, Kennedy, Porterfield and Warren). What all alternatives start or
//! end with is written once. The texts that they then start with share one table, and the slot that
//! is drawn from it says which alternative was taken. Invariant: every pick is always made, and
//! counts just when its guard holds. So the pass declines where most picks would be wasted.

use super::guard::{Guard, Guarded, Place};
use super::picks::{Mode, Pick, Picks};
use super::samples::{chunks, in_proportion, Outcome, Sample, Samples, LONGEST, MOST_JOINED};
use super::tally::{Tallies, Tally};
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::{Grammar, Item, RuleId};
use indexmap::IndexMap;
use std::rc::Rc;

const MOST_PICKS: usize = 64;
/// About what one move of a fused automaton costs. Past that, half of the picks must count.
const PICKS_TO_WASTE: f64 = 10.0;
/// The items that are looked at for one symbol, which also bounds the depth of recursion here.
const MOST_ITEMS: usize = 1000;

pub struct Straight {
    /// The most bytes in a text.
    pub longest: usize,
    pub tables: Vec<Pick>,
    /// One for each of `tables`.
    pub picks: Vec<Guarded>,
}

#[derive(Clone)]
enum Atom {
    /// With the rules that it came from.
    Sample(Rc<Sample>, Vec<RuleId>),
    Choice(RuleId),
    Capital,
}

/// The ways in which the code can come to some point.
#[derive(Default)]
struct Flow {
    guards: IndexMap<Mode, Guard, rustc_hash::FxBuildHasher>,
    longest: usize,
}

struct Straightener<'a> {
    grammar: &'a Grammar,
    samples: &'a Samples<'a>,
    picks: &'a mut Picks,
    tallies: &'a mut Tallies,
    code: Straight,
    /// What every text expands. The first pick takes it.
    first_tally: Tally,
    items_left: usize,
    work_left: &'a mut usize,
}

/// It may leave tables and tallies behind when it declines.
pub fn straighten(
    grammar: &Grammar,
    samples: &Samples<'_>,
    (symbol, mode): (RuleId, Mode),
    picks: &mut Picks,
    tallies: &mut Tallies,
    work_left: &mut usize,
) -> Option<Straight> {
    let code = Straight { longest: 0, tables: Vec::new(), picks: Vec::new() };
    let mut pass = Straightener {
        grammar,
        samples,
        picks,
        tallies,
        code,
        first_tally: Tally::default(),
        items_left: MOST_ITEMS,
        work_left,
    };
    let start = Flow { guards: IndexMap::from_iter([(mode, Guard::Always)]), longest: 0 };
    let Arm { atoms, tally } = pass.arm(&[Item::Call(symbol)])?;
    pass.first_tally = tally;
    let longest = pass.sequence(atoms, start)?.longest;
    let counting: f64 = pass.code.picks.iter().map(|pick| pick.chance).sum();
    let wasted = pass.code.picks.len() as f64 - counting;
    (wasted <= PICKS_TO_WASTE.max(counting)).then_some(Straight { longest, ..pass.code })
}

/// An alternative, with the symbols that it expands whatever its atoms come to.
#[derive(Default)]
struct Arm {
    atoms: Vec<Atom>,
    tally: Tally,
}

impl Straightener<'_> {
    fn arm(&mut self, items: &[Item]) -> Option<Arm> {
        let mut arm = Arm::default();
        self.extend(&mut arm, items).map(|()| arm)
    }

    fn extend(&mut self, arm: &mut Arm, items: &[Item]) -> Option<()> {
        let grammar = self.grammar;
        self.items_left = self.items_left.checked_sub(1 + items.len())?;
        for item in items {
            let sample = self.samples.of_item(item);
            let outcomes = sample.as_ref().map_or(1, |sample| sample.outcomes.len());
            *self.work_left = self.work_left.checked_sub(outcomes)?;
            match (item, sample) {
                (Item::Class(class), sample) => {
                    arm.atoms.push(Atom::Sample(sample?, vec![grammar[*class].owner]))
                }
                (_, Some(sample)) => {
                    arm.atoms.push(Atom::Sample(sample, item.callee().into_iter().collect()))
                }
                (Item::Text(text), None) => arm.atoms.extend(
                    chunks(Some(text).filter(|text| text.len() <= MOST_PICKS * LONGEST)?)
                        .map(Atom::text),
                ),
                (_, None) => {
                    let rule = item.callee().filter(|&rule| grammar.integers(rule).is_none())?;
                    arm.tally.enter(grammar, rule);
                    arm.atoms.extend(grammar[rule].capitalized.then_some(Atom::Capital));
                    match &grammar[rule].alternatives[..] {
                        [only] => self.extend(arm, &only.items)?,
                        _ => arm.atoms.push(Atom::Choice(rule)),
                    }
                }
            }
        }
        Some(())
    }

    fn sequence(&mut self, atoms: Vec<Atom>, flow: Flow) -> Option<Flow> {
        joined(atoms).into_iter().try_fold(flow, |flow, atom| match atom {
            Atom::Sample(sample, origins) => {
                self.pick(&[Sample::clone(&sample)], &origins, flow)?.pop()
            }
            Atom::Choice(rule) => self.choice(rule, flow),
            Atom::Capital => {
                let mut after = Flow { longest: flow.longest, ..Flow::default() };
                for (mode, guard) in flow.guards {
                    after.add(Mode { capital: true, ..mode }, guard, &self.code.picks);
                }
                Some(after)
            }
        })
    }

    fn choice(&mut self, rule: RuleId, flow: Flow) -> Option<Flow> {
        let alternatives = &self.grammar[rule].alternatives;
        let arms = alternatives.iter().map(|alternative| self.arm(&alternative.items));
        let mut arms: Vec<Arm> = arms.collect::<Option<_>>()?;
        let mut end = take_common_end(&mut arms);
        arms.iter_mut().for_each(|arm| arm.atoms.reverse());
        let start = take_common_end(&mut arms);
        arms.iter_mut().for_each(|arm| arm.atoms.reverse());
        end.reverse();

        let weights = Vec::from_iter(alternatives.iter().map(|alternative| alternative.weight));
        let flow = self.sequence(start, flow)?;
        let flow = self.branch(arms, &weights, flow)?;
        self.sequence(end, flow)
    }

    /// Picks an arm together with its first text, or alone if that takes too many slots.
    fn branch(&mut self, mut arms: Vec<Arm>, weights: &[u32], flow: Flow) -> Option<Flow> {
        arms.iter_mut().for_each(|arm| arm.atoms = joined(std::mem::take(&mut arm.atoms)));
        let lead = |arm: &Arm, with_text: bool| {
            let outcome =
                Outcome { fragment: Fragment::default(), tally: arm.tally.clone(), slots: 1 };
            let entry = Sample { outcomes: vec![outcome] };
            match arm.atoms.first() {
                Some(Atom::Sample(sample, _)) if with_text => entry.then(sample),
                _ => entry,
            }
        };
        let (with_text, leads) = [true, false].into_iter().find_map(|with_text| {
            Some((
                with_text,
                in_proportion(arms.iter().map(|arm| lead(arm, with_text)).collect(), weights)?,
            ))
        })?;
        let mut origins = Vec::new();
        for arm in arms.iter_mut().filter(|_| with_text) {
            if let Some(Atom::Sample(_, own)) = arm.atoms.first() {
                origins.extend(own);
                arm.atoms.remove(0);
            }
        }
        let mut after = Flow::default();
        for (flow, arm) in self.pick(&leads, &origins, flow)?.into_iter().zip(arms) {
            let end = self.sequence(arm.atoms, flow)?;
            after.longest = after.longest.max(end.longest);
            end.guards
                .into_iter()
                .for_each(|(mode, guard)| after.add(mode, guard, &self.code.picks));
        }
        Some(after)
    }

    /// One pick from all of `parts` for each mode of `flow`. It returns the flow after each part.
    fn pick(&mut self, parts: &[Sample], origins: &[RuleId], flow: Flow) -> Option<Vec<Flow>> {
        let mut flows =
            Vec::from_iter(parts.iter().map(|_| Flow { longest: flow.longest, ..Flow::default() }));
        for (mode, guard) in flow.guards {
            let mut written = Vec::new();
            for (part, sample) in parts.iter().enumerate() {
                written.extend(sample.outcomes.iter().map(|outcome| {
                    let (fragment, after) = mode.write(&outcome.fragment);
                    ((part, after), Outcome { fragment, ..outcome.clone() })
                }));
            }
            let first_tally = std::mem::take(&mut self.first_tally);
            written.iter_mut().for_each(|(_, outcome)| outcome.tally.merge(&first_tally));
            written.sort_by_key(|&((part, after), _)| (part, after.index()));
            if let [((_, after), only)] = &written[..] {
                if only.fragment.text.is_empty() && only.tally.0.is_empty() {
                    flows[0].add(*after, guard, &self.code.picks);
                    continue;
                }
            }
            let table = Rc::new(Sample {
                outcomes: written.iter().map(|(_, outcome)| outcome.clone()).collect(),
            });
            let place = Place(self.code.picks.len());
            let chance = guard.chance(&self.code.picks);
            (place.0 < MOST_PICKS).then_some(())?;
            self.code.tables.push(self.picks.intern(&table, origins, self.tallies)?);
            self.code.picks.push(Guarded { guard, slots: table.slots(), chance });
            let mut slot = 0;
            for ((part, after), outcome) in written {
                let drawn = Guard::drew(place, slot..slot + outcome.slots, &self.code.picks);
                flows[part].add(after, drawn, &self.code.picks);
                flows[part].longest =
                    flows[part].longest.max(flow.longest + outcome.fragment.text.len());
                slot += outcome.slots;
            }
        }
        Some(flows)
    }
}

impl Flow {
    fn add(&mut self, mode: Mode, guard: Guard, picks: &[Guarded]) {
        let known = self.guards.entry(mode).or_insert(Guard::NEVER);
        *known = std::mem::replace(known, Guard::NEVER).or(guard, picks);
    }
}

impl Atom {
    fn text(text: &str) -> Atom {
        Atom::Sample(Rc::new(Sample::evenly([Fragment::of(text)])), Vec::new())
    }
}

impl PartialEq for Atom {
    fn eq(&self, other: &Atom) -> bool {
        match (self, other) {
            (Atom::Sample(a, _), Atom::Sample(b, _)) => a == b,
            (Atom::Choice(a), Atom::Choice(b)) => a == b,
            _ => matches!((self, other), (Atom::Capital, Atom::Capital)),
        }
    }
}

/// The last comes first.
fn take_common_end(arms: &mut [Arm]) -> Vec<Atom> {
    let mut common = Vec::new();
    while let Some(last) =
        arms[0].atoms.last().filter(|&last| arms.iter().all(|arm| arm.atoms.last() == Some(last)))
    {
        common.push(last.clone());
        arms.iter_mut().for_each(|arm| drop(arm.atoms.pop()));
    }
    common
}

/// Neighbouring samples become one where that fits a table.
fn joined(atoms: Vec<Atom>) -> Vec<Atom> {
    let mut joined = Vec::new();
    for atom in atoms {
        if let (Some(Atom::Sample(last, origins)), Atom::Sample(next, more)) =
            (joined.last_mut(), &atom)
        {
            let most = MOST_JOINED.max(last.outcomes.len()).max(next.outcomes.len());
            if let Some(both) = last
                .can_join(next, most)
                .then(|| last.then(next))
                .filter(|both| both.longest() <= LONGEST)
            {
                *last = Rc::new(both);
                origins.extend(more);
                continue;
            }
        }
        joined.push(atom);
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::super::picks::Position;
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use std::collections::BTreeMap;

    /// The number of picks, and each text with its chance. A word that starts with a capital is
    /// made too long to share a piece with another.
    fn odds(rules: &str) -> Option<(usize, BTreeMap<String, f64>)> {
        let padding = "_".repeat(LONGEST / 2);
        let padded = rules
            .chars()
            .map(|letter| format!("{letter}{}", if letter.is_uppercase() { &padding } else { "" }));
        let (grammar, facts) = lowered(&String::from_iter(padded));
        let start = (RuleId(0), Mode { position: Position::Start, capital: false });
        let mut picks = Picks::default();
        let code = straighten(
            &grammar,
            &Samples::of(&grammar, &facts),
            start,
            &mut picks,
            &mut Tallies::default(),
            &mut 100_000,
        )?;

        let mut runs = vec![(String::new(), BTreeMap::<Place, u64>::new(), 1.0)];
        for (place, (table, pick)) in code.tables.iter().zip(&code.picks).enumerate() {
            for (text, drawn, chance) in std::mem::take(&mut runs) {
                let holds = match &pick.guard {
                    Guard::Always => true,
                    Guard::Drew(draws) => drawn.iter().any(|(place, slot)| {
                        draws.get(place).into_iter().flatten().any(|range| range.contains(slot))
                    }),
                };
                let mut slot = 0;
                for piece in picks.tables[table.0].pieces.iter().filter(|_| holds) {
                    let drawn = drawn.clone().into_iter().chain([(Place(place), slot)]).collect();
                    runs.push((
                        text.clone() + &piece.text,
                        drawn,
                        chance * piece.slots as f64 / pick.slots as f64,
                    ));
                    slot += piece.slots as u64;
                }
                runs.extend((!holds).then_some((text, drawn, chance)));
            }
        }
        assert!(runs.iter().all(|run| run.0.len() <= code.longest));
        let mut odds = BTreeMap::new();
        runs.into_iter().for_each(|(text, _, chance)| {
            *odds.entry(text.replace('_', "")).or_default() += chance
        });
        Some((code.picks.len(), odds))
    }

    fn owned<const N: usize>(odds: [(&str, f64); N]) -> BTreeMap<String, f64> {
        odds.map(|(text, chance)| (text.to_owned(), chance)).into()
    }

    #[test]
    fn what_alternatives_share_is_picked_once_and_the_rest_keeps_its_odds() {
        let found = odds("<s> ::= <n> V <n> Z %weight 3 | <n> W Z\n<n> ::= A | B");
        let long = 3.0 / 16.0;
        let short = 1.0 / 8.0;
        let expected = [
            ("A V A Z", long),
            ("A V B Z", long),
            ("B V A Z", long),
            ("B V B Z", long),
            ("A W Z", short),
            ("B W Z", short),
        ];
        assert_eq!(found, Some((4, owned(expected))));
    }

    #[test]
    fn a_gap_is_a_space_only_where_a_text_came_before_it() {
        let (_, found) = odds("<s> ::= <o> <p> C\n<o> ::= A | ε\n<p> ::= B | ε").unwrap();
        assert_eq!(found, owned([("A B C", 0.25), ("A C", 0.25), ("B C", 0.25), ("C", 0.25)]));
    }

    #[test]
    fn it_declines_where_most_picks_would_be_wasted() {
        let rule = |count: u8| {
            Vec::from_iter((b'A'..b'A' + count).map(|letter| format!("{0} {0}", letter as char)))
                .join(" | ")
        };
        assert!(odds(&format!("<s> ::= {}", rule(8))).is_some());
        assert!(odds(&format!("<s> ::= {}", rule(20))).is_none());
    }
}
