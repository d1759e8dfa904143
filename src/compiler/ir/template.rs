//! Automata that keep alternatives apart, for the rules that reach a `=>`, and the
//! output of each alternative. They join the network and call into it for the rest.

use super::automaton::{Label, StateId};
use super::joined::Network;
use super::reading::Reading;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::fragment::Fragment;
use crate::compiler::ir::{
    characters, Alternative, Gap, Grammar, Item, Output, PerRule, RuleId, RuleKind,
};
use crate::format::{Trim, BLANKS, MATCH};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub type Part = crate::format::Part<String>;

/// The output of one alternative of `rule`: its `=>`, or else its items joined.
pub fn template(
    grammar: &Grammar,
    facts: &Facts,
    rule: RuleId,
    alternative: &Alternative,
) -> Vec<Part> {
    let part = |index: usize| match &alternative.items[index] {
        Item::Gap(_) => Part::Gap,
        Item::Text(text) if !text.folded => Part::Text(text.into()),
        Item::Text(_) | Item::Class(_) => Part::Typed(index, Trim { start: false, end: false }),
        &Item::Call(callee) if !facts.translates[callee] => Part::Typed(index, facts.trim(callee)),
        &Item::Call(callee) => {
            let is_turn = grammar[rule].kind == RuleKind::Turns
                && alternative.items[..index].iter().all(|item| matches!(item, Item::Gap(_)));
            if is_turn && facts.nullable[callee] {
                Part::Turn(index)
            } else {
                Part::Translated(index)
            }
        }
    };
    let Some(output) = &alternative.output else {
        return (0..alternative.items.len()).map(part).collect();
    };
    let written = |output: &Output| match output {
        Output::Text(text) => Part::Text(text.clone()),
        Output::Gap => Part::Gap,
        Output::Item(index) => part(*index),
    };
    output.iter().map(written).collect()
}

/// What reaching a state tells the code that writes the output.
#[derive(Clone, Copy)]
pub enum Mark {
    BetweenItems,
    Template(usize),
    Constant(usize),
}

pub struct Translator {
    /// The network's states from this one on were added here.
    pub first_state: StateId,
    pub marks: FxHashMap<StateId, Mark>,
    /// Each with a rule that has it.
    pub templates: IndexMap<Vec<Part>, RuleId, FxBuildHasher>,
    pub constants: Vec<String>,
    /// The first state of each rule that translates.
    pub entries: PerRule<Option<StateId>>,
    /// For each symbol that translates, the state where a whole text starts.
    pub starts: Vec<Option<StateId>>,
}

impl Translator {
    pub fn build(grammar: &Grammar, facts: &Facts, network: &mut Network) -> Translator {
        let first_state = network.automaton.next_id();
        // One last state for all, so that a call ends in one thread whichever way it took.
        let last = network.automaton.add_state();
        network.automaton.states[last.index()].returns = true;
        let entries = grammar
            .rule_ids()
            .map(|rule| facts.translates[rule].then(|| network.automaton.add_state()));
        let translator = Translator {
            first_state,
            marks: FxHashMap::default(),
            templates: IndexMap::default(),
            constants: Vec::new(),
            entries: PerRule(entries.collect()),
            starts: Vec::new(),
        };
        let mut builder = Builder { grammar, facts, network, last, translator };
        for rule in grammar.rule_ids() {
            builder.add_rule(rule);
        }
        builder.translator.starts =
            grammar.symbol_ids().map(|symbol| builder.add_start(symbol)).collect();
        builder.translator
    }
}

struct Builder<'a> {
    grammar: &'a Grammar,
    facts: &'a Facts,
    network: &'a mut Network,
    last: StateId,
    translator: Translator,
}

/// Neighbouring alternatives that turn fixed words into a fixed output share their
/// prefixes, so that a long dictionary costs no more per byte than a short one.
struct Dictionary {
    root: StateId,
    /// Folded words and exact ones can match the same text, so they are not mixed.
    folded: bool,
    /// By the first of a character's cases, or `None` for a gap.
    children: FxHashMap<(StateId, Option<char>), StateId>,
    /// Where the words so far end. Of two equal words the earlier wins.
    ends: FxHashSet<StateId>,
}

impl Builder<'_> {
    fn add_start(&mut self, symbol: RuleId) -> Option<StateId> {
        self.translator.entries[symbol]?;
        let spacing = self.grammar.symbols[symbol.0].spacing;
        let (start, _) = self.network.add_margin(self.grammar, Reading::Bytes, spacing);
        let before = self.open_alternative(start, vec![Part::Translated(0)], symbol);
        let end = self.network.add_end(self.grammar, Reading::Bytes, spacing, MATCH);
        self.network.automaton.add_edge(before, Label::Derive(symbol), end);
        Some(start)
    }

    fn add_rule(&mut self, rule: RuleId) {
        let Some(entry) = self.translator.entries[rule] else { return };
        let mut dictionary = None;
        for alternative in &self.grammar[rule].alternatives {
            let template = template(self.grammar, self.facts, rule, alternative);
            if let Some(output) = constant(&template).filter(|_| is_fixed_words(alternative)) {
                let folded = matches!(&alternative.items[0], Item::Text(text) if text.folded);
                dictionary.take_if(|dictionary: &mut Dictionary| dictionary.folded != folded);
                let dictionary = dictionary.get_or_insert_with(|| Dictionary {
                    folded,
                    root: self.network.automaton.extend(entry, Label::Skip),
                    children: FxHashMap::default(),
                    ends: FxHashSet::default(),
                });
                self.add_to_dictionary(dictionary, alternative, output);
            } else {
                dictionary = None;
                self.add_alternative(entry, rule, alternative, template);
            }
        }
    }

    /// States are numbered in the order of the alternatives, which is their priority.
    fn open_alternative(&mut self, entry: StateId, template: Vec<Part>, rule: RuleId) -> StateId {
        let state = self.network.automaton.extend(entry, Label::Skip);
        let known = self.translator.templates.entry(template);
        self.translator.marks.insert(state, Mark::Template(known.index()));
        known.or_insert(rule);
        state
    }

    fn add_alternative(
        &mut self,
        entry: StateId,
        rule: RuleId,
        alternative: &Alternative,
        template: Vec<Part>,
    ) {
        let mut uses = vec![None; alternative.items.len()];
        for part in &template {
            if let Part::Translated(index) | Part::Turn(index) = *part {
                uses[index] = Some(part.clone());
            }
        }
        let mut at = self.open_alternative(entry, template, rule);
        for (index, (item, part)) in alternative.items.iter().zip(uses).enumerate() {
            let automaton = &mut self.network.automaton;
            let callee =
                item.callee().and_then(|callee| Some((callee, self.translator.entries[callee]?)));
            at = match (callee, part) {
                // A tail call is a jump, which keeps right recursion linear.
                (Some((_, entry)), Some(Part::Translated(_)))
                    if index + 1 == alternative.items.len() =>
                {
                    return automaton.add_edge(at, Label::Skip, entry);
                }
                (Some((callee, _)), Some(_)) => automaton.extend(at, Label::Derive(callee)),
                _ => Reading::Bytes.add_item(self.grammar, automaton, at, item),
            };
            self.translator.marks.insert(at, Mark::BetweenItems);
        }
        self.network.automaton.add_edge(at, Label::Skip, self.last);
    }

    fn add_to_dictionary(
        &mut self,
        dictionary: &mut Dictionary,
        alternative: &Alternative,
        output: String,
    ) {
        let (grammar, automaton) = (self.grammar, &mut self.network.automaton);
        let mut at = dictionary.root;
        for item in &alternative.items {
            let Item::Text(text) = item else {
                at = *dictionary
                    .children
                    .entry((at, None))
                    .or_insert_with(|| Reading::Bytes.add_item(grammar, automaton, at, item));
                continue;
            };
            for character in text.chars() {
                let key = if text.folded {
                    characters::cases(character).ranges()[0].start()
                } else {
                    character
                };
                let child = dictionary.children.entry((at, Some(key)));
                at = *child.or_insert_with(|| {
                    Reading::Bytes.add_character(automaton, at, character, text.folded)
                });
            }
        }
        if dictionary.ends.insert(at) {
            let end = automaton.extend(at, Label::Skip);
            automaton.add_edge(end, Label::Skip, self.last);
            self.translator.marks.insert(end, Mark::Constant(self.translator.constants.len()));
            self.translator.constants.push(output);
        }
    }
}

/// Whether the alternative is words with gaps between them. Two different such
/// alternatives never match the same text.
fn is_fixed_words(alternative: &Alternative) -> bool {
    let in_place = |(index, item): (usize, &Item)| match item {
        Item::Text(text) => index % 2 == 0 && !text.contains(BLANKS),
        _ => index % 2 == 1 && *item == Item::Gap(Gap::Words),
    };
    alternative.items.len() % 2 == 1 && alternative.items.iter().enumerate().all(in_place)
}

fn constant(template: &[Part]) -> Option<String> {
    let mut output = Fragment::default();
    for part in template {
        output.append(&match part {
            Part::Text(text) => Fragment::of(text),
            Part::Gap => Fragment::gap(),
            _ => return None,
        });
    }
    (!output.gap_before && !output.gap_after).then_some(output.text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    const TRIMMED: Trim = Trim { start: true, end: true };

    /// The template of the last alternative of the first rule of this kind.
    fn last_template(kind: RuleKind, text: &str) -> Vec<Part> {
        let (grammar, facts) = lowered(text);
        let rule = grammar.rule_ids().find(|&rule| grammar[rule].kind == kind).unwrap();
        template(&grammar, &facts, rule, grammar[rule].alternatives.last().unwrap())
    }

    fn translator(text: &str) -> (Translator, Network) {
        let (grammar, facts) = lowered(text);
        let mut network = Network::build(&grammar, &facts, Reading::Bytes);
        (Translator::build(&grammar, &facts, &mut network), network)
    }

    #[test]
    fn an_item_is_translated_if_it_reaches_an_output_and_otherwise_copied() {
        let rules = "<copied> ::= x\n<changed> ::= y => z";
        let of = |first: &str| last_template(RuleKind::Symbol, &format!("{first}\n{rules}"));
        assert_eq!(
            of("<s> ::= a<copied> <changed>"),
            [Part::Text("a".into()), Part::Typed(1, TRIMMED), Part::Gap, Part::Translated(3)]
        );
        assert_eq!(
            of("<s> ::= a<copied> <changed> => $2-$1"),
            [Part::Translated(3), Part::Text("-".into()), Part::Typed(1, TRIMMED)]
        );
        assert_eq!(
            of("%ignore-case\n<s> ::= a<changed>"),
            [Part::Typed(0, Trim { start: false, end: false }), Part::Translated(1)]
        );
    }

    #[test]
    fn a_turn_that_could_be_empty_is_marked_as_a_turn() {
        let of = |body: &str| {
            last_template(
                RuleKind::Turns,
                &format!("%notation ebnf\n%spacing none\ns = t*\nt = {body}"),
            )
        };
        assert_eq!(of("'x'? => y"), [Part::Turn(0), Part::Translated(1)]);
        assert_eq!(of("'x' => y"), [Part::Translated(0), Part::Translated(1)]);
    }

    #[test]
    fn only_symbols_that_reach_an_output_get_a_start() {
        let (translator, _) = translator("<a> ::= <b>\n<b> ::= <c> => x\n<c> ::= y");
        assert_eq!(
            Vec::from_iter(translator.starts.iter().map(Option::is_some)),
            [true, true, false]
        );
    }

    #[test]
    fn fixed_words_share_their_prefixes_and_the_earlier_of_two_equals_wins() {
        let (translator, network) =
            translator("%ignore-case\n<s> ::= a b => 1 | a c => 2 | A B => 3 | a => 4");
        assert_eq!(translator.constants, ["1", "2", "4"]);
        let added = &network.automaton.states[translator.first_state.index()..];
        let edges = added.iter().flat_map(|state| &state.edges);
        assert_eq!(
            edges.filter(|edge| edge.label == Label::Range('a'.into(), 'a'.into())).count(),
            1
        );
    }
}
