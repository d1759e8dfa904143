//! The conflicts that a parser's table keeps, each once and with an example, and whether they make
//! it worse than linear.
//!
//! A fork costs little if its parses soon come together. To see whether they do, the example is
//! *pumped*: what the parser may shift there is repeated. If one production is then open in as many
//! ways as there were turns, each token costs more than the one before. This finds such texts, and
//! never proves that there are none.

use super::automaton::Conflict;
use super::lexer::Lexer;
use super::nodes::Nodes;
use super::productions::{Productions, Symbol, TerminalId};
use super::sentences::{Sentence, Sentences};
use super::settle::Move;
use super::states::State;
use crate::compiler::graph::Graph;
use crate::compiler::ir::RuleId;
use indexmap::{IndexMap, IndexSet};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// Of a longer example, only the last so many tokens are shown.
const LONGEST_EXAMPLE: usize = 16;
/// How often a piece is repeated, and how many pieces are tried at the conflicts of one fork.
const TURNS: usize = 16;
const MOST_PIECES: usize = 4;

pub struct Fork {
    /// A short text up to the token before which the parser forks, and that token unless it is the
    /// end of the text.
    pub before: Vec<u8>,
    pub token: Option<Vec<u8>>,
    /// The symbols that may go on there, and those that may end.
    pub going_on: Vec<RuleId>,
    pub ending: Vec<RuleId>,
    pub pumped: Option<Pumped>,
}

/// A text that takes worse than linear time: `before`, and then `piece` many times.
pub struct Pumped {
    pub before: Vec<u8>,
    pub piece: Vec<u8>,
    /// Those that stay open in ever more ways.
    pub symbols: Vec<RuleId>,
}

pub fn forking_roots(states: &[State], conflicts: &[Conflict], roots: usize) -> Vec<bool> {
    if conflicts.is_empty() {
        return vec![false; roots];
    }
    let edges = states
        .iter()
        .enumerate()
        .flat_map(|(from, it)| it.transitions.iter().map(move |to| (from, to.1)));
    let mut reaching =
        Graph::new(states.len(), edges).reaching(conflicts.iter().map(|it| it.state));
    reaching.truncate(roots);
    reaching
}

/// Those that the first root can reach, the shortest first. Conflicts between the same symbols are
/// one.
pub fn forks(
    nodes: &Nodes<'_>,
    productions: &Productions,
    states: &[State],
    conflicts: &[Conflict],
    lexer: &Lexer,
) -> Vec<Fork> {
    if conflicts.is_empty() {
        return Vec::new();
    }
    let sentences = Sentences::new(productions);
    let paths = shortest_paths(&sentences, states);
    let mut conflicts =
        Vec::from_iter(conflicts.iter().filter_map(|it| Some((paths[it.state].as_ref()?, it))));
    conflicts.sort_by_key(|(path, _)| path.len());
    let examples = lexer.dfa.examples();
    let has_spaced_tokens =
        nodes.grammar.antlr.is_some() && nodes.facts.has_gaps[nodes.grammar.start];
    let space: &[u8] = if lexer.blanks.contains(b' ') || has_spaced_tokens { b" " } else { b"" };
    let owner = |production: usize| nodes.grammar[productions.rule_of(production)].owner;
    let text = |tokens: &[TerminalId]| {
        let last = &tokens[tokens.len().saturating_sub(LONGEST_EXAMPLE)..];
        Vec::from_iter(last.iter().filter_map(|it| examples.get(it).cloned())).join(space)
    };
    let pump = |path: &[TerminalId], piece: &[TerminalId]| {
        let ways = sentences.open_ways(&[path, &piece.repeat(TURNS)].concat(), piece[0]);
        // The table decides between operators with levels, which the recogniser cannot know.
        let piled =
            ways.into_iter().filter(|it| it.1 >= TURNS && productions.all[it.0].operator.is_none());
        let symbols = Vec::from_iter(BTreeSet::from_iter(piled.map(|it| owner(it.0))));
        (!symbols.is_empty()).then(|| Pumped { before: text(path), piece: text(piece), symbols })
    };
    let mut forks = IndexMap::new();
    for (path, Conflict { state, terminal, moves }) in conflicts {
        let mut going_on = BTreeSet::new();
        let mut ending = BTreeSet::new();
        for &one in moves {
            match one {
                Move::Reduce(production) => ending.extend([owner(production)]),
                Move::Take(_, next) => {
                    going_on.extend(states[next].kernel.iter().map(|it| owner(it.production)))
                }
            }
        }
        let (fork, tried) = forks.entry((going_on.clone(), ending.clone())).or_insert_with(|| {
            let fork = Fork {
                before: text(path),
                token: examples.get(terminal).cloned(),
                going_on: Vec::from_iter(going_on),
                ending: Vec::from_iter(ending),
                pumped: None,
            };
            (fork, IndexSet::new())
        });
        for item in &states[*state].kernel {
            if fork.pumped.is_some() || tried.len() == MOST_PIECES {
                break;
            }
            // Between two reductions, what is reduced may be the turn of a repeat.
            let rest = item.rest(productions);
            let symbols =
                if rest.is_empty() { &productions.all[item.production].body } else { rest };
            let piece = piece(&sentences, symbols, *terminal);
            fork.pumped =
                piece.filter(|it| tried.insert((path, it.clone()))).and_then(|it| pump(path, &it));
        }
    }
    forks.into_values().map(|(fork, _)| fork).collect()
}

/// A shortest sentence of `symbols` with `token` for its first, if they can start with that.
fn piece(sentences: &Sentences<'_>, symbols: &[Symbol], token: TerminalId) -> Option<Sentence> {
    let shortest = sentences.can_start(symbols, token).then(|| sentences.of(symbols))??;
    Some([token].into_iter().chain(shortest.into_iter().skip(1)).collect())
}

/// For each state that the first root reaches, the last tokens of a short text that leads there.
fn shortest_paths(sentences: &Sentences<'_>, states: &[State]) -> Vec<Option<Sentence>> {
    let mut paths = vec![None; states.len()];
    let mut due = BinaryHeap::from([Reverse((0, 0, Vec::new()))]);
    while let Some(Reverse((_, state, path))) = due.pop() {
        if paths[state].is_none() {
            for &(symbol, next) in
                states[state].transitions.iter().filter(|it| paths[it.1].is_none())
            {
                due.extend(
                    sentences
                        .extended(path.clone(), &[symbol])
                        .map(|it| Reverse((it.len(), next, it))),
                );
            }
            paths[state] = Some(path);
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::machines::Matchers;
    use crate::compiler::parsing::Parsers;

    /// The first symbol that is worse than linear, and the piece to repeat.
    fn pumped(spacing: &str, rules: &str) -> Option<String> {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
        let parsers = Parsers::build(&grammar, &facts, &Matchers::build(&grammar, &facts));
        let found = parsers.all[0].forks.iter().find_map(|fork| fork.pumped.as_ref())?;
        Some(format!("{}: {}", grammar.name(found.symbols[0]), found.piece.escape_ascii()))
    }

    #[test]
    fn parses_that_pile_up_are_found() {
        let cases = [
            ("tokens", "s = '(' e ')'\ne = e '+' e | 'n'", "e: + n"),
            ("tokens", "s = s s | 'x'", "s: x"),
            ("tokens", "s = l+\nl = x+\nx = 'x' | '(' s ')'", "s: x"),
            ("none", "p = 'a' p 'a' | 'b' p 'b' | 'a' | 'b'", "p: aa"),
            ("tokens", "s = x* x* '!'\nx = 'x'", "s: x"),
        ];
        for (spacing, rules, found) in cases {
            assert_eq!(pumped(spacing, rules).as_deref(), Some(found), "{rules}");
        }
    }

    #[test]
    fn forks_that_soon_end_are_linear() {
        let cases = [
            ("words", "s = 'if' s 'else' s | 'if' s | 'x'"),
            ("tokens", "s = '[' s (',' s)* ','? ']' | 'x'"),
            ("tokens", "s = (n '=' n+)+\nn = 'x' | '(' s ')'"),
            ("tokens", "%left '+'\n%left '*'\ns = e '*' '!'\ne = e ('+' | '*') e | 'x'"),
            ("none", "s = x{100}\nx = [a-z]?"),
            ("none", "s = w+\nw = [a-z]+"),
            ("none", "s = (w | ' ')+\nw = [a-z]+"),
            ("none", "s = (h | t)*\nh = '{' [a-z]+ '}'\nt = [^{}]+"),
            ("none", "s = '(' (s | r)* ')'\nr = [a-z]* - ([a-z]* 'zz' [a-z]*)"),
            ("none", "s = [a-z]+ w '=' w v w\nw = ' '*\nv = [^\\n]*"),
        ];
        for (spacing, rules) in cases {
            assert_eq!(pumped(spacing, rules), None, "{rules}");
        }
    }
}
