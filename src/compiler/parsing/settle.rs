//! Drops from a conflict the moves whose derivations always lose.
//!
//! yacc settles a conflict by declaration, and so may lose texts. Here a move goes only if each
//! derivation that needs it can be rebuilt into a better one of the same text. The cases are the
//! methods below. Any other conflict stays, and the runtime weighs the derivations.

use super::lalr::{Cleared, Lalr};
use super::levels::{binds_first, nearest};
use super::lookahead::{First, Measure};
use super::nodes::Nodes;
use super::productions::{Form, NonterminalId, Production, Productions, Symbol, TerminalId};
use super::states::{predecessors, LrItem};
use crate::compiler::bits::Bits;
use crate::compiler::ir::{RuleId, RuleKind};
use crate::compiler::machines::budget::Work;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The steps for all the searches for sources in one automaton.
const WORK: usize = 20_000_000;
/// How many unit reductions are followed to see whether two meet.
const LONGEST_CHAIN: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// Takes this symbol, which is the token in sight or comes before it.
    Take(Symbol, usize),
    Reduce(usize),
}

/// Sources of lookahead that a reduction need not wait for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Losers {
    Operators(RuleId),
    /// An optional end, and whether `%nearest` names its keyword.
    Tail(Vec<Symbol>, bool),
    Again(NonterminalId),
    /// The turns of one of ANTLR's repeats, or the operators of one of its rules.
    Turns(RuleId),
}

pub struct Settler<'a> {
    nodes: &'a Nodes<'a>,
    lalr: &'a Lalr<'a>,
    first: &'a First<'a>,
    /// Whether any tokens can stand side by side in the same way, wherever the rules have gaps.
    is_uniform: bool,
    gaps_after: &'a [Bits],
    predecessors: Vec<Vec<usize>>,
    cleared: FxHashMap<(Losers, TerminalId), Cleared>,
    without: FxHashMap<NonterminalId, First<'a>>,
    /// In ANTLR's order: what the later turns of each rule start with.
    turns: Option<FxHashMap<RuleId, BTreeSet<Symbol>>>,
    work: Work,
}

impl<'a> Settler<'a> {
    pub fn new(
        nodes: &'a Nodes<'a>,
        lalr: &'a Lalr<'a>,
        first: &'a First<'a>,
        is_uniform: bool,
        gaps_after: &'a [Bits],
    ) -> Self {
        let productions = lalr.productions;
        let is_antlr = nodes.grammar.antlr.is_some()
            && nodes.facts.is_lexed(nodes.grammar, productions.nonterminals[0].rule);
        let mut turns = FxHashMap::<_, BTreeSet<_>>::default();
        for (index, production) in productions.all.iter().enumerate() {
            if production.form == Form::LaterTurn {
                turns.entry(productions.rule_of(index)).or_default().insert(production.body[1]);
            }
        }
        Settler {
            nodes,
            lalr,
            first,
            is_uniform,
            gaps_after,
            predecessors: predecessors(lalr.states),
            cleared: FxHashMap::default(),
            without: FxHashMap::default(),
            turns: is_antlr.then_some(turns),
            work: Work(WORK),
        }
    }

    pub fn settle(&mut self, state: usize, terminal: TerminalId, moves: &mut Vec<Move>) {
        let productions = self.lalr.productions;
        let takes = |item: &LrItem| self.first.can_start(item.rest(productions), terminal);
        let takers = Vec::from_iter(self.lalr.states[state].kernel.iter().copied().filter(takes));
        let reduced = Vec::from_iter(moves.iter().filter_map(|it| match *it {
            Move::Reduce(production) => Some(production),
            Move::Take(..) => None,
        }));
        for &production in &reduced {
            let item = LrItem { production, dot: productions.all[production].body.len() };
            let losers = [
                self.operators(item, &takers),
                self.tail(item, terminal, &takers),
                self.again(item),
                self.turns(item, terminal, &takers),
            ];
            if reduced.iter().any(|&other| self.is_shadowed(state, production, other))
                || losers
                    .into_iter()
                    .flatten()
                    .any(|it| self.comes_only_from(it, state, item, terminal))
            {
                moves.retain(|&other| other != Move::Reduce(production));
            } else if self.keeps_operand(state, production, &takers) {
                moves.retain(|other| matches!(other, Move::Reduce(_)));
            }
        }
    }

    fn binds_first(&self, taker: LrItem, reduced: usize) -> Option<bool> {
        binds_first(self.nodes, self.lalr.productions, taker.production, reduced)
            .filter(|_| taker.dot == 1)
    }

    /// `a + b • * c`: a tighter operator would clash with the reduction, and can take `b` instead.
    fn operators(&self, item: LrItem, takers: &[LrItem]) -> Option<Losers> {
        let is_tighter = |&taker: &LrItem| self.binds_first(taker, item.production) == Some(true);
        let rule = self.lalr.productions.rule_of(item.production);
        (!takers.is_empty() && takers.iter().all(is_tighter)).then_some(Losers::Operators(rule))
    }

    /// `a * b • + c`: a looser operator gets a longer left operand after the reduction. No other
    /// item may be waiting for what starts with `b`.
    fn keeps_operand(&self, state: usize, reduced: usize, takers: &[LrItem]) -> bool {
        let Lalr { states, productions, .. } = *self.lalr;
        let waiting = || states[state].kernel.iter().filter(|item| item.dot > 1);
        let is_kept = |item: &LrItem| {
            let is_looser =
                |&taker: &LrItem| self.binds_first(taker, item.production) == Some(false);
            item.rest(productions).is_empty() && takers.iter().all(is_looser)
        };
        !takers.is_empty()
            && waiting().any(|item| item.production == reduced)
            && waiting().all(is_kept)
            && self.predecessors[state]
                .iter()
                .all(|&it| states[it].kernel.len() == waiting().count())
    }

    /// `if a if b • else c`: the optional end of an outer production can be this one's instead.
    fn tail(&self, item: LrItem, terminal: TerminalId, takers: &[LrItem]) -> Option<Losers> {
        let productions = self.lalr.productions;
        let short = &productions.all[item.production];
        let is_longer = |taker: &&LrItem| {
            let long = &productions.all[taker.production];
            let is_no_worse = self.turns.is_none() || long.rank <= short.rank;
            long.head == short.head && long.body[..taker.dot] == short.body[..] && is_no_worse
        };
        let longer = takers.iter().find(is_longer).filter(|_| self.is_uniform)?;
        let is_nearest = nearest(self.nodes, productions, terminal).is_some();
        Some(Losers::Tail(without_gaps(longer.rest(productions)).collect(), is_nearest))
    }

    /// `ws • ws`: a symbol that is empty can have the text of the same symbol right after it.
    fn again(&self, item: LrItem) -> Option<Losers> {
        let productions = self.lalr.productions;
        let Production { head, body, .. } = &productions.all[item.production];
        let has_gaps = self.nodes.facts.has_gaps[productions.rule_of(item.production)];
        let can_swap = self.is_uniform || !has_gaps && self.gaps_after[head.0].is_empty();
        (body.is_empty() && can_swap && self.turns.is_none()).then_some(Losers::Again(*head))
    }

    /// `a + b • * c` in ANTLR's order: a repeat at the end of a production takes the turn that one
    /// around it would. It may also be one that has taken none yet.
    fn turns(&self, item: LrItem, terminal: TerminalId, takers: &[LrItem]) -> Option<Losers> {
        let productions = self.lalr.productions;
        let short = &productions.all[item.production];
        let inner = takers.iter().find_map(|taker| {
            let long = &productions.all[taker.production];
            match (long.form, taker.rest(productions)) {
                (Form::LaterTurn, _) if taker.dot == 1 && short.form != Form::FirstTurn => {
                    Some(long.head).filter(|&it| long.body[0] == Symbol::Nonterminal(it))
                }
                (Form::Alternative(_), &[Symbol::Nonterminal(repeat)])
                    if long.form == short.form =>
                {
                    Some(repeat).filter(|_| {
                        long.head == short.head && long.body[..taker.dot] == short.body[..]
                    })
                }
                _ => None,
            }
        })?;
        let rule = productions.nonterminals[inner.0].rule;
        let own = &productions.all[productions.of(inner)];
        let is_own =
            |turn: &Symbol| own.iter().any(|it| it.form == Form::LaterTurn && it.body[1] == *turn);
        let starts = |&&turn: &&Symbol| {
            self.first.is_nullable(turn) || self.first.can_start(&[turn], terminal)
        };
        let takes_all = self.turns.as_ref()?.get(&rule)?.iter().filter(starts).all(is_own);
        takes_all.then_some(Losers::Turns(rule))
    }

    fn comes_only_from(
        &mut self,
        losers: Losers,
        state: usize,
        item: LrItem,
        terminal: TerminalId,
    ) -> bool {
        let lalr = self.lalr;
        let productions = lalr.productions;
        let first = match losers {
            Losers::Again(muted) => (self.without.entry(muted))
                .or_insert_with(|| First::without(productions, Measure::TERMINALS, Some(muted))),
            _ => self.first,
        };
        let is_loser = |source: LrItem| {
            let production = &productions.all[source.production];
            let is_second_of =
                |rule| source.dot == 1 && productions.rule_of(source.production) == rule;
            match (&losers, source.rest(productions)) {
                (&Losers::Operators(rule), _) => {
                    is_second_of(rule) && production.operator.is_some_and(|it| it.1.left)
                }
                (Losers::Tail(tail, is_nearest), _) => {
                    can_give_up(productions, source, tail, *is_nearest)
                }
                (&Losers::Turns(rule), _) if production.form == Form::LaterTurn => {
                    is_second_of(rule)
                }
                (&Losers::Turns(rule), tail @ &[Symbol::Nonterminal(repeat)]) => {
                    let repeat = productions.nonterminals[repeat.0];
                    repeat.rule == rule
                        && self.nodes.grammar[rule].kind == RuleKind::Turns
                        && can_give_up(productions, source, tail, false)
                }
                _ => false,
            }
        };
        let gives = |it: LrItem| first.can_start(it.rest(productions), terminal) && !is_loser(it);
        let cleared = self.cleared.entry((losers.clone(), terminal)).or_default();
        !lalr.has_source((state, item), terminal, &gives, cleared, &mut self.work)
    }

    /// C's `name`, as an expression or as a constant that is one: on every stack the reduction has
    /// to go on to a nonterminal that `other` makes too, with a lower rank.
    fn is_shadowed(&self, state: usize, production: usize, other: usize) -> bool {
        let Lalr { states, productions, .. } = *self.lalr;
        let is_unit = |&production: &usize| productions.all[production].body.len() == 1;
        let loses_on = |&below: &usize| {
            let chain = |first: usize| {
                let next = |&production: &usize| {
                    let next = states[below]
                        .after(Symbol::Nonterminal(productions.all[production].head))?;
                    states[next].default_reduction().filter(is_unit)
                };
                std::iter::successors(Some(first), next)
                    .take(LONGEST_CHAIN)
                    .map(|it| &productions.all[it])
            };
            let mut meetings = chain(production)
                .filter_map(|own| Some((own, chain(other).find(|it| it.head == own.head)?)));
            meetings.next().is_some_and(|(own, rival)| rival.rank < own.rank)
        };
        production != other
            && is_unit(&production)
            && is_unit(&other)
            && self.predecessors[state].iter().all(loses_on)
    }
}

/// Whether `item` is before `tail`, and its nonterminal has a production without that which is
/// no worse.
fn can_give_up(productions: &Productions, item: LrItem, tail: &[Symbol], is_nearest: bool) -> bool {
    let long = &productions.all[item.production];
    let is_no_worse = |short: &Production| match (short.form, long.form) {
        (Form::Alternative(short), Form::Alternative(long)) => is_nearest || short <= long,
        _ => false,
    };
    let is_short =
        |short: &Production| without_gaps(&short.body).eq(without_gaps(&long.body[..item.dot]));
    without_gaps(item.rest(productions)).eq(tail.iter().copied())
        && productions.all[productions.of(long.head)]
            .iter()
            .any(|it| is_short(it) && is_no_worse(it))
}

fn without_gaps(symbols: &[Symbol]) -> impl Iterator<Item = Symbol> + '_ {
    symbols.iter().copied().filter(|symbol| !matches!(symbol, Symbol::Gap(_)))
}
