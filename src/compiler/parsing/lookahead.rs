//! What can start and follow each symbol of the productions.

use super::productions::{Production, Productions, Symbol, TerminalId};
use crate::compiler::bits::Bits;
use crate::compiler::graph::Graph;
use crate::compiler::ir::Gap;

/// What the sets are sets of.
pub struct Measure<'a> {
    pub of_terminal: &'a dyn Fn(TerminalId) -> Bits,
    /// `None` to look through gaps.
    pub of_gap: Option<&'a dyn Fn(Gap) -> Bits>,
}

pub struct Lookahead<'a> {
    productions: &'a Productions,
    measure: Measure<'a>,
    nullable: Vec<bool>,
    first: Vec<Bits>,
    follow: Vec<Bits>,
}

impl<'a> Lookahead<'a> {
    pub fn new(productions: &'a Productions, measure: Measure<'a>) -> Self {
        let nothing = vec![Bits::default(); productions.nonterminals()];
        let nullable = nullable(productions, measure.of_gap.is_none());
        let mut sets =
            Lookahead { productions, measure, nullable, first: nothing.clone(), follow: nothing };
        sets.first = sets.first_sets();
        sets.follow = sets.follow_sets();
        sets
    }

    /// What can come next in `production` after so many of its symbols.
    pub fn after(&self, production: &Production, dot: usize) -> Bits {
        let mut next = Bits::default();
        for &symbol in &production.body[dot..] {
            self.add_first(symbol, &mut next);
            if !self.is_nullable(symbol) {
                return next;
            }
        }
        next.unite(&self.follow[production.head.0]);
        next
    }

    /// What can follow each terminal.
    pub fn after_terminals(&self) -> Vec<Bits> {
        let mut sets = vec![Bits::default(); self.productions.terminals.len()];
        self.for_each_use(|symbol, next| {
            if let Symbol::Terminal(terminal) = symbol {
                sets[terminal.0].unite(next);
            }
        });
        sets
    }

    fn first_sets(&self) -> Vec<Bits> {
        let mut sets = self.first.clone();
        let mut edges = Vec::new();
        for Production { head, body, .. } in &self.productions.all {
            let solid = body.iter().position(|&symbol| !self.is_nullable(symbol));
            for &symbol in &body[..solid.map_or(body.len(), |index| index + 1)] {
                match symbol {
                    Symbol::Nonterminal(callee) => edges.push((head.0, callee.0)),
                    _ => self.add_first(symbol, &mut sets[head.0]),
                }
            }
        }
        Graph::new(sets.len(), edges).gather(&mut sets, Bits::unite);
        sets
    }

    fn follow_sets(&self) -> Vec<Bits> {
        let mut sets = self.follow.clone();
        let mut edges = Vec::new();
        sets[..self.productions.roots].fill((self.measure.of_terminal)(TerminalId::END));
        self.for_each_use(|symbol, next| {
            if let Symbol::Nonterminal(callee) = symbol {
                sets[callee.0].unite(next);
            }
        });
        for Production { head, body, .. } in &self.productions.all {
            for symbol in
                &body[body.iter().rposition(|&symbol| !self.is_nullable(symbol)).unwrap_or(0)..]
            {
                if let Symbol::Nonterminal(callee) = symbol {
                    edges.push((callee.0, head.0));
                }
            }
        }
        Graph::new(sets.len(), edges).gather(&mut sets, Bits::unite);
        sets
    }

    /// Visits each symbol of each production, with what is known to follow it there.
    fn for_each_use(&self, mut visit: impl FnMut(Symbol, &Bits)) {
        for Production { head, body, .. } in &self.productions.all {
            let mut next = self.follow[head.0].clone();
            for &symbol in body.iter().rev() {
                visit(symbol, &next);
                if !self.is_nullable(symbol) {
                    next = Bits::default();
                }
                self.add_first(symbol, &mut next);
            }
        }
    }

    fn add_first(&self, symbol: Symbol, set: &mut Bits) {
        match (symbol, self.measure.of_gap) {
            (Symbol::Terminal(terminal), _) => set.unite(&(self.measure.of_terminal)(terminal)),
            (Symbol::Nonterminal(callee), _) => set.unite(&self.first[callee.0]),
            (Symbol::Gap(gap), Some(of_gap)) => set.unite(&of_gap(gap)),
            (Symbol::Gap(_) | Symbol::Enter(_), _) => {}
        }
    }

    fn is_nullable(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Terminal(_) => false,
            Symbol::Gap(_) => self.measure.of_gap.is_none(),
            Symbol::Enter(_) => true,
            Symbol::Nonterminal(callee) => self.nullable[callee.0],
        }
    }
}

fn nullable(productions: &Productions, gaps_vanish: bool) -> Vec<bool> {
    let mut users = vec![Vec::new(); productions.nonterminals()];
    // For each production, its symbols that are not known to vanish.
    let mut left = vec![0; productions.all.len()];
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
    use crate::compiler::parsing::productions::{Calls, Terminal};

    /// What follows `x`, in order: texts of one character, `$` for the end and `_` for a gap.
    fn after_x(rules: &str, sees_gaps: bool) -> String {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let nodes = Nodes::new(&grammar, &facts, &rules::build(&grammar, &facts, Alphabet::Tables));
        let productions = Productions::build(&nodes, &[grammar.start], Tokens::None, Calls::Direct);
        let byte = |terminal: &Terminal| match terminal {
            Terminal::Item(Item::Text(text)) => text.as_bytes()[0],
            _ => b'$',
        };
        let of_terminal =
            &|terminal: TerminalId| Bits::only(byte(&productions.terminals[terminal.0]).into());
        let of_gap: &dyn Fn(Gap) -> Bits = &|_| Bits::only(b'_'.into());
        let sets = Lookahead::new(
            &productions,
            Measure { of_terminal, of_gap: sees_gaps.then_some(of_gap) },
        )
        .after_terminals();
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
