//! Translation by table. If a symbol has few derivations and none copies its input to the output,
//! each output can be a verdict of a DFA. Translating a text is then no more than matching it.
//!
//! The derivations are listed. Each becomes a path through the network that spells its input, and
//! ends in the verdict for its output. The DFA is made from the union of those paths.

use super::budget::Budget;
use super::dfa::{self, Dfa};
use super::matchers::Matchers;
use super::subsets::PreparedNetwork;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::template::{template, Part};
use crate::compiler::ir::{Alternative, Grammar, Item, PerRule, RuleId};
use crate::compiler::network::alphabet::Alphabet;
use crate::compiler::network::automaton::Label;
use crate::format::ANSWER_SHIFT;
use indexmap::IndexSet;

const MOST_DERIVATIONS: usize = 4096;
/// For all the derivations of a grammar together, in bytes of input and output.
const MOST_BYTES: usize = 1 << 20;

pub struct Answers {
    /// A verdict has `MATCH` if the text matches `%stop`, and above that an index into `texts`.
    pub dfa: Dfa,
    /// The first is `%otherwise`.
    pub texts: Vec<String>,
}

#[derive(Clone, Default)]
struct Derivation {
    /// An item whose translation is not used stays as it is, with all its texts.
    input: Vec<Item>,
    output: Fragment,
}

/// For each symbol, its answers if they could be tabled.
pub fn tabulate(grammar: &Grammar, facts: &Facts, matchers: &Matchers) -> Vec<Option<Answers>> {
    let mut lister =
        Lister { grammar, facts, known: PerRule::filled(grammar, None), bytes_left: MOST_BYTES };
    for rule in facts.callees_first().filter(|&rule| facts.translates[rule]) {
        lister.known[rule] = lister.derivations(rule);
    }
    let mut answers: Vec<Option<Answers>> = grammar.symbol_ids().map(|_| None).collect();
    let listed: Vec<_> = grammar
        .start_first()
        .filter(|&symbol| !facts.is_lexed(grammar, symbol) && !facts.values.is_valued[symbol])
        .filter_map(|symbol| Some((symbol, lister.known[symbol].take()?)))
        .collect();
    let needs_stack = matchers.for_tables.network.needs_stack();
    let is_no_dfa = |stop: RuleId| {
        needs_stack[stop] || facts.is_lexed(grammar, stop) || facts.values.is_valued[stop]
    };
    if listed.is_empty() || grammar.stop.is_some_and(is_no_dfa) {
        return answers;
    }

    let mut budget = Budget::for_dfas(&matchers.for_tables.network);
    let mut network = matchers.for_tables.network.clone();
    let mut candidates = Vec::new();
    for (symbol, derivations) in listed {
        if derivations
            .iter()
            .flat_map(|derivation| &derivation.input)
            .filter_map(Item::callee)
            .any(|rule| needs_stack[rule])
        {
            continue;
        }
        let spacing = grammar.symbols[symbol.0].spacing;
        let start = network.automaton.add_state();
        // The states before and after the blanks that may start a text.
        let (margin, inside) = network.add_margin(spacing);
        for first in
            grammar.stop.map(|stop| matchers.for_tables.starts[stop.0]).into_iter().chain([margin])
        {
            network.automaton.add_edge(start, Label::Skip, first);
        }
        let mut texts = IndexSet::new();
        for Derivation { input, output } in derivations {
            let verdict = (texts.insert_full(output.text).0 as u32 + 1) << ANSWER_SHIFT;
            let last = input.iter().fold(inside, |at, item| {
                Alphabet::Tables.add_item(grammar, &mut network.automaton, at, item)
            });
            let end = network.add_end(spacing, verdict);
            network.automaton.add_edge(last, Label::Skip, end);
        }
        let otherwise = grammar.framing.otherwise.clone().unwrap_or_default();
        candidates.push((symbol, start, std::iter::once(otherwise).chain(texts).collect()));
    }
    // A text with two different outputs fails the DFA, and its symbol is left to the parser.
    let prepared = PreparedNetwork::new(&network, &matchers.comments);
    let mut dfas = dfa::Builder::new(&prepared);
    for (symbol, start, texts) in candidates {
        answers[symbol.0] =
            dfas.build(start, usize::MAX, &mut budget).ok().map(|dfa| Answers { dfa, texts });
    }
    answers
}

/// Lists the derivations of rules, callees first.
struct Lister<'a> {
    grammar: &'a Grammar,
    facts: &'a Facts,
    /// `None` for a rule that recurses, copies its input or has too many.
    known: PerRule<Option<Vec<Derivation>>>,
    bytes_left: usize,
}

impl Lister<'_> {
    fn derivations(&mut self, rule: RuleId) -> Option<Vec<Derivation>> {
        let mut all = Vec::new();
        for alternative in &self.grammar[rule].alternatives {
            self.add_derivations(
                alternative,
                &template(self.grammar, self.facts, rule, alternative),
                &mut all,
            )?;
        }
        Some(all)
    }

    fn add_derivations(
        &mut self,
        alternative: &Alternative,
        template: &[Part],
        all: &mut Vec<Derivation>,
    ) -> Option<()> {
        // For each item whose translation is used, its derivations.
        let mut options: Vec<Option<&[Derivation]>> = vec![None; alternative.items.len()];
        for part in template {
            match *part {
                Part::Translated(index) => {
                    options[index] = Some(self.known[alternative.items[index].callee()?].as_ref()?)
                }
                // These copy from the input.
                Part::Typed(..) | Part::Turn(_) => return None,
                Part::Text(_) | Part::Gap => {}
            }
        }
        let count = options
            .iter()
            .flatten()
            .fold(1, |count: usize, options| count.saturating_mul(options.len()));
        (count.saturating_add(all.len()) <= MOST_DERIVATIONS).then_some(())?;
        // Each number, read as mixed-radix digits, picks one derivation for each item.
        for mut number in 0..count {
            let mut next_digit = |options: &[Derivation]| {
                let digit = number % options.len();
                number /= options.len();
                digit
            };
            let chosen: Vec<_> = options
                .iter()
                .map(|options| options.map(|options| &options[next_digit(options)]))
                .collect();
            let mut derivation = Derivation::default();
            for (item, chosen) in alternative.items.iter().zip(&chosen) {
                let items = chosen.map_or(std::slice::from_ref(item), |chosen| &chosen.input);
                let bytes =
                    items
                        .iter()
                        .map(|item| if let Item::Text(text) = item { text.len() } else { 1 });
                self.bytes_left = self.bytes_left.checked_sub(1 + bytes.sum::<usize>())?;
                derivation.input.extend_from_slice(items);
            }
            for part in template {
                let fragment = match part {
                    Part::Text(text) => Fragment::of(text),
                    Part::Translated(index) => chosen[*index]?.output.clone(),
                    _ => Fragment::gap(),
                };
                self.bytes_left = self.bytes_left.checked_sub(1 + fragment.text.len())?;
                derivation.output.append(&fragment);
            }
            all.push(derivation);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::machines::dfa::verdict;
    use crate::format::MATCH;

    /// Those of the first symbol.
    fn answers(text: &str) -> Option<Answers> {
        let (grammar, facts) = lowered(text);
        tabulate(&grammar, &facts, &Matchers::build(&grammar, &facts)).swap_remove(0)
    }

    #[test]
    fn a_verdict_names_the_output_and_says_whether_to_stop() {
        let answers = answers(
            "%otherwise \"what?\"
         %stop <stop>
         <s> ::= <n> and <n> => $2 $1.
         <n> ::= one => I | two => II
         <stop> ::= bye | two and two",
        )
        .unwrap();
        let answer = |text| {
            let verdict = verdict(&answers.dfa, text);
            (answers.texts[(verdict >> ANSWER_SHIFT) as usize].as_str(), verdict & MATCH != 0)
        };
        assert_eq!(answer(" one  and two "), ("II I.", false));
        assert_eq!(answer("two and one"), ("I II.", false));
        assert_eq!(answer("two and two"), ("II II.", true));
        assert_eq!(answer("one and"), ("what?", false));
        assert_eq!(answer("bye"), ("what?", true));
    }

    #[test]
    fn an_endless_item_is_tabled_only_if_it_is_regular_and_left_out_of_the_output() {
        assert!(answers("<s> ::= <t> => yes\n<t> ::= a<t> | b").is_some());
        assert!(answers("<s> ::= <t> => $1\n<t> ::= a<t> | b").is_none());
        assert!(answers("<s> ::= <t> => yes\n<t> ::= (<t>) | b").is_none());
        assert!(answers("<s> ::= a<s> => x$1 | b => y").is_none());
    }

    #[test]
    fn a_text_with_two_derivations_is_tabled_only_if_their_outputs_agree() {
        assert!(answers("<s> ::= a => x | <t> => x\n<t> ::= a | b").is_some());
        assert!(answers("<s> ::= a => x | <t> => y\n<t> ::= a | b").is_none());
    }
}
