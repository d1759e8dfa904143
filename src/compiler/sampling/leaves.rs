//! Grows the tree of choices of one fused state, always at its likeliest leaf.
//!
//! Each leaf carries the exact probability of its path. Small sub-languages are not
//! branched over, but picked from tables.

use super::finishing::{finishing_alternatives, Pace};
use super::picks::{Mode, MOST_SLOTS_PER_DRAW};
use super::samples::{chunks, Sample, Samples};
use super::tally::Tally;
use super::unroll::{unroll, Unrolled};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::growth::Growth;
use crate::compiler::ir::{Alternative, ClassId, Grammar, Item, PerRule, RuleId, RuleKind};
use crate::format::PIECE_BLOCK;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Neighbouring picks become one if that has no more outcomes than this.
const MOST_MERGED: usize = 32;

/// One thing that remains to be written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task<'a> {
    Text(&'a str),
    Gap,
    Class(ClassId),
    Call(RuleId),
    /// The two samples of an unrolled loop.
    Ending(RuleId),
    GoingOn(RuleId),
    /// What follows belongs to a caller, and goes on the stack as a state of its own.
    Return,
}

/// A path through a state's tree of choices.
#[derive(Clone)]
pub struct Leaf<'a> {
    pub probability: f64,
    pub picks: Vec<(Rc<Sample>, Vec<RuleId>)>,
    pub tally: Tally,
    pub mode: Mode,
    /// The next one last.
    pub tasks: Vec<Task<'a>>,
}

/// A sample as bytes, and the mode that it leaves.
type Written = (Rc<Sample>, Mode);

pub struct Grower<'a> {
    grammar: &'a Grammar,
    pub samples: Samples<'a>,
    /// Whether a symbol can be called inside itself other than last.
    nests: PerRule<bool>,
    unrolled: FxHashMap<RuleId, Option<Unrolled>>,
    written: FxHashMap<(Task<'a>, Mode), Option<Written>>,
    finishing: PerRule<Vec<usize>>,
    pub pace: Pace,
    pub most_picks: usize,
    pub work_left: usize,
}

impl<'a> Grower<'a> {
    pub fn new(grammar: &'a Grammar, facts: &Facts, growth: &Growth) -> Self {
        let nests_itself = |&rule: &RuleId| {
            let recurs = |callee: RuleId| facts.component[callee] == facts.component[rule];
            let recurs_early = |alternative: &Alternative| {
                alternative.items.iter().rev().skip(1).filter_map(Item::callee).any(recurs)
            };
            grammar[rule].alternatives.iter().any(recurs_early)
        };
        let nesting: Vec<bool> =
            facts.components.iter().map(|members| members.iter().any(nests_itself)).collect();
        let nests =
            |rule: RuleId| grammar[rule].kind == RuleKind::Symbol && nesting[facts.component[rule]];
        Grower {
            grammar,
            samples: Samples::of(grammar, facts),
            nests: PerRule(grammar.rule_ids().map(nests).collect()),
            unrolled: FxHashMap::default(),
            written: FxHashMap::default(),
            finishing: finishing_alternatives(grammar, facts, growth),
            pace: Pace::Free,
            most_picks: 0,
            work_left: 0,
        }
    }

    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    pub fn grow(&mut self, mut root: Leaf<'a>, fan_out: usize) -> Option<Vec<Leaf<'a>>> {
        let first_branch = self.advance(&mut root)?;
        let mut leaves = vec![(root, first_branch)];
        loop {
            let grammar = self.grammar;
            let fits = |rule: RuleId| {
                leaves.len() == 1 || leaves.len() + self.options(rule) - 1 <= fan_out
            };
            let open = (0..leaves.len())
                .filter_map(|index| Some((index, leaves[index].1.filter(|&rule| fits(rule))?)));
            let Some((index, rule)) =
                open.max_by(|a, b| leaves[a.0].0.probability.total_cmp(&leaves[b.0].0.probability))
            else {
                return Some(leaves.into_iter().map(|(leaf, _)| leaf).collect());
            };
            let (parent, _) = leaves.swap_remove(index);
            if let Some(branches) = self.unrolled_branches(&parent, rule) {
                for mut leaf in branches {
                    self.spend(leaf.tasks.len())?;
                    let branch = self.advance(&mut leaf)?;
                    leaves.push((leaf, branch));
                }
                continue;
            }
            let numbers = Vec::from_iter(
                (0..self.options(rule)).map(|option| self.alternative(rule, option)),
            );
            let weight = |number: usize| f64::from(grammar[rule].alternatives[number].weight);
            let total_weight: f64 = numbers.iter().copied().map(weight).sum();
            for number in numbers {
                let mut leaf = parent.clone();
                leaf.probability *= weight(number) / total_weight;
                self.expand(&mut leaf, rule, number)?;
                let branch = self.advance(&mut leaf)?;
                leaves.push((leaf, branch));
            }
        }
    }

    /// How many alternatives of `rule` the pace allows.
    fn options(&self, rule: RuleId) -> usize {
        match self.pace {
            Pace::Free => self.grammar[rule].alternatives.len(),
            Pace::Finishing => self.finishing[rule].len(),
        }
    }

    fn alternative(&self, rule: RuleId, option: usize) -> usize {
        match self.pace {
            Pace::Free => option,
            Pace::Finishing => self.finishing[rule][option],
        }
    }

    /// The two ways on from `parent`, if its next task is a loop that can be unrolled in its mode.
    fn unrolled_branches(&mut self, parent: &Leaf<'a>, rule: RuleId) -> Option<[Leaf<'a>; 2]> {
        (self.options(rule) == self.grammar[rule].alternatives.len()).then_some(())?;
        let unrolled = self
            .unrolled
            .entry(rule)
            .or_insert_with(|| unroll(self.grammar, &mut self.samples, rule));
        let chance = unrolled.as_ref()?.chance_to_go_on;
        self.write(Task::Ending(rule), parent.mode)
            .and(self.write(Task::GoingOn(rule), parent.mode))?;
        let [mut ending, mut going_on] = [1.0 - chance, chance]
            .map(|share| Leaf { probability: parent.probability * share, ..parent.clone() });
        ending.tasks.pop();
        ending.tasks.push(Task::Ending(rule));
        going_on.tasks.push(Task::GoingOn(rule));
        Some([ending, going_on])
    }

    /// Does the leaf's tasks until it is full or comes to a choice, and returns that choice's rule.
    fn advance(&mut self, leaf: &mut Leaf<'a>) -> Option<Option<RuleId>> {
        while let Some(&task) = leaf.tasks.last() {
            self.spend(1)?;
            if task == Task::Return {
                leaf.tasks.pop();
            } else if let Some((sample, mode)) = self.write(task, leaf.mode) {
                if !self.add_pick(leaf, &sample, task)? {
                    break;
                }
                leaf.mode = mode;
                leaf.tasks.pop();
            } else {
                // A class or a range that is too large for a table ends the try.
                let rule = task.callee().filter(|&rule| self.grammar.integers(rule).is_none())?;
                // A move pushes two states at most, which also keeps the states finite.
                if self.needs_return(leaf, rule) && leaf.tasks.contains(&Task::Return) {
                    break;
                }
                if self.options(rule) > 1 {
                    return Some(Some(rule));
                }
                self.expand(leaf, rule, self.alternative(rule, 0))?;
            }
        }
        Some(None)
    }

    /// Whether the call of `rule` that is the leaf's next task has to come back to it.
    fn needs_return(&self, leaf: &Leaf<'a>, rule: RuleId) -> bool {
        self.nests[rule] && !matches!(leaf.tasks[..], [_] | [.., Task::Return, _])
    }

    fn expand(&mut self, leaf: &mut Leaf<'a>, rule: RuleId, alternative: usize) -> Option<()> {
        let needs_return = self.needs_return(leaf, rule);
        leaf.tasks.pop();
        leaf.tasks.extend(needs_return.then_some(Task::Return));
        leaf.tally.enter(self.grammar, rule);
        leaf.mode.capital |= self.grammar[rule].capitalized;
        let first = leaf.tasks.len();
        for item in &self.grammar[rule].alternatives[alternative].items {
            match item {
                Item::Text(text) => leaf.tasks.extend(chunks(text).map(Task::Text)),
                Item::Gap(_) => leaf.tasks.push(Task::Gap),
                Item::Class(class) => leaf.tasks.push(Task::Class(*class)),
                Item::Call(callee) => leaf.tasks.push(Task::Call(*callee)),
            }
        }
        leaf.tasks[first..].reverse();
        self.spend(8 + leaf.tasks.len())
    }

    /// The table for `task` in `mode` and the mode after it, if it has one.
    fn write(&mut self, task: Task<'a>, mode: Mode) -> Option<Written> {
        let written = self.written.entry((task, mode)).or_insert_with(|| {
            let sample = match task {
                Task::Text(text) => Rc::new(Sample::evenly([Fragment::of(text)])),
                Task::Gap | Task::Return => Rc::new(Sample::evenly([Fragment::gap()])),
                Task::Class(class) => self.samples.of_item(&Item::Class(class))?,
                Task::Call(rule) => self.samples.of_rule[rule].clone()?,
                Task::Ending(rule) => Rc::clone(&self.unrolled.get(&rule)?.as_ref()?.ending),
                Task::GoingOn(rule) => Rc::clone(&self.unrolled.get(&rule)?.as_ref()?.going_on),
            };
            self.work_left = self.work_left.saturating_sub(sample.outcomes.len());
            mode.apply(&sample).map(|(sample, mode)| (Rc::new(sample), mode))
        });
        written.clone()
    }

    /// Returns whether the leaf had room for it.
    fn add_pick(
        &mut self,
        leaf: &mut Leaf<'a>,
        sample: &Rc<Sample>,
        task: Task<'a>,
    ) -> Option<bool> {
        let origin = match task {
            Task::Class(class) => Some(self.grammar[class].owner),
            _ => task.callee(),
        };
        self.spend(sample.outcomes.len() / 8)?;
        let slots =
            leaf.picks.iter().fold(sample.slots(), |slots, (earlier, _)| slots * earlier.slots());
        let is_full = leaf.picks.len() == self.most_picks;
        match (&sample.outcomes[..], leaf.picks.last_mut()) {
            ([only], _) if only.fragment.text.is_empty() => leaf.tally.merge(&only.tally),
            _ if slots > MOST_SLOTS_PER_DRAW => return Some(false),
            (_, Some((last, origins)))
                if last.can_join(sample, MOST_MERGED)
                    && last.longest() + sample.longest() <= PIECE_BLOCK =>
            {
                *last = Rc::new(last.then(sample));
                origins.extend(origin);
                self.spend(last.outcomes.len())?;
            }
            _ if is_full => return Some(false),
            _ => leaf.picks.push((Rc::clone(sample), origin.into_iter().collect())),
        }
        Some(true)
    }
}

impl Task<'_> {
    pub fn callee(&self) -> Option<RuleId> {
        match *self {
            Task::Call(rule) | Task::Ending(rule) | Task::GoingOn(rule) => Some(rule),
            _ => None,
        }
    }
}
