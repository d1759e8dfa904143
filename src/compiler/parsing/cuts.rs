//! How a grammar's texts are cut into tokens, for the search for an ambiguous one.

use super::lexer::{Lexed, Lexer};
use super::nodes::{Nodes, Tokens, View};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, PerRule};
use crate::compiler::network::{alphabet::Alphabet, rules};

/// Whether each rule would be a token under `%longest-match`.
pub fn token_rules(grammar: &Grammar, facts: &Facts) -> PerRule<bool> {
    let nodes = Nodes::new(grammar, facts, &rules::build(grammar, facts, Alphabet::Tables));
    let view = View { is_shown: true, is_open: false };
    PerRule(grammar.rule_ids().map(|rule| nodes.is_token(rule, view, Tokens::Longest)).collect())
}

impl Lexer {
    /// Whether, under `%longest-match`, none of the tokens that end at `cuts` gives way to a longer
    /// one or to a comment.
    pub fn cuts_at(&self, text: &[u8], cuts: &[usize]) -> bool {
        let starts = std::iter::once(&0).chain(cuts);
        starts.zip(cuts).all(|(&after, &end)| {
            let start = (after..end).find(|&at| !self.blanks.contains(text[at])).unwrap_or(after);
            let states = text[start..].iter().scan(0, |state, &byte| {
                *state = self.dfa.next(*state, Some(byte))?;
                Some(*state)
            });
            (start + 1..).zip(states).all(|(at, state)| {
                self.dfa.tokens(state).iter().all(|token| {
                    at < end || at == end && self.meanings[token.0 .0] != Some(Lexed::Skipped)
                })
            })
        })
    }
}
