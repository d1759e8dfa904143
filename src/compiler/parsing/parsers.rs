//! Shares the symbols out among parsers, and gives each the best tables that fit the budget.

use super::automaton::Automaton;
use super::expand::Expansion;
use super::expectations::Expectations;
use super::forks::{forking_roots, forks, Fork};
use super::kinds::Kinds;
use super::levels::{clashes, split_by_level, Clash};
use super::lexer::{Lexer, Sort};
use super::lookahead::{First, Measure};
use super::misreading::may_misread;
use super::nodes::{Nodes, Tokens};
use super::patterns::Patterns;
use super::placement::Placement;
use super::postfix::Postfix;
use super::productions::{Gap, Productions, Symbol, Terminal, TerminalId};
use super::shortcuts::{Plain, Shortcuts};
use super::states::states;
use crate::compiler::bits::Bits;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, RuleId, Spacing};
use crate::compiler::machines::budget::{Budget, Built, Work};
use crate::compiler::machines::table::Table;
use crate::compiler::machines::Matchers;
use crate::compiler::syntax::diagnostic::Diagnostic;
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeSet;

/// The steps for one automaton, and in addition for each symbol of its productions.
const WORK: usize = 6_000_000;
const WORK_PER_SYMBOL: usize = 100;
/// ANTLR's grammars were not written for LR, and have more states for their size.
const WORK_FOR_ANTLR: usize = 60_000_000;

pub struct Parser {
    /// The symbols whose texts start in its first states.
    pub roots: Vec<RuleId>,
    pub productions: Productions,
    pub lexer: Lexer,
    /// The one kind of gap between all tokens, if the productions have been rid of it.
    pub implied_gap: Option<Gap>,
    pub automaton: Automaton,
    pub placement: Placement,
    pub kinds: Kinds,
    pub shortcuts: Option<Shortcuts>,
    pub postfix: Option<Postfix>,
    /// Whether a record below the root can have no text.
    pub has_empty_nodes: bool,
    pub clashes: BTreeSet<Clash>,
    /// Only for trees.
    pub expectations: Option<Expectations>,
    /// Whether a text of each root can reach a conflict.
    pub is_forking: Vec<bool>,
    /// The conflicts that the start symbol can reach.
    pub forks: Vec<Fork>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Trees,
    /// Its tokens may be larger, since no tree looks inside them.
    Translation,
    /// It finds the longest start of a text that is a token which nests.
    Prefix,
}

/// A parser's place in `Parsers::all`, and a symbol's among its roots.
#[derive(Clone, Copy)]
pub struct Start {
    pub parser: usize,
    pub root: usize,
}

pub struct Parsers {
    /// The first is for the start symbol and those that it shows whole. The small tokens of the
    /// others, such as the letters of a name, would slow down its lexer.
    pub all: Vec<Parser>,
    /// By symbol. One is left without a parser only if its tokens fill more than the largest table.
    pub for_trees: Vec<Option<Start>>,
    pub for_translation: Vec<Option<Start>>,
    pub for_prefix: Vec<Option<Start>>,
    /// Whether the lexer may cut a generated text into other tokens than were written.
    pub may_misread: bool,
}

struct Builder<'a> {
    nodes: &'a Nodes<'a>,
    comments: &'a [Table],
    /// Those of `%longest-match`.
    tokens: Vec<Terminal>,
    /// Those of ANTLR.
    patterns: Option<Built<Patterns>>,
}

impl Parsers {
    pub fn build(grammar: &Grammar, facts: &Facts, matchers: &Matchers) -> Parsers {
        let nodes = &Nodes::new(grammar, facts, &matchers.automata);
        let lexed = Vec::from_iter(grammar.symbol_ids().filter(|&it| facts.is_lexed(grammar, it)));
        let tokens = Expansion::of(nodes, &lexed, false, Tokens::Longest).into_draft().terminals;
        let patterns = grammar.antlr.as_ref().map(|antlr| Patterns::build(grammar, antlr));
        let builder = Builder { nodes, comments: &matchers.comments, tokens, patterns };
        let none = vec![None; grammar.symbols.len()];
        let mut parsers = Parsers {
            all: Vec::new(),
            for_trees: none.clone(),
            for_translation: none.clone(),
            for_prefix: none,
            may_misread: false,
        };

        // Symbols of two sorts never share a parser, which would then have to step through gaps.
        let sort = |it: RuleId| {
            (grammar.symbols[it.0].spacing == Spacing::None, facts.is_lexed(grammar, it))
        };
        let start = [grammar.start];
        let of_start = Expansion::of(nodes, &start, true, builder.best_tokens(grammar.start));
        let (near, mut far): (Vec<RuleId>, Vec<RuleId>) =
            grammar.start_first().partition(|&symbol| {
                // A second parser would have a second copy of ANTLR's large lexer.
                let is_shared = of_start.has_root(symbol) || grammar.antlr.is_some();
                symbol == grammar.start || is_shared && sort(symbol) == sort(grammar.start)
            });
        let first = builder.build(&near, Purpose::Trees, false).or_else(|_| {
            far.extend(&near[1..]);
            builder.build_any(&start, Purpose::Trees)
        });
        parsers.add(first, Purpose::Trees);
        let mut by_sort = IndexMap::<_, Vec<RuleId>>::new();
        far.into_iter().for_each(|symbol| by_sort.entry(sort(symbol)).or_default().push(symbol));
        for roots in by_sort.values() {
            parsers.add(builder.build_any(roots, Purpose::Trees), Purpose::Trees);
        }

        let rules = |expansion: Expansion<'_>| {
            let terminals = expansion.into_draft().terminals.into_iter();
            BTreeSet::from_iter(terminals.filter_map(|it| {
                if let Terminal::Rule { rule, .. } = it {
                    Some(rule)
                } else {
                    None
                }
            }))
        };
        let closed = || Expansion::of(nodes, &start, false, builder.best_tokens(grammar.start));
        if facts.translates[grammar.start] && rules(closed()) != rules(of_start) {
            parsers.add(builder.build(&start, Purpose::Translation, false), Purpose::Translation);
        }
        let nested = parsers.all.iter().flat_map(|parser| parser.lexer.nested());
        let nested = Vec::from_iter(IndexSet::<RuleId>::from_iter(nested.map(|token| token.0)));
        if !nested.is_empty() {
            parsers.add(builder.build_any(&nested, Purpose::Prefix), Purpose::Prefix);
        }
        parsers.may_misread =
            parsers.all.iter().any(|it| may_misread(&it.productions, &it.lexer, it.implied_gap));
        parsers
    }

    fn add(&mut self, parser: Built<Parser>, purpose: Purpose) {
        let Ok(parser) = parser else { return };
        for (root, symbol) in parser.roots.iter().enumerate() {
            let start = Some(Start { parser: self.all.len(), root });
            match purpose {
                Purpose::Trees => {
                    self.for_trees[symbol.0] = start;
                    self.for_translation[symbol.0] = start;
                }
                Purpose::Translation => self.for_translation[symbol.0] = start,
                Purpose::Prefix => self.for_prefix[symbol.0] = start,
            }
        }
        self.all.push(parser);
    }

    /// The error for the first symbol that has no parser.
    pub fn too_large(&self, grammar: &Grammar) -> Option<Diagnostic> {
        let symbol = grammar.start_first().find(|symbol| self.for_trees[symbol.0].is_none())?;
        let message = format!("the lexer of `<{}>` has too many states", grammar.name(symbol));
        Some(Diagnostic::error(grammar.symbols[symbol.0].head, message).help(
            "a state stands for all that must be remembered of a token so far; \
             use smaller counts in tokens, or leave out `%longest-match`",
        ))
    }

    /// The runtime's number for the state where the texts of a root start.
    pub fn state(&self, start: Start) -> usize {
        self.all[start.parser].placement.offsets[start.root]
    }
}

impl Builder<'_> {
    fn best_tokens(&self, root: RuleId) -> Tokens {
        match self.nodes.facts.is_lexed(self.nodes.grammar, root) {
            true => Tokens::Longest,
            false => Tokens::Regular,
        }
    }

    fn build_any(&self, roots: &[RuleId], purpose: Purpose) -> Built<Parser> {
        self.build(roots, purpose, false).or_else(|_| self.build(roots, purpose, true))
    }

    fn lexed(
        &self,
        roots: &[RuleId],
        purpose: Purpose,
        tokens: Tokens,
    ) -> Built<(Productions, Lexer)> {
        let nodes = self.nodes;
        let mut draft = Expansion::of(nodes, roots, purpose == Purpose::Trees, tokens).into_draft();
        split_by_level(nodes, &mut draft);
        let productions = Productions::from(draft);
        let context_aware = |budget| {
            Lexer::context_aware(
                nodes,
                &productions,
                self.comments,
                purpose == Purpose::Prefix,
                budget,
            )
        };
        match tokens {
            Tokens::Longest => match nodes.grammar.antlr.as_ref().zip(self.patterns.as_ref()) {
                Some((antlr, Ok(patterns))) => Lexer::modal(nodes, &productions, antlr, patterns),
                Some((_, Err(cause))) => Err(*cause),
                None => Lexer::longest_match(nodes, &productions, &self.tokens),
            },
            Tokens::Regular => match context_aware(Budget::for_lexer) {
                Err(_) => return self.lexed(roots, purpose, Tokens::Flat),
                lexer => lexer,
            },
            Tokens::Flat => match context_aware(Budget::for_lexer) {
                Err(_) => return self.lexed(roots, purpose, Tokens::None),
                lexer => lexer,
            },
            Tokens::None => context_aware(|_| Budget::unbounded()),
        }
        .map(|lexer| (productions, lexer))
    }

    fn build(&self, roots: &[RuleId], purpose: Purpose, enters_calls: bool) -> Built<Parser> {
        let nodes = self.nodes;
        let (mut productions, lexer) = self.lexed(roots, purpose, self.best_tokens(roots[0]))?;
        let is_modal = matches!(lexer.sort, Sort::Modal { .. });
        let only_gap = if is_modal { Some(Gap::Untested) } else { only_gap(&productions) };
        let is_uniform = only_gap.is_some() || !productions.has_gaps();
        let can_be_implied =
            lexer.has_plain_gaps && productions.all.iter().all(|it| it.trim.is_none());
        let implied_gap = only_gap.filter(|gap| can_be_implied && lexer.tested_gaps.contains(gap));
        if implied_gap.is_some() {
            productions.drop_gaps();
        }
        let postfix = match purpose {
            Purpose::Translation => Postfix::reshape(nodes, &mut productions),
            Purpose::Trees | Purpose::Prefix => Postfix::of(nodes, &productions),
        };
        let clashes = clashes(nodes, &productions);
        let symbols: usize = productions.all.iter().map(|it| 1 + it.body.len()).sum();
        let mut work = Work(if enters_calls {
            usize::MAX
        } else {
            (if is_modal { WORK_FOR_ANTLR } else { WORK }) + WORK_PER_SYMBOL * symbols
        });
        if enters_calls {
            productions.enter_calls();
        }
        let states = states(&productions, &mut work)?;
        let automaton = Automaton::build(nodes, &productions, &states, is_uniform, &mut work)?;
        let is_for_start = purpose == Purpose::Trees && roots[0] == nodes.grammar.start;
        let conflicts = if is_for_start { &automaton.conflicts[..] } else { &[] };
        let kinds = Kinds::number(nodes, &productions);
        let placement = Placement::of(&automaton);
        let plain = Plain {
            productions: &productions,
            lexer: &lexer,
            automaton: &automaton,
            placement: &placement,
            kinds: &kinds,
        };
        let has_shortcuts = purpose != Purpose::Prefix && !enters_calls;
        Ok(Parser {
            shortcuts: has_shortcuts.then(|| Shortcuts::of(&plain, &states)).flatten(),
            postfix,
            has_empty_nodes: has_empty_nodes(&productions),
            roots: roots.to_vec(),
            kinds,
            placement,
            expectations: (purpose == Purpose::Trees)
                .then(|| Expectations::of(nodes, &productions, &states)),
            is_forking: forking_roots(&states, &automaton.conflicts, roots.len()),
            forks: forks(nodes, &productions, &states, conflicts, &lexer),
            productions,
            lexer,
            implied_gap,
            automaton,
            clashes,
        })
    }
}

fn has_empty_nodes(productions: &Productions) -> bool {
    let first = First::new(productions, Measure::TERMINALS);
    let mut symbols = productions.all[productions.roots..].iter().flat_map(|it| &it.body);
    symbols.any(|&symbol| matches!(symbol, Symbol::Nonterminal(_)) && first.is_nullable(symbol))
        || productions.all.iter().any(|production| production.is_end)
}

/// The kind of gap that stands between any two tokens, if one does and every root has margins.
fn only_gap(productions: &Productions) -> Option<Gap> {
    let of_terminal =
        &|terminal| if terminal == TerminalId::END { Bits::default() } else { Bits::only(0) };
    let touching = Measure { of_terminal, of_gap: Some(&|_| Bits::default()) };
    let can_touch =
        First::new(productions, touching).follow().of_terminals.iter().any(|it| !it.is_empty());
    let has_margins = productions.all[..productions.roots]
        .iter()
        .all(|it| it.body[0] == Symbol::Gap(Gap::Margin));
    match Vec::from_iter(Gap::ALL.into_iter().filter(|&gap| productions.has_gap(gap)))[..] {
        [only] | [Gap::Margin, only] if has_margins && !can_touch => Some(only),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::machines::table::{Cell, TableState};
    use crate::compiler::parsing::automaton::ParseAction;
    use crate::compiler::parsing::fixture::{parser, parsers};
    use crate::compiler::parsing::kinds::Writing;
    use crate::compiler::parsing::nodes::Role;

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
        assert!(forks("e = e '+' e | 'x'"));
    }

    fn conflicts(spacing: &str, rules: &str) -> usize {
        parser(spacing, rules).automaton.conflicts.len()
    }

    #[test]
    fn lookahead_is_that_of_the_state_and_not_of_the_symbol() {
        assert_eq!(conflicts("tokens", "s = l '=' r | r\nl = '*' r | 'x'\nr = l"), 0);
    }

    #[test]
    fn precedence_settles_a_conflict_unless_that_would_lose_a_text() {
        let rules = "%left '+'\n%left '*'\n%unary '-'\ne = e ('+' | '*') e | '-' e | 'x'";
        assert_eq!(conflicts("tokens", rules), 0);
        assert_eq!(conflicts("tokens", &format!("s = e '*' '!'\n{rules}")), 1);
    }

    #[test]
    fn the_nearest_if_gets_an_else_where_that_always_wins() {
        let long_first = "s = 'if' s 'else' s | 'if' s | 'x'";
        assert_eq!(conflicts("tokens", "s = 'if' s ('else' s)? | 'x'"), 0);
        assert_eq!(conflicts("tokens", "s = 'if' s | 'if' s 'else' s | 'x'"), 0);
        assert_eq!(conflicts("tokens", long_first), 1);
        assert_eq!(conflicts("tokens", &format!("%nearest 'else'\n{long_first}")), 0);
        assert_eq!(
            conflicts("tokens", &format!("%nearest 'else'\n{long_first} | 'try' s 'else' '!'")),
            1
        );
    }

    #[test]
    fn a_reading_that_a_lower_rank_always_beats_is_dropped() {
        let rules = "%token n\ne = p | e '+' p\np = n | c\nc = '1' | k\nk = n\nn = [a-z]+";
        assert_eq!(conflicts("tokens", rules), 0);
    }

    #[test]
    fn gaps_are_implied_where_one_kind_stands_between_all_tokens() {
        let is_implied = |rules| parser("tokens", rules).implied_gap.is_some();
        assert!(is_implied("s = 'a' s? | '(' s ')'"));
        assert!(!is_implied("s = 'a' s? | '('s ')'"));
        assert!(!is_implied("%token c\n%skip c\ns = 'a' '-' s?\nc = '--' [a-z]*"));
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
        assert!(ends_among_blanks("' '+"));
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
            // Also one for each whole text, which has no gaps of its own here.
            2 + 3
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
        assert!(exponential.productions.enters_calls);
        assert!(exponential.lexer.table.rows.len() < 10 && exponential.automaton.rows.len() < 500);
    }
}
