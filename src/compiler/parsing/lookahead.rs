//! What can start and follow each symbol of the productions.

use super::productions::{Gap, NonterminalId, Production, Productions, Symbol, TerminalId};
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;

/// What the sets are sets of.
#[derive(Clone, Copy)]
pub struct Measure<'a> {
    pub of_terminal: &'a dyn Fn(TerminalId) -> Bits,
    /// `None` to look through gaps.
    pub of_gap: Option<&'a dyn Fn(Gap) -> Bits>,
}

impl Measure<'_> {
    pub const TERMINALS: Measure<'static> =
        Measure { of_terminal: &|terminal| Bits::only(terminal.0), of_gap: None };
    /// Its sets are empty unless they have a gap.
    pub const GAPS: Measure<'static> =
        Measure { of_terminal: &|_| Bits::default(), of_gap: Some(&|_| Bits::only(0)) };
}

pub struct First<'a> {
    productions: &'a Productions,
    measure: Measure<'a>,
    nullable: Vec<bool>,
    sets: Vec<Bits>,
}

pub struct Follow {
    pub of_nonterminals: Vec<Bits>,
    pub of_terminals: Vec<Bits>,
}

impl<'a> First<'a> {
    pub fn new(productions: &'a Productions, measure: Measure<'a>) -> Self {
        First::without(productions, measure, None)
    }

    /// As if `muted` had only the empty text.
    pub fn without(
        productions: &'a Productions,
        measure: Measure<'a>,
        muted: Option<NonterminalId>,
    ) -> Self {
        let mut sets = vec![Bits::default(); productions.nonterminals.len()];
        let nullable = nullable(productions, measure.of_gap.is_none());
        let first = First { productions, measure, nullable, sets: Vec::new() };
        let mut edges = Vec::new();
        for Production { head, body, is_end, .. } in
            productions.all.iter().filter(|it| Some(it.head) != muted)
        {
            if *is_end {
                first.add(Symbol::Terminal(TerminalId::END), &mut sets[head.0]);
            }
            for &symbol in first.leading(body) {
                match symbol {
                    Symbol::Nonterminal(callee) => edges.push((head.0, callee.0)),
                    _ => first.add(symbol, &mut sets[head.0]),
                }
            }
        }
        Graph::new(sets.len(), edges).gather(&mut sets, Bits::unite);
        First { sets, ..first }
    }

    pub fn of(&self, symbols: &[Symbol]) -> Bits {
        let mut set = Bits::default();
        self.leading(symbols).iter().for_each(|&symbol| self.add(symbol, &mut set));
        set
    }

    /// For sets of terminals.
    pub fn can_start(&self, symbols: &[Symbol], terminal: TerminalId) -> bool {
        self.leading(symbols).iter().any(|symbol| match symbol {
            Symbol::Nonterminal(callee) => self.sets[callee.0].contains(terminal.0),
            _ => *symbol == Symbol::Terminal(terminal),
        })
    }

    /// Those up to the first that cannot be empty.
    pub fn leading<'s>(&self, symbols: &'s [Symbol]) -> &'s [Symbol] {
        let solid = symbols.iter().position(|&symbol| !self.is_nullable(symbol));
        &symbols[..solid.map_or(symbols.len(), |index| index + 1)]
    }

    pub fn can_vanish(&self, symbols: &[Symbol]) -> bool {
        symbols.iter().all(|&symbol| self.is_nullable(symbol))
    }

    pub fn follow(&self) -> Follow {
        self.follow_by(&|production, index, set| self.add(production.body[index], set))
    }

    /// `add` adds to a set what the symbol at a place in a production starts with.
    pub fn follow_by(&self, add: &dyn Fn(&Production, usize, &mut Bits)) -> Follow {
        let productions = self.productions;
        let first_terminal = productions.nonterminals.len();
        let mut sets = vec![Bits::default(); first_terminal + productions.terminals.len()];
        sets[..productions.roots].fill((self.measure.of_terminal)(TerminalId::END));
        let mut edges = Vec::new();
        for production in &productions.all {
            let mut next = Bits::default();
            let mut is_last = true;
            for (index, &symbol) in production.body.iter().enumerate().rev() {
                let node = match symbol {
                    Symbol::Nonterminal(callee) => Some(callee.0),
                    Symbol::Terminal(terminal) => Some(first_terminal + terminal.0),
                    Symbol::Gap(_) | Symbol::Enter(_) => None,
                };
                if let Some(node) = node {
                    sets[node].unite(&next);
                    edges.extend(is_last.then_some((node, production.head.0)));
                }
                if !self.is_nullable(symbol) {
                    next = Bits::default();
                    is_last = false;
                }
                add(production, index, &mut next);
            }
        }
        Graph::new(sets.len(), edges).gather(&mut sets, Bits::unite);
        Follow { of_terminals: sets.split_off(first_terminal), of_nonterminals: sets }
    }

    fn add(&self, symbol: Symbol, set: &mut Bits) {
        match (symbol, self.measure.of_gap) {
            (Symbol::Terminal(terminal), _) => set.unite(&(self.measure.of_terminal)(terminal)),
            (Symbol::Nonterminal(callee), _) => set.unite(&self.sets[callee.0]),
            (Symbol::Gap(gap), Some(of_gap)) => set.unite(&of_gap(gap)),
            (Symbol::Gap(_) | Symbol::Enter(_), _) => {}
        }
    }

    pub fn is_nullable(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Terminal(_) => false,
            Symbol::Gap(_) => self.measure.of_gap.is_none(),
            Symbol::Enter(_) => true,
            Symbol::Nonterminal(callee) => self.nullable[callee.0],
        }
    }
}

fn nullable(productions: &Productions, gaps_vanish: bool) -> Vec<bool> {
    let mut users = vec![Vec::new(); productions.nonterminals.len()];
    // For each production, its symbols that are not known to vanish. `EOF` counts as a token.
    let mut left = Vec::from_iter(productions.all.iter().map(|it| usize::from(it.is_end)));
    for (index, production) in productions.all.iter().enumerate() {
        for &symbol in &production.body {
            if let Symbol::Nonterminal(callee) = symbol {
                users[callee.0].push(index);
            }
            let vanishes = matches!(symbol, Symbol::Enter(_))
                || gaps_vanish && matches!(symbol, Symbol::Gap(_));
            left[index] += usize::from(!vanishes);
        }
    }
    let mut nullable = vec![false; users.len()];
    let mut ready: Vec<usize> = (0..left.len()).filter(|&index| left[index] == 0).collect();
    while let Some(index) = ready.pop() {
        let head = productions.all[index].head.0;
        nullable[head] = true;
        for user in std::mem::take(&mut users[head]) {
            left[user] -= 1;
            ready.extend((left[user] == 0).then_some(user));
        }
    }
    nullable
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::ir::Item;
    use crate::compiler::network::{alphabet::Alphabet, rules};
    use crate::compiler::parsing::nodes::{Nodes, Tokens};
    use crate::compiler::parsing::{expand::Expansion, productions::Terminal};

    /// What follows `x`, in order: texts of one character, `$` for the end and `_` for a gap.
    fn after_x(rules: &str, sees_gaps: bool) -> String {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let nodes = Nodes::new(&grammar, &facts, &rules::build(&grammar, &facts, Alphabet::Tables));
        let productions = Productions::from(
            Expansion::of(&nodes, &[grammar.start], true, Tokens::None).into_draft(),
        );
        let byte = |terminal: &Terminal| match terminal {
            Terminal::Item(Item::Text(text)) => text.as_bytes()[0],
            _ => b'$',
        };
        let of_terminal =
            &|terminal: TerminalId| Bits::only(byte(&productions.terminals[terminal.0]).into());
        let of_gap: &dyn Fn(Gap) -> Bits = &|_| Bits::only(b'_'.into());
        let sets =
            First::new(&productions, Measure { of_terminal, of_gap: sees_gaps.then_some(of_gap) })
                .follow()
                .of_terminals;
        let x = productions.terminals.iter().position(|terminal| byte(terminal) == b'x').unwrap();
        sets[x].iter().map(|byte| char::from(byte as u8)).collect()
    }

    #[test]
    fn what_follows_is_seen_through_empty_rules_and_out_of_callers() {
        let rules = "s = '(' s ')' | t'!'? u\nt = 'x'\nu = 'a' | ''";
        assert_eq!(after_x(rules, false), "!$)a");
        assert_eq!(after_x(rules, true), "!_");
    }
}
