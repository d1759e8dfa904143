//! Shares the symbols out among parsers, and gives each the best tables that fit the budget.

use super::automaton::Automaton;
use super::greedy::greedy_terminals;
use super::kinds::Kinds;
use super::lexer::Lexer;
use super::nodes::{Nodes, Tokens};
use super::placement::Placement;
use super::productions::{Calls, Productions};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, RuleId};
use crate::compiler::machines::budget::{Built, Work};
use crate::compiler::machines::table::Table;
use crate::compiler::machines::Matchers;

/// The steps for one automaton, and in addition for each symbol of its productions.
const WORK: usize = 4_000_000;
const WORK_PER_SYMBOL: usize = 100;

pub struct Parser {
    /// The symbols whose texts start in its first states.
    pub roots: Vec<RuleId>,
    pub productions: Productions,
    pub lexer: Lexer,
    pub automaton: Automaton,
    pub placement: Placement,
    pub kinds: Kinds,
}

/// One for the start symbol and those that it shows whole, and one for the others. Their small
/// tokens, such as the letters of a name, would slow down the lexer of the first.
pub struct Parsers(pub Vec<Parser>);

impl Parsers {
    /// A symbol is left without one only if its fixed texts fill more than the largest table.
    pub fn build(grammar: &Grammar, facts: &Facts, matchers: &Matchers) -> Parsers {
        let nodes = Nodes::new(grammar, facts, &matchers.automata);
        let build =
            |roots: &[RuleId], calls| Parser::build(&nodes, &matchers.comments, roots, calls);
        let any = |roots: &[RuleId]| {
            build(roots, Calls::Direct).or_else(|_| build(roots, Calls::Entered))
        };
        let of_start = Productions::build(&nodes, &[grammar.start], Tokens::Regular, Calls::Direct);
        let (near, mut far): (Vec<RuleId>, Vec<RuleId>) = grammar
            .start_first()
            .partition(|&symbol| symbol == grammar.start || of_start.has_root(&nodes, symbol));
        let first = build(&near, Calls::Direct).or_else(|_| {
            far.extend(&near[1..]);
            any(&near[..1])
        });
        let second = (!far.is_empty()).then(|| any(&far));
        Parsers([first].into_iter().chain(second).flatten().collect())
    }
}

impl Parser {
    fn build(
        nodes: &Nodes<'_>,
        comments: &[Table],
        roots: &[RuleId],
        calls: Calls,
    ) -> Built<Parser> {
        let lexed = |tokens| {
            let productions = Productions::build(nodes, roots, tokens, calls);
            let greedy = greedy_terminals(nodes, &productions);
            Ok((
                Lexer::build(nodes, &productions, &greedy, comments, tokens != Tokens::None)?,
                productions,
                greedy,
            ))
        };
        let best: Built<_> = lexed(Tokens::Regular);
        let (lexer, productions, greedy) =
            best.or_else(|_| lexed(Tokens::Flat)).or_else(|_| lexed(Tokens::None))?;
        let symbols: usize =
            productions.all.iter().map(|production| 1 + production.body.len()).sum();
        let mut work = Work(match calls {
            Calls::Direct => WORK + WORK_PER_SYMBOL * symbols,
            Calls::Entered => usize::MAX,
        });
        let automaton = Automaton::build(&productions, &greedy, &mut work)?;
        let kinds = Kinds::number(nodes, &productions);
        Ok(Parser {
            roots: roots.to_vec(),
            productions,
            lexer,
            placement: Placement::of(&automaton),
            automaton,
            kinds,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::ir::Gap;
    use crate::compiler::machines::table::{Cell, TableState};
    use crate::compiler::parsing::automaton::ParseAction;
    use crate::compiler::parsing::kinds::Writing;
    use crate::compiler::parsing::nodes::Role;
    use crate::compiler::parsing::productions::Terminal;

    fn parsers(spacing: &str, rules: &str) -> Vec<Parser> {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
        Parsers::build(&grammar, &facts, &Matchers::build(&grammar, &facts)).0
    }

    fn parser(spacing: &str, rules: &str) -> Parser {
        parsers(spacing, rules).swap_remove(0)
    }

    /// The symbols among the terminals, by their places in the file.
    fn token_symbols(parser: &Parser) -> Vec<usize> {
        let symbol = |terminal: &Terminal| match *terminal {
            Terminal::Rule { rule, is_shown: true } => Some(rule.0),
            _ => None,
        };
        parser.productions.terminals.iter().filter_map(symbol).collect()
    }

    #[test]
    fn a_rule_is_a_token_unless_a_tree_or_an_output_looks_inside() {
        let rules = "n = d+\nd = [0-9]";
        assert_eq!(
            token_symbols(&parser("tokens", &format!("%token n\ns = n '+' n\n{rules}"))),
            [1]
        );
        assert_eq!(token_symbols(&parser("none", &format!("s = n '+' n\n{rules}"))), [2]);
        assert_eq!(token_symbols(&parser("none", &format!("%leaf n\ns = n '+' n\n{rules}"))), [1]);
        assert_eq!(
            token_symbols(&parser("none", &format!("%leaf n\ns = n '+' n\n{rules} => x"))),
            [0; 0]
        );
    }

    #[test]
    fn the_insides_of_tokens_have_a_parser_of_their_own() {
        let all = parsers("tokens", "%token n\ns = n | o s\no = '+' | '-'\nn = d+\nd = [0-9]");
        let roots = Vec::from_iter(
            all.iter().map(|parser| Vec::from_iter(parser.roots.iter().map(|root| root.0))),
        );
        assert_eq!(roots, [[0, 1], [2, 3]]);
    }

    #[test]
    fn only_a_conflict_forks() {
        let forks = |rules| {
            parser("tokens", rules)
                .automaton
                .actions
                .iter()
                .any(|action| matches!(action, ParseAction::Fork(..)))
        };
        assert!(!forks("e = e '+' t | t\nt = 'x' '!'? | '(' e (',' e)* ')'"));
        assert!(forks("s = 'if' s ('else' s)? | 'x'"));
    }

    #[test]
    fn a_token_ends_only_before_a_byte_that_can_follow_it() {
        let ends_before = |spacing, ahead: u8| {
            let table = parser(spacing, "%token n\n%leaf n\ns = n n '!'\nn = [a-z]+").lexer.table;
            let Some(Cell::State(state)) = table.cell(TableState::FIRST, Some(b'a')) else {
                panic!("a name starts")
            };
            matches!(table.cell(state, Some(ahead)), Some(Cell::Action(_)))
        };
        assert_eq!(b" !b".map(|ahead| ends_before("words", ahead)), [true, false, false]);
        assert_eq!(b" !b".map(|ahead| ends_before("tokens", ahead)), [true, true, false]);
        assert_eq!(b" !b".map(|ahead| ends_before("none", ahead)), [false, true, true]);
    }

    #[test]
    fn blanks_that_two_stars_can_share_all_go_to_the_first() {
        let ends_among_blanks = |ws: &str| {
            let table = parser("none", &format!("s = ws t ws\nt = ws '(' s ')' | 'x'\nws = {ws}"))
                .lexer
                .table;
            let Some(Cell::State(state)) = table.cell(TableState::FIRST, Some(b' ')) else {
                panic!("a blank starts")
            };
            matches!(table.cell(state, Some(b' ')), Some(Cell::Action(_)))
        };
        assert!(!ends_among_blanks("' '*"));
        assert!(ends_among_blanks("' '+") && ends_among_blanks("' '{0,3}"));
    }

    #[test]
    fn a_gap_keeps_its_test_where_tokens_can_also_touch() {
        let is_tested = |rules| parser("tokens", rules).lexer.tested_gaps.contains(&Gap::Tokens);
        assert!(is_tested("s = 'a' s | 'b'"));
        assert!(!is_tested("s = 'a' s | 'b' | '!' 'a's"));
    }

    #[test]
    fn a_rule_that_is_one_other_shares_its_record() {
        let kinds = parser("tokens", "e = e '+' t | t\nt = f | '[' e ']'\nf = 'x' | 'y'").kinds;
        let chain = |kind: usize| {
            let kinds_down = std::iter::successors(Some(kind), |&kind| {
                Some(kinds.chains[kind].inner).filter(|&inner| inner != 0)
            });
            Vec::from_iter(kinds_down.filter_map(|kind| match kinds.chains[kind].role {
                Role::Symbol { symbol, alternative } => Some((symbol.0, alternative)),
                Role::Lifted | Role::Turn => None,
            }))
        };
        assert!((0..kinds.chains.len()).any(|kind| chain(kind) == [(0, 1), (1, 0), (2, 1)]));
        assert_eq!(
            kinds
                .of_productions
                .iter()
                .filter(|writing| matches!(writing, Writing::UnitReduce(_)))
                .count(),
            2
        );
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run includes it"]
    fn tables_that_would_blow_up_stay_small() {
        let tail = |n: usize| format!("t{n} = 'a' t{0} | 'b' t{0}\n", n + 1);
        let exponential = parser(
            "none",
            &format!(
                "%leaf s\ns = 'a' s | 'b' s | 'a' t0\n{}t24 = ''",
                String::from_iter((0..24).map(tail))
            ),
        );
        assert!(exponential.productions.calls == Calls::Entered);
        assert!(exponential.lexer.table.rows.len() < 10 && exponential.automaton.rows.len() < 500);
    }
}
