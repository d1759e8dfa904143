//! Where two derivations can first differ: the conflicts of the LR(0) automaton over characters.

use super::bounds::{Bounds, ENDLESS};
use super::rules::{LrItem, Node, Rules, Symbol};
use super::seams::{kind_of, samples};
use crate::format::Neighbour;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

const MOST_STEPS: usize = 50_000_000;
const MOST_CONFLICTS: usize = 1_000_000;

type Set<T> = IndexSet<T, FxBuildHasher>;

/// Pairs of items that one stack leads to, and that go on in different ways. An item is paired
/// with itself where a blank can be its text or a gap's. Gives `None` if there are too many.
pub fn conflicts(rules: &Rules, bounds: &Bounds<'_>) -> Option<Set<[LrItem; 2]>> {
    let has_blank = Vec::from_iter(
        rules
            .sets
            .iter()
            .map(|set| samples(set).into_iter().any(|one| kind_of(one) == Neighbour::Blank)),
    );
    let mut kernels = Set::from_iter([rules.starts[Node::TOP.0].clone()]);
    let mut pairs = Set::default();
    let mut done = 0;
    let mut steps = 0;
    while let Some(kernel) = kernels.get_index(done) {
        done += 1;
        let moves = moves(rules, bounds, kernel);
        let own = Vec::from_iter(
            moves.iter().filter(|(symbol, _)| !matches!(symbol, Some(Symbol::Call(_)))),
        );
        for (index, &(symbol, places)) in own.iter().enumerate() {
            let is_twofold = symbol.is_none()
                || matches!(symbol, Some(Symbol::Character(set)) if has_blank[*set]);
            for &(other_symbol, others) in &own[index + usize::from(!is_twofold)..] {
                let are_characters = matches!(
                    (symbol, other_symbol),
                    (Some(Symbol::Character(_)), Some(Symbol::Character(_)))
                );
                if are_characters && !bounds.next_at(places[0]).meets(bounds.next_at(others[0])) {
                    continue;
                }
                steps += places.len() * others.len();
                if steps > MOST_STEPS || pairs.len() > MOST_CONFLICTS {
                    return None;
                }
                let all = places.iter().flat_map(|&one| {
                    others.iter().map(move |&other| [one.min(other), one.max(other)])
                });
                pairs.extend(all.filter(|&[one, other]| {
                    (one != other || symbol.is_some())
                        && bounds.next_at(one).meets(bounds.next_at(other))
                }));
            }
        }
        for (symbol, places) in moves {
            steps += places.len();
            let mut kernel = Vec::from_iter(places.into_iter().map(LrItem::next));
            kernel.sort_unstable();
            kernels.extend(symbol.map(|_| kernel));
        }
        if steps > MOST_STEPS {
            return None;
        }
    }
    Some(pairs)
}

/// The items of a state by their next symbol, which is `None` at the end of a production.
fn moves(
    rules: &Rules,
    bounds: &Bounds<'_>,
    kernel: &[LrItem],
) -> IndexMap<Option<Symbol>, Vec<LrItem>, FxBuildHasher> {
    let mut moves = IndexMap::<_, Vec<LrItem>, _>::default();
    let mut due = kernel.to_vec();
    while let Some(place) = due.pop() {
        let symbol = rules.after(place).first().copied();
        if let (Some(Symbol::Call(node)), false) = (symbol, moves.contains_key(&symbol)) {
            due.extend(rules.starts[node.0].iter().filter(|&&start| bounds.rest(start) != ENDLESS));
        }
        moves.entry(symbol).or_default().push(place);
    }
    moves
}
