//! Finds the tokens that need never give way to another of their own kind.
//!
//! Standards write `<ws> ::= [ \t]*` on both sides of a bracket, so that two can meet and share a
//! run of blanks in many ways. The first could take all that the second has, which may be empty,
//! and earlier items take as much as they can. So no chosen derivation has such a token end, or
//! be empty, right before another. Leaving those moves out spares a fork at every blank.

use super::lookahead::{Lookahead, Measure};
use super::nodes::Nodes;
use super::productions::{Productions, Terminal, TerminalId};
use crate::compiler::bits::Bits;
use crate::compiler::ir::{Grammar, Item, RuleId, RuleKind};

/// The terminals that are an `x*` and that no gap can follow, whose test could tell the difference.
pub fn greedy_terminals(nodes: &Nodes<'_>, productions: &Productions) -> Bits {
    let gaps = Measure { of_terminal: &|_| Bits::default(), of_gap: Some(&|_| Bits::only(0)) };
    let gaps_after = Lookahead::new(productions, gaps).after_terminals();
    let mut greedy = Bits::default();
    for (id, terminal) in productions.terminals.iter().enumerate() {
        if matches!(*terminal, Terminal::Rule { rule, .. } if is_star(nodes.grammar, rule))
            && gaps_after[id].is_empty()
        {
            greedy.unite(&Bits::only(id));
        }
    }
    greedy
}

/// The greedy terminal of which `production` is the empty text, if it is that.
pub fn emptied(productions: &Productions, greedy: &Bits, production: usize) -> Option<TerminalId> {
    let empty = &productions.all[production];
    let token = productions.token_of(empty.head).filter(|_| empty.body.is_empty())?;
    greedy.contains(token.0).then_some(token)
}

fn is_star(grammar: &Grammar, mut rule: RuleId) -> bool {
    // A rule that is just itself can never finish, so this ends.
    while let [only] = &grammar[rule].alternatives[..] {
        let [Item::Call(callee)] = only.items[..] else { return false };
        rule = callee;
    }
    grammar[rule].kind == RuleKind::Turns && grammar[rule].callees().any(|callee| callee == rule)
}
