//! Where two derivations can first differ: the conflicts of the LR(0) automaton over characters.

use super::bounds::{Bounds, ENDLESS};
use super::declared::Declared;
use super::rules::{LrItem, Node, Rules, Symbol};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

const MOST_STEPS: usize = 50_000_000;
const MOST_CONFLICTS: usize = 1_000_000;

type Set<T> = IndexSet<T, FxBuildHasher>;

/// Pairs of items that one stack leads to, and that go on in different ways between which nothing
/// is declared. An item is paired with itself where a blank can be its text or a gap's. Gives
/// `None` if there are too many.
pub fn conflicts(
    rules: &Rules,
    bounds: &Bounds<'_>,
    declared: &Declared<'_>,
) -> Option<Vec<[LrItem; 2]>> {
    let mut kernels = Set::from_iter([rules.starts[Node::TOP.0].clone()]);
    let mut pairs = Set::default();
    let mut done = 0;
    let mut steps = 0;
    while let Some(kernel) = kernels.get_index(done) {
        done += 1;
        let moves_without =
            |is_left_out: &dyn Fn(LrItem) -> bool| moves(rules, bounds, kernel, is_left_out);
        let moves = moves_without(&|_| false);
        // What only a decided item calls is decided too, so the closure is made again.
        let mut rivals = FxHashMap::<LrItem, Set<LrItem>>::default();
        for &reduced in moves.get(&None).into_iter().flatten().filter(|_| declared.has_any()) {
            let left = moves_without(&|taker| declared.decides(reduced, taker));
            rivals.insert(reduced, left.into_values().flatten().collect());
            steps += moves.values().map(Vec::len).sum::<usize>();
            if steps > MOST_STEPS {
                return None;
            }
        }
        let is_rival = |one, other| rivals.get(&one).is_none_or(|all| all.contains(&other));
        let own = Vec::from_iter(
            moves.iter().filter(|(symbol, _)| !matches!(symbol, Some(Symbol::Call(_)))),
        );
        for (index, &(symbol, places)) in own.iter().enumerate() {
            let is_twofold = symbol.is_none()
                || matches!(symbol, Some(Symbol::Character(set)) if rules.blanks[*set].is_some());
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
                        && is_rival(one, other)
                        && is_rival(other, one)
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
    Some(Vec::from_iter(pairs))
}

/// The items of a state by their next symbol, which is `None` at the end of a production.
fn moves(
    rules: &Rules,
    bounds: &Bounds<'_>,
    kernel: &[LrItem],
    is_left_out: &dyn Fn(LrItem) -> bool,
) -> IndexMap<Option<Symbol>, Vec<LrItem>, FxBuildHasher> {
    let mut moves = IndexMap::<_, Vec<LrItem>, _>::default();
    let mut due = kernel.to_vec();
    while let Some(place) = due.pop() {
        if is_left_out(place) {
            continue;
        }
        let symbol = rules.after(place).first().copied();
        if let (Some(Symbol::Call(node)), false) = (symbol, moves.contains_key(&symbol)) {
            due.extend(rules.starts[node.0].iter().filter(|&&start| bounds.rest(start) != ENDLESS));
        }
        moves.entry(symbol).or_default().push(place);
    }
    moves
}
