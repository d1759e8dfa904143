//! How the rest of each automaton can end, and how likely each ending is.

use super::scc::sccs;
use crate::format::Label;
use crate::runtime::tables::{Choice, GeneratorTables, Network};
use std::collections::HashMap;

/// The rounds in which the chances of states that reach each other settle, once all their endings
/// are known.
const ROUNDS: usize = 16;
/// No ending that exists has a lower chance, so none is lost to rounding.
const FAINT: f64 = 1e-60;

/// What a stretch of a derivation leaves behind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ending {
    pub has_text: bool,
    /// Whether there is a gap with no text after it.
    pub has_gap: bool,
}

const SILENT: Ending = Ending { has_text: false, has_gap: false };
const ONLY_GAP: Ending = Ending { has_text: false, has_gap: true };
const IN_TEXT: Ending = Ending { has_text: true, has_gap: false };
const IN_GAP: Ending = Ending { has_text: true, has_gap: true };

impl Ending {
    pub fn then(self, next: Ending) -> Ending {
        Ending {
            has_text: self.has_text || next.has_text,
            has_gap: next.has_gap || self.has_gap && !next.has_text,
        }
    }

    fn index(self) -> usize {
        2 * usize::from(self.has_text) + usize::from(self.has_gap)
    }
}

/// They add up to 1 even for a rule that would mostly grow without end, or it would seldom be
/// chosen.
#[derive(Clone, Copy, Default)]
pub struct Chances([f64; 4]);

impl Chances {
    fn with(mut self, (ending, chance): (Ending, f64)) -> Chances {
        self.0[ending.index()] += chance.max(FAINT);
        self
    }

    fn surely(ending: Ending) -> Chances {
        Chances::default().with((ending, 1.0))
    }

    /// The endings that exist.
    pub fn each(self) -> impl Iterator<Item = (Ending, f64)> + Clone {
        [SILENT, ONLY_GAP, IN_TEXT, IN_GAP]
            .into_iter()
            .zip(self.0)
            .filter(|&(_, chance)| chance > 0.0)
    }
}

pub struct Endings<'a> {
    network: &'a Network,
    /// By the first state of their rules.
    choices: HashMap<u32, Choice>,
    of_state: Vec<Chances>,
}

impl<'a> Endings<'a> {
    /// For the states that `entry` reaches.
    pub fn new(entry: u32, network: &'a Network, tables: &GeneratorTables) -> Endings<'a> {
        let needs = |state: usize| {
            network.edges(state as u32).flat_map(|(label, to)| {
                let callee = label.callee().map(|rule| network.entries.get(rule));
                callee
                    .into_iter()
                    .chain((label != Label::Return).then_some(to))
                    .map(|to| to as usize)
            })
        };
        let choices =
            tables.inventory.each_choice().map(|choice| (network.entries.get(choice.rule), choice));
        let of_state = vec![Chances::default(); network.first_edge.count() as usize];
        let mut endings = Endings { network, choices: choices.collect(), of_state };
        for scc in sccs(endings.of_state.len(), [entry as usize], needs) {
            let mut rounds_left = if scc.len() > 1 { ROUNDS } else { 1 };
            while rounds_left > 0 {
                let grown = scc.iter().filter(|&&state| endings.update(state as u32)).count();
                rounds_left -= usize::from(grown == 0);
            }
        }
        endings
    }

    pub fn at(&self, state: u32) -> Chances {
        self.of_state[state as usize]
    }

    pub fn of_label(&self, label: Label<u32>) -> Chances {
        match label {
            Label::Call(rule) => self.at(self.network.entries.get(rule)),
            Label::Range(..) => Chances::surely(IN_TEXT),
            Label::Gap => Chances::surely(ONLY_GAP),
            _ => Chances::surely(SILENT),
        }
    }

    /// Of an edge of `state`, against the others.
    pub fn odds(&self, state: u32, edge: u32) -> f64 {
        self.choices.get(&state).map_or(1.0, |choice| f64::from(choice.weight(edge)))
    }

    /// Returns whether `state` has got a new ending.
    fn update(&mut self, state: u32) -> bool {
        let productions = self.network.edges(state).zip(0..).flat_map(|((label, to), edge)| {
            let tails = if label == Label::Return { Chances::surely(SILENT) } else { self.at(to) };
            let odds = self.odds(state, edge);
            self.of_label(label).each().flat_map(move |(head, first)| {
                tails.each().map(move |(tail, second)| (head.then(tail), odds * first * second))
            })
        });
        let found = productions.fold(Chances::default(), Chances::with);
        let total: f64 = found.0.iter().sum();
        let scaled = Chances(found.0.map(|chance| chance / total.max(FAINT)));
        std::mem::replace(&mut self.of_state[state as usize], scaled).each().count()
            < scaled.each().count()
    }
}
