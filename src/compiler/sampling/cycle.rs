//! Under `%choice global` an expansion depends only on k modulo the least common
//! multiple of the sizes of all choices. If that period is short, this pass works
//! out every symbol's expansion at every k.

use super::arithmetic::least_common_multiple;
use super::tally::Tally;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::{Grammar, Item, Policy, RuleId};
use indexmap::IndexSet;

const MOST_ENTRIES: u64 = 20_000;
const MOST_BYTES: usize = 256 << 10;
/// An expansion with more items than this, or a longer text, is left to the functions.
const MOST_ITEMS: usize = 256;
const LONGEST: usize = 256;

pub struct Expansion {
    /// An index into `Cycle::texts`.
    pub text: usize,
    /// k afterwards, modulo the period.
    pub next: u64,
}

pub struct Cycle {
    pub period: u64,
    /// `period` entries for each symbol.
    pub expansions: Vec<Option<Expansion>>,
    /// Each with the symbols that it expands.
    pub texts: IndexSet<(String, Tally)>,
}

pub fn tabulate(grammar: &Grammar) -> Option<Cycle> {
    let sizes = (grammar.rules.iter().map(|rule| rule.alternatives.len()))
        .chain(grammar.classes.iter().map(|class| class.size()))
        .chain(grammar.ranges.iter().map(|range| range.count().try_into().unwrap_or(usize::MAX)));
    let period = sizes.fold(1, |period, size| least_common_multiple(period, size as u64));
    if grammar.policy != Policy::Global
        || period.saturating_mul(grammar.symbols.len() as u64) > MOST_ENTRIES
    {
        return None;
    }
    let mut bytes_left = MOST_BYTES;
    let mut texts = IndexSet::new();
    let mut expansion = |symbol: RuleId, k: u64| {
        let mut run = Run { grammar, k, items_left: MOST_ITEMS, tally: Tally::default() };
        let text = run.expand(symbol)?.text;
        bytes_left = bytes_left.checked_sub(text.len())?;
        Some(Expansion { text: texts.insert_full((text, run.tally)).0, next: run.k % period })
    };
    let entries = grammar.symbol_ids().flat_map(|symbol| (0..period).map(move |k| (symbol, k)));
    let expansions = entries.map(|(symbol, k)| expansion(symbol, k)).collect();
    Some(Cycle { period, expansions, texts })
}

struct Run<'a> {
    grammar: &'a Grammar,
    k: u64,
    /// This also bounds the recursion.
    items_left: usize,
    tally: Tally,
}

impl Run<'_> {
    fn choose(&mut self, options: usize) -> usize {
        self.k += u64::from(options > 1);
        (self.k % options as u64) as usize
    }

    fn expand(&mut self, id: RuleId) -> Option<Fragment> {
        let grammar = self.grammar;
        let rule = &self.grammar[id];
        self.tally.enter(grammar, id);
        if let Some(range) = grammar.integers(id) {
            let value = range.low + self.choose(range.count() as usize) as i128;
            return Some(Fragment::of(value.to_string()));
        }
        let mut whole = Fragment::default();
        for item in &rule.alternatives[self.choose(rule.alternatives.len())].items {
            self.items_left = self.items_left.checked_sub(1)?;
            whole.append(&match item {
                Item::Text(text) => Fragment::of(Some(text).filter(|text| text.len() <= LONGEST)?),
                Item::Gap(_) => Fragment::gap(),
                Item::Class(class) => Fragment::of(
                    grammar[*class].characters().nth(self.choose(grammar[*class].size()))?,
                ),
                Item::Call(callee) => self.expand(*callee)?,
            });
        }
        if rule.capitalized {
            whole.capitalize();
        }
        (whole.text.len() <= LONGEST).then_some(whole)
    }
}
