//! Gives each symbol the fastest machine that it can have.

use super::budget::{Budget, Built, GaveUp};
use super::conflicts::{Conflict, Finder};
use super::dfa::{self, Dfa};
use super::moves::{Patience, Pushing};
use super::pushdown::{self, Pushdown};
use super::subsets::Setting;
use super::table::Table;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, PerRule, RuleId, Spacing};
use crate::compiler::network::alphabet::Alphabet;
use crate::compiler::network::automaton::{Automaton, Label, StateId};
use crate::compiler::network::lookahead::Lookahead;
use crate::compiler::network::{rules, Network};
use crate::format::MATCH;

/// A DFA holds a copy of each rule for each place that uses it. Inner symbols are seldom
/// matched on their own, so their DFAs share this many such states, past a few for each.
const COPIED_FOR_INNER_SYMBOLS: usize = 256;
const FEW_STATES: usize = 8;
/// A DFA seldom has more than this many states for each that is left when it is minimal.
const UNMERGED: usize = 3;

/// How a symbol is matched.
pub enum Machine {
    Dfa(Box<Dfa>),
    /// The pushdown automaton, from this state.
    Deterministic(usize),
    Forking(usize, Conflict, Patience),
    General(GaveUp),
}

impl Machine {
    pub fn kind(&self) -> &'static str {
        match self {
            Machine::Dfa(_) => "DFA",
            Machine::Deterministic(_) => "deterministic",
            Machine::Forking(..) => "forking",
            Machine::General(_) => "general",
        }
    }
}

/// A network, and for each symbol the state where a whole text starts.
pub struct Source {
    pub network: Network,
    pub starts: Vec<StateId>,
}

impl Source {
    fn new(grammar: &Grammar, mut network: Network, alphabet: Alphabet<'_>) -> Source {
        Source { starts: network.add_starts(grammar, alphabet), network }
    }
}

pub struct Matchers {
    /// What the general machine runs, and the bytes that can start each of its rules.
    pub general: Source,
    pub first_sets: PerRule<[u64; 4]>,
    /// What the tables are made from, rule by rule and joined.
    pub automata: PerRule<Automaton>,
    pub source: Source,
    /// The DFAs of the `%skip` symbols.
    pub comments: Vec<Table>,
    pub machines: Vec<Machine>,
    pub pushdown: Option<Pushdown>,
}

impl Matchers {
    pub fn build(grammar: &Grammar, facts: &Facts) -> Matchers {
        let general =
            Source::new(grammar, Network::build(grammar, facts, Alphabet::Bytes), Alphabet::Bytes);
        let automata = rules::build(grammar, facts, Alphabet::Tables);
        // Tables of answers call the items of the rules that translate.
        let translating = grammar.rule_ids().filter(|&rule| facts.translates[rule]);
        let roots =
            grammar.symbol_ids().chain(translating.flat_map(|rule| grammar[rule].callees()));
        let source =
            Source::new(grammar, Network::join(grammar, &automata, roots), Alphabet::Tables);
        let comments = comments(grammar, &source.network);
        let setting = Setting::new(&source.network, &comments);
        let mut machines: Vec<Machine> =
            grammar.symbol_ids().map(|_| Machine::General(GaveUp::States)).collect();
        give_dfas(grammar, facts, &setting, &source.starts, &mut machines);
        let pushdown = give_pushdown(grammar, facts, &setting, &source.starts, &mut machines);
        Matchers {
            first_sets: Lookahead::of(&general.network).first_sets,
            general,
            automata,
            source,
            comments,
            machines,
            pushdown,
        }
    }
}

/// The checks have made sure that each has a DFA of a modest size.
fn comments(grammar: &Grammar, network: &Network) -> Vec<Table> {
    if grammar.skips.is_empty() {
        return Vec::new();
    }
    let mut network = network.clone();
    let end = network.add_end(grammar, Alphabet::Tables, Spacing::None, MATCH);
    let starts = grammar.skips.iter().map(|&symbol| {
        let start = network.automaton.add_state();
        network.automaton.add_edge(start, Label::Call(symbol), end);
        start
    });
    let (starts, setting): (Vec<StateId>, _) = (starts.collect(), Setting::new(&network, &[]));
    let mut dfas = dfa::Builder::new(&setting);
    starts
        .into_iter()
        .flat_map(|start| dfas.build(start, usize::MAX, &mut Budget::unbounded()))
        .map(|dfa| dfa.table)
        .collect()
}

fn give_dfas(
    grammar: &Grammar,
    facts: &Facts,
    setting: &Setting<'_>,
    starts: &[StateId],
    machines: &mut [Machine],
) {
    let network = setting.network;
    let needs_stack = setting.network.needs_stack();
    let is_inner = inner_symbols(grammar);
    let mut allowance = COPIED_FOR_INNER_SYMBOLS;
    let mut dfas = dfa::Builder::new(setting);
    let mut budget = Budget::for_dfas(network);
    for_each_symbol(grammar, facts, Ok(()), |symbol, of_callees: Built<()>| {
        of_callees?;
        let own = network.states_of(symbol).count() + FEW_STATES;
        let most = if is_inner[symbol] { UNMERGED * (own + allowance) } else { usize::MAX };
        let dfa = match if needs_stack[symbol] {
            Err(GaveUp::Nesting)
        } else {
            dfas.build(starts[symbol.0], most, &mut budget)
        } {
            // Its callers have another allowance.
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

fn give_pushdown(
    grammar: &Grammar,
    facts: &Facts,
    setting: &Setting<'_>,
    starts: &[StateId],
    machines: &mut [Machine],
) -> Option<Pushdown> {
    let mut builder = pushdown::Builder::new(setting, Pushing::AtOnce);
    let mut budget = Budget::for_pushdown(setting.network);
    let mut probe = pushdown::Builder::new(setting, Pushing::AtOnce);
    let mut probe_budget = Budget::for_dfas(setting.network);
    let mut added = Vec::new();
    let mut most = Patience::Full;
    for_each_symbol(grammar, facts, Ok(Patience::Full), |symbol, of_callees| {
        if let Machine::Dfa(_) = machines[symbol.0] {
            return Ok(Patience::Full);
        }
        let result = of_callees.and_then(|patience| {
            // With the start's patience the others share its states, and no dear try fails. One
            // that a small try shows to need no fork keeps its plain table all the same.
            let start = starts[symbol.0];
            let is_plain = most == Patience::None
                && patience == Patience::Full
                && probe.try_adding(start, patience, &mut probe_budget).is_ok();
            builder.add(start, if is_plain { patience } else { patience.max(most) }, &mut budget)
        });
        if symbol == grammar.start && result == Ok(Patience::None) {
            most = Patience::None;
        }
        match result {
            Ok(patience) => added.push((symbol, patience)),
            Err(reason) => machines[symbol.0] = Machine::General(reason),
        }
        result
    });
    let pushdown = builder.finish()?;
    let mut finder = Finder::new(&pushdown);
    for ((symbol, patience), &state) in added.into_iter().zip(&pushdown.starts) {
        machines[symbol.0] =
            finder.conflict(state).map_or(Machine::Deterministic(state), |conflict| {
                Machine::Forking(state, conflict, patience)
            });
    }
    Some(pushdown)
}

/// Whether each symbol is there only to be used by others.
fn inner_symbols(grammar: &Grammar) -> PerRule<bool> {
    let mut is_inner = PerRule::filled(grammar, false);
    for rule in &grammar.rules {
        rule.callees().for_each(|callee| is_inner[callee] |= callee != rule.owner);
    }
    grammar.stop.into_iter().chain([grammar.start]).for_each(|symbol| is_inner[symbol] = false);
    is_inner
}

/// Tries the start symbol, so that it is served first, and then the others from the bottom
/// up. A symbol will fare no better than those that it calls, so `attempt` is told the worst
/// of their outcomes, which is the greatest, and can spare itself a try.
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
    use crate::compiler::machines::Rival;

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
            assert_eq!(first_machine(spacing, rules).kind(), "deterministic", "{spacing}: {rules}");
        }
    }

    #[test]
    fn a_real_conflict_forks_and_has_a_shortest_example() {
        let cases = [
            ("tokens", "s = 'if' 'c' 'then' s ('else' s)? | 'x'", "if c then x e"),
            ("none", "t = '(' t ')' | '(' t | 'x'", "(((x)"),
            ("none", "p = 'a' p 'a' | 'b' p 'b' | ''", "aaa"),
        ];
        for (spacing, rules, longest) in cases {
            let Machine::Forking(_, conflict, _) = first_machine(spacing, rules) else {
                panic!("{rules}")
            };
            assert_eq!(String::from_utf8(conflict.example.unwrap()).unwrap(), longest);
        }
    }

    #[test]
    fn with_less_patience_a_comment_that_may_also_be_text_forks() {
        let rules = "%token c\n%skip c\nt = 'x' | '-' t | '(' t ')'\nc = '--' [^\\n]*";
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let Matchers { source, comments, .. } = Matchers::build(&grammar, &facts);
        let setting = Setting::new(&source.network, &comments);
        let mut builder = pushdown::Builder::new(&setting, Pushing::AtOnce);
        builder.add(source.starts[0], Patience::None, &mut Budget::unbounded()).unwrap();
        let pushdown = builder.finish().unwrap();
        let conflict = Finder::new(&pushdown).conflict(pushdown.starts[0]).unwrap();
        assert!(matches!(conflict.rival, Rival::Comment));
        assert_eq!(conflict.example.unwrap(), b"--");
    }

    #[test]
    fn an_inner_symbol_keeps_its_plain_table_when_the_start_forks_everywhere() {
        let wide: String = (0..40).map(|n| format!(" | '{n}' s '{n}' | '{n}' s")).collect();
        let rules = format!("s = t{wide}\nt = u ';' | 'end'\nu = 'in' | u 'do' t");
        let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing tokens\n{rules}"));
        let machines = Matchers::build(&grammar, &facts).machines;
        assert!(matches!(machines[0], Machine::Forking(_, _, Patience::None)));
        assert_eq!([machines[1].kind(), machines[2].kind()], ["deterministic"; 2]);
    }

    #[test]
    fn a_symbol_beside_a_conflict_keeps_its_plain_table() {
        let rules = "s = '(' s ')' | 'x'\nt = '[' t ']' | '[' t | s";
        let (grammar, facts) =
            lowered(&format!("%start s\n%notation ebnf\n%spacing none\n{rules}"));
        let kinds: Vec<_> =
            Matchers::build(&grammar, &facts).machines.iter().map(Machine::kind).collect();
        assert_eq!(kinds, ["deterministic", "forking"]);
    }
}
