//! A rule's own automaton, in words.

use super::comment::{class_text, comment, describe, excerpt, one_line, operation_text};
use super::emitter::Emitter;
use crate::compiler::ir::{ExclusionId, Item, RuleId, RuleKind};
use crate::compiler::network::automaton::{Label, StateId};
use indexmap::IndexMap;
use proc_macro2::TokenStream;

/// Past these, the rest is counted.
const MOST_STATES: usize = 40;
const MOST_EDGES: usize = 16;
const LONGEST_TEXT: usize = 40;

impl Emitter<'_> {
    /// Nothing, for a group or repeat that stands in its user's automaton, or for what was worked
    /// out from `-` or `%reserve`, where the rule as written says more. A rule with values has none.
    pub(super) fn outline(&self, rule: RuleId) -> TokenStream {
        let grammar = &self.program.grammar;
        if let Some(text) = operation_text(self.program, rule) {
            return comment(&format!("  {text}"));
        } else if self.program.facts.values.is_valued[rule] {
            return TokenStream::new();
        }
        match grammar[rule].kind {
            RuleKind::Exclusion(exclusion) => {
                return comment(&format!("  {}", self.as_written(exclusion)))
            }
            RuleKind::Remainder | RuleKind::Integers(_) | RuleKind::Token(_) | RuleKind::Value => {
                return TokenStream::new()
            }
            RuleKind::Symbol if grammar.symbols[rule.0].as_written.is_some() => {
                return TokenStream::new()
            }
            RuleKind::Symbol | RuleKind::Group | RuleKind::Turns => {}
        }
        let network = &self.program.outline.network;
        let states: Vec<StateId> = network.states_of(rule).collect();
        let shown = states.iter().take(MOST_STATES).enumerate();
        let mut lines: Vec<String> = shown
            .map(|(number, &state)| format!("  {number}: {}", self.ways_on(state, states[0])))
            .collect();
        lines.extend(more(states.len(), MOST_STATES).map(|more| format!("  {more}")));
        comment(&lines.join("\n"))
    }

    pub(super) fn part_heading(&self, rule: RuleId) -> String {
        format!("{}: {}", self.part_name(rule), describe(&self.program.grammar, rule))
    }

    fn as_written(&self, exclusion: ExclusionId) -> String {
        excerpt(self.program, self.program.grammar[exclusion].span)
    }

    fn part_name(&self, rule: RuleId) -> String {
        format!("({})", self.names.stem(rule))
    }

    fn ways_on(&self, state: StateId, first: StateId) -> String {
        let state = &self.program.outline.network.automaton[state];
        let mut by_target: IndexMap<StateId, Vec<String>> = IndexMap::new();
        for edge in state.edges.iter().take(MOST_EDGES) {
            by_target.entry(edge.to).or_default().push(self.label_in_words(edge.label));
        }
        let ways = by_target
            .iter()
            .map(|(to, labels)| format!("{} → {}", labels.join(", "), to.0 - first.0));
        let end = state.returns.then(|| "ends".to_owned());
        ways.chain(more(state.edges.len(), MOST_EDGES)).chain(end).collect::<Vec<_>>().join("; ")
    }

    fn label_in_words(&self, label: Label) -> String {
        let grammar = &self.program.grammar;
        let item = match (label, label.callee()) {
            (Label::Range(unit, _), _) => self.program.outline.item(unit),
            (_, Some(rule)) => &Item::Call(rule),
            _ => return "nothing".to_owned(),
        };
        match *item {
            Item::Text(ref text) => {
                let start: String = text.chars().take(LONGEST_TEXT).collect();
                one_line(&format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" }))
            }
            Item::Gap(_) => "gap".to_owned(),
            Item::Class(class) => class_text(&grammar[class].matched),
            Item::Call(rule) => match grammar[rule].kind {
                RuleKind::Symbol | RuleKind::Token(_) => describe(grammar, rule),
                RuleKind::Exclusion(exclusion) => format!("({})", self.as_written(exclusion)),
                _ => self.part_name(rule),
            },
        }
    }
}

fn more(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("and {} more", count - shown))
}
