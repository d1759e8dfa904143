//! Gives each symbol the fastest machine that it can have.

use super::budget::{Budget, Built, GaveUp};
use super::conflicts::{Conflict, ConflictFinder};
use super::dfa::{self, Dfa};
use super::pushdown::{self, LookaheadDepth, Pushdown, Pushing};
use super::subsets::PreparedNetwork;
use super::table::{Table, TableState};
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, PerRule, RuleId, Spacing};
use crate::compiler::network::alphabet::Alphabet;
use crate::compiler::network::automaton::{Automaton, Label, StateId};
use crate::compiler::network::{rules, Network};
use crate::format::MATCH;
use std::cmp::Reverse;

/// A DFA holds a copy of a rule's states for each use of that rule. Inner symbols are seldom
/// matched on their own, so all their DFAs together may have only this many copied states.
const COPIED_FOR_INNER_SYMBOLS: usize = 256;
/// Each DFA has this many states for free, besides those of the symbol's own rule.
const FEW_STATES: usize = 8;
/// Minimisation seldom shrinks a DFA by more than this factor.
const UNMERGED: usize = 3;

/// How a symbol is matched, from the fastest machine to the slowest.
pub enum Machine {
    Dfa(Box<Dfa>),
    /// The pushdown automaton, from this state.
    Deterministic(TableState),
    /// The same, where a text may reach a fork.
    Forking(TableState, Conflict, LookaheadDepth),
    /// No table fits the budget, so the parser matches.
    General(GaveUp),
    /// The parser matches, since only it has the lexer of `%longest-match`.
    Lexed,
    /// It uses values, so its generated functions match.
    Search,
}

impl Machine {
    /// The word for it, unless that depends on the parser.
    pub fn kind(&self) -> Option<&'static str> {
        match self {
            Machine::Dfa(_) => Some("DFA"),
            Machine::Deterministic(_) => Some("deterministic"),
            Machine::Forking(..) => Some("forking"),
            Machine::General(_) => Some("general"),
            Machine::Search => Some("search"),
            Machine::Lexed => None,
        }
    }
}

/// A network, and for each symbol the state where a whole text starts.
pub struct RootedNetwork {
    pub network: Network,
    pub starts: Vec<StateId>,
}

pub struct Matchers {
    /// Each rule's automaton, in which a gap is one edge.
    pub automata: PerRule<Automaton>,
    /// Those joined into the network that the tables are made from.
    pub for_tables: RootedNetwork,
    /// The DFAs of the `%skip` symbols, unless a lexer reads those.
    pub comments: Vec<Table>,
    /// By symbol.
    pub machines: Vec<Machine>,
    pub pushdown: Option<Pushdown>,
}

impl Matchers {
    pub fn build(grammar: &Grammar, facts: &Facts) -> Matchers {
        let automata = rules::build(grammar, facts, Alphabet::Tables);
        // Tables of answers call the items of the rules that translate.
        let translating = grammar.rule_ids().filter(|&rule| facts.translates[rule]);
        let called = translating.flat_map(|rule| grammar[rule].callees());
        let roots = grammar.symbol_ids().chain(called).chain(grammar.skips.iter().copied());
        let mut network = Network::join(grammar, &automata, roots);
        let for_tables = RootedNetwork { starts: network.add_starts(grammar), network };
        let comments = comments(grammar, &for_tables.network);
        let prepared = PreparedNetwork::new(&for_tables.network, &comments);
        // ANTLR's grammars have thousands of tokens, which are seldom matched on their own.
        let is_left = |symbol| grammar.antlr.is_some() || facts.is_lexed(grammar, symbol);
        let without_table = |symbol| match is_left(symbol) {
            _ if facts.values.is_valued[symbol] => Machine::Search,
            true => Machine::Lexed,
            false => Machine::General(GaveUp::States),
        };
        let mut machines: Vec<Machine> = grammar.symbol_ids().map(without_table).collect();
        give_dfas(grammar, facts, &prepared, &for_tables.starts, &mut machines);
        let pushdown = give_pushdown(grammar, facts, &prepared, &for_tables.starts, &mut machines);
        Matchers { automata, for_tables, comments, machines, pushdown }
    }
}

/// The DFAs of the `%skip` symbols. `ir` has made sure that each is of a modest size.
fn comments(grammar: &Grammar, network: &Network) -> Vec<Table> {
    if grammar.skips.is_empty() || grammar.longest_match {
        return Vec::new();
    }
    let mut network = network.clone();
    let end = network.add_end(Spacing::None, MATCH);
    let starts = grammar.skips.iter().map(|&symbol| {
        let start = network.automaton.add_state();
        network.automaton.add_edge(start, Label::Call(symbol), end);
        start
    });
    let starts: Vec<StateId> = starts.collect();
    let prepared = PreparedNetwork::new(&network, &[]);
    let mut dfas = dfa::Builder::new(&prepared);
    starts
        .into_iter()
        .flat_map(|start| dfas.build(start, usize::MAX, &mut Budget::unbounded()))
        .map(|dfa| dfa.table)
        .collect()
}

/// Gives a DFA to each symbol that needs no stack, as far as the budgets go.
fn give_dfas(
    grammar: &Grammar,
    facts: &Facts,
    prepared: &PreparedNetwork<'_>,
    starts: &[StateId],
    machines: &mut [Machine],
) {
    let network = prepared.network;
    let needs_stack = network.needs_stack();
    let is_inner = inner_symbols(grammar);
    let mut allowance = COPIED_FOR_INNER_SYMBOLS;
    let mut dfas = dfa::Builder::new(prepared);
    let mut budget = Budget::for_dfas(network);
    for_each_symbol(grammar, facts, Ok(()), |symbol, of_callees: Built<()>| {
        if let Machine::Lexed | Machine::Search = machines[symbol.0] {
            return Ok(());
        }
        of_callees?;
        let own = network.states_of(symbol).count() + FEW_STATES;
        let most = if is_inner[symbol] { UNMERGED * (own + allowance) } else { usize::MAX };
        if needs_stack[symbol] {
            return Err(GaveUp::Nesting);
        }
        let dfa = match dfas.build(starts[symbol.0], most, &mut budget) {
            // A caller that is not inner has no such limit, and may still get a DFA.
            Err(GaveUp::States) if is_inner[symbol] => return Ok(()),
            built => built?,
        };
        let copied = dfa.table.rows.len().saturating_sub(own);
        if let Some(left) = allowance.checked_sub(if is_inner[symbol] { copied } else { 0 }) {
            allowance = left;
            machines[symbol.0] = Machine::Dfa(Box::new(dfa));
        }
        Ok(())
    });
}

/// Adds the other symbols to one pushdown automaton, as far as its budget goes.
fn give_pushdown(
    grammar: &Grammar,
    facts: &Facts,
    prepared: &PreparedNetwork<'_>,
    starts: &[StateId],
    machines: &mut [Machine],
) -> Option<Pushdown> {
    let mut builder = pushdown::Builder::new(prepared, Pushing::Eager);
    let mut budget = Budget::for_pushdown(prepared.network);
    // For cheap tries, which get only as much as DFAs do.
    let mut probe = pushdown::Builder::new(prepared, Pushing::Eager);
    let mut probe_budget = Budget::for_dfas(prepared.network);
    let mut added = Vec::new();
    let mut start_has_depth_zero = false;
    let best = Ok(Reverse(LookaheadDepth::Unlimited));
    for_each_symbol(grammar, facts, best, |symbol, of_callees| {
        if let Machine::Dfa(_) | Machine::Lexed | Machine::Search = machines[symbol.0] {
            return best;
        }
        let result = of_callees.and_then(|Reverse(mut depth)| {
            let start = starts[symbol.0];
            // If the start symbol needed depth zero, the others take it too: they then share its
            // states, and no costly try fails. One that a cheap try shows to be easy is spared.
            if start_has_depth_zero {
                let is_easy = depth == LookaheadDepth::Unlimited
                    && probe.add_at(start, depth, &mut probe_budget).is_ok();
                if !is_easy {
                    depth = LookaheadDepth::Zero;
                }
            }
            builder.add(start, depth, &mut budget)
        });
        start_has_depth_zero |= symbol == grammar.start && result == Ok(LookaheadDepth::Zero);
        match result {
            Ok(depth) => added.push((symbol, depth)),
            Err(reason) => machines[symbol.0] = Machine::General(reason),
        }
        result.map(Reverse)
    });
    let pushdown = builder.finish()?;
    let mut finder = ConflictFinder::new(&pushdown);
    for ((symbol, depth), &state) in added.into_iter().zip(&pushdown.starts) {
        machines[symbol.0] =
            finder.conflict(state).map_or(Machine::Deterministic(state), |conflict| {
                Machine::Forking(state, conflict, depth)
            });
    }
    Some(pushdown)
}

/// Whether each symbol is *inner*: others use it, and it is not the `%start` or the `%stop`.
fn inner_symbols(grammar: &Grammar) -> PerRule<bool> {
    let mut is_inner = PerRule::filled(grammar, false);
    for rule in &grammar.rules {
        rule.callees().for_each(|callee| is_inner[callee] |= callee != rule.owner);
    }
    grammar.stop.into_iter().chain([grammar.start]).for_each(|symbol| is_inner[symbol] = false);
    is_inner
}

/// Tries the start symbol, so that it is served first, and then the others, callees first. A symbol
/// will fare no better than those that it calls. So `attempt` is told the worst of their outcomes,
/// and can spare itself a try. A greater `T` is worse, as any `Err` is greater than any `Ok`.
fn for_each_symbol<T: Copy + Ord>(
    grammar: &Grammar,
    facts: &Facts,
    best: T,
    mut attempt: impl FnMut(RuleId, T) -> T,
) {
    let of_start = attempt(grammar.start, best);
    let mut outcomes = PerRule::filled(grammar, best);
    for members in &facts.components {
        let callees =
            members.iter().flat_map(|&rule| grammar[rule].callees()).map(|callee| outcomes[callee]);
        let mut worst =
            callees.chain(members.contains(&grammar.start).then_some(of_start)).fold(best, T::max);
        for &symbol in
            members.iter().filter(|&&rule| rule.0 < grammar.symbols.len() && rule != grammar.start)
        {
            worst = worst.max(attempt(symbol, worst));
        }
        members.iter().for_each(|&rule| outcomes[rule] = worst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::machines::pushdown::ConflictKind;

    fn first_machine(spacing: &str, rules: &str) -> Machine {
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\n{rules}"));
        Matchers::build(&grammar, &facts).machines.swap_remove(0)
    }

    #[test]
    fn lr_grammars_are_deterministic_however_they_are_spelt() {
        let grammars = [
            "e = t | sum\nsum = t '+' e\nt = 'x' | '(' e ')'",
            "test = compare | null\ncompare = value '=' value\nnull = value 'is' 'null'\nvalue = 'x' | '(' test ')'",
            // One reading nests while the other loops, or they nest at different rates.
            "s = a | b\na = '(' a ')' | '-'\nb = '(' b | '+'",
            "s = a | b\na = '(' a ')' | '-'\nb = '(' '(' b ']' | '+'",
            // LR(1) but not LALR(1), and LALR(1) but not SLR(1).
            "s = '<' e ',' | '<' f '.' | '>' f ',' | '>' e '.'\ne = '(' e ')' | '!'\nf = '(' f ')' | '!'",
            "s = l '=' r | r\nl = '*' r | '(' s ')' | 'x'\nr = l",
            // The words that follow a nested rule part only in their last byte.
            "s = a 'end' | b 'ens'\na = '(' a ')' | '!'\nb = '(' b ')' | '!'",
            "b = '{' s* '}'\ns = 'if' b ('else' b)? | 'elsewhere' ';' | b",
        ];
        for (rules, spacing) in grammars
            .iter()
            .flat_map(|rules| ["none", "words", "tokens"].map(|spacing| (rules, spacing)))
        {
            assert_eq!(
                first_machine(spacing, rules).kind(),
                Some("deterministic"),
                "{spacing}: {rules}"
            );
        }
    }

    #[test]
    fn a_real_conflict_forks_and_has_a_shortest_example() {
        let cases = [
            ("tokens", "s = 'if' 'c' 'then' s ('else' s)? | 'x'", "if c then x e"),
            ("none", "t = '(' t ')' | '(' t | 'x'", "(((x)"),
            ("none", "p = 'a' p 'a' | 'b' p 'b' | ''", "aaa"),
        ];
        for (spacing, rules, example) in cases {
            let Machine::Forking(_, conflict, _) = first_machine(spacing, rules) else {
                panic!("{rules}")
            };
            assert_eq!(String::from_utf8(conflict.example.unwrap()).unwrap(), example);
        }
    }

    #[test]
    fn with_less_lookahead_a_comment_that_may_also_be_text_forks() {
        let rules = "%token c\n%skip c\nt = 'x' | '-' t | '(' t ')'\nc = '--' [^\\n]*";
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let Matchers { for_tables, comments, .. } = Matchers::build(&grammar, &facts);
        let prepared = PreparedNetwork::new(&for_tables.network, &comments);
        let mut builder = pushdown::Builder::new(&prepared, Pushing::Eager);
        builder.add(for_tables.starts[0], LookaheadDepth::Zero, &mut Budget::unbounded()).unwrap();
        let pushdown = builder.finish().unwrap();
        let conflict = ConflictFinder::new(&pushdown).conflict(pushdown.starts[0]).unwrap();
        assert!(matches!(conflict.kind, ConflictKind::ShiftSkip));
        assert_eq!(conflict.example.unwrap(), b"--");
    }

    #[test]
    fn an_inner_symbol_keeps_its_plain_table_when_the_start_forks_everywhere() {
        let wide: String = (0..40).map(|n| format!(" | '{n}' s '{n}' | '{n}' s")).collect();
        let rules = format!("s = t{wide}\nt = u ';' | 'end'\nu = 'in' | u 'do' t");
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let machines = Matchers::build(&grammar, &facts).machines;
        assert!(matches!(machines[0], Machine::Forking(_, _, LookaheadDepth::Zero)));
        assert_eq!([machines[1].kind(), machines[2].kind()], [Some("deterministic"); 2]);
    }

    #[test]
    fn a_symbol_beside_a_conflict_keeps_its_plain_table() {
        let rules = "s = '(' s ')' | 'x'\nt = '[' t ']' | '[' t | s";
        let (grammar, facts) =
            lowered(&format!("%start s\n%notation ebnf\n%spacing none\n{rules}"));
        let kinds: Vec<_> =
            Matchers::build(&grammar, &facts).machines.iter().filter_map(Machine::kind).collect();
        assert_eq!(kinds, ["deterministic", "forking"]);
    }
}
