//! Shares the symbols out among parsers, and gives each the best tables that fit the budget.

use super::automaton::Automaton;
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

/// The steps for one automaton, and in addition for each sign of its productions.
const WORK: usize = 4_000_000;
const WORK_PER_SIGN: usize = 100;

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
            Ok((Lexer::build(nodes, &productions, comments, tokens != Tokens::None)?, productions))
        };
        let best: Built<_> = lexed(Tokens::Regular);
        let (lexer, productions) =
            best.or_else(|_| lexed(Tokens::Flat)).or_else(|_| lexed(Tokens::None))?;
        let signs: usize = productions.all.iter().map(|production| 1 + production.body.len()).sum();
        let mut work = Work(match calls {
            Calls::Direct => WORK + WORK_PER_SIGN * signs,
            Calls::Entered => usize::MAX,
        });
        let automaton = Automaton::build(&productions, &mut work)?;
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
