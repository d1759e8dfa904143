//! The LR(0) states of the productions.

use super::productions::{NonterminalId, Productions, Symbol};
use crate::compiler::machines::budget::{Built, Work};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A production, and how many of its symbols have been read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LrItem {
    pub production: usize,
    pub dot: usize,
}

impl LrItem {
    pub fn rest(self, productions: &Productions) -> &[Symbol] {
        &productions.all[self.production].body[self.dot..]
    }

    pub fn advanced(self) -> LrItem {
        LrItem { dot: self.dot + 1, ..self }
    }
}

pub struct State {
    /// In order.
    pub kernel: Vec<LrItem>,
    /// By symbol, in order. The nonterminals among them are those of the closure.
    pub transitions: Vec<(Symbol, usize)>,
}

impl State {
    pub fn after(&self, symbol: Symbol) -> Option<usize> {
        self.place_of(symbol).map(|place| self.transitions[place].1)
    }

    pub fn place_of(&self, symbol: Symbol) -> Option<usize> {
        self.transitions.binary_search_by_key(&symbol, |transition| transition.0).ok()
    }

    /// The kernel, and then the closure.
    pub fn items<'a>(&'a self, productions: &'a Productions) -> impl Iterator<Item = LrItem> + 'a {
        let called = self.transitions.iter().flat_map(|transition| match transition.0 {
            Symbol::Nonterminal(callee) => productions.of(callee),
            _ => 0..0,
        });
        self.kernel.iter().copied().chain(called.map(|production| LrItem { production, dot: 0 }))
    }

    /// The production that it reduces, if it can do nothing else.
    pub fn default_reduction(&self) -> Option<usize> {
        match self.kernel[..] {
            [only] if self.transitions.is_empty() => Some(only.production),
            _ => None,
        }
    }
}

/// The first are those where the texts of each root start.
pub fn states(productions: &Productions, work: &mut Work) -> Built<Vec<State>> {
    let start =
        |root| vec![LrItem { production: productions.of(NonterminalId(root)).start, dot: 0 }];
    let mut kernels = IndexSet::<_, FxBuildHasher>::from_iter((0..productions.roots).map(start));
    let mut states = Vec::new();
    while let Some(kernel) = kernels.get_index(states.len()).cloned() {
        let mut onward = IndexMap::<Symbol, Vec<LrItem>, FxBuildHasher>::default();
        for item in closure(productions, &kernel, work)? {
            if let Some(&symbol) = item.rest(productions).first() {
                onward.entry(symbol).or_default().push(item.advanced());
            }
        }
        let mut transitions = Vec::from_iter(onward.into_iter().map(|(symbol, mut next)| {
            next.sort_unstable();
            (symbol, kernels.insert_full(next).0)
        }));
        transitions.sort_unstable();
        states.push(State { kernel, transitions });
    }
    Ok(states)
}

fn closure(productions: &Productions, kernel: &[LrItem], work: &mut Work) -> Built<Vec<LrItem>> {
    let mut items = kernel.to_vec();
    let mut called = FxHashSet::default();
    let mut next = 0;
    while let Some(&item) = items.get(next) {
        work.spend(1)?;
        match item.rest(productions).first() {
            Some(&Symbol::Nonterminal(callee)) if called.insert(callee) => {
                items
                    .extend(productions.of(callee).map(|production| LrItem { production, dot: 0 }));
            }
            _ => {}
        }
        next += 1;
    }
    Ok(items)
}

/// For each state, those that lead to it.
pub fn predecessors(states: &[State]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); states.len()];
    for (index, state) in states.iter().enumerate() {
        state.transitions.iter().for_each(|&(_, next)| predecessors[next].push(index));
    }
    predecessors
}
