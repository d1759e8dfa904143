//! Where two derivations can first differ: the conflicts of the LR(0) automaton over characters.

use super::bounds::{Bounds, ENDLESS};
use super::rules::{Node, Place, Rules, Sign};
use super::seams::{kind_of, samples};
use crate::format::Neighbour;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

const MOST_STEPS: usize = 50_000_000;
const MOST_PARTINGS: usize = 1_000_000;

type Set<T> = IndexSet<T, FxBuildHasher>;

/// Pairs of places that one stack leads to, and that go on in different ways. A place is paired
/// with itself where a blank can be its text or a gap's. Gives `None` if there are too many.
pub fn partings(rules: &Rules, bounds: &Bounds<'_>) -> Option<Set<[Place; 2]>> {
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
        let own =
            Vec::from_iter(moves.iter().filter(|(sign, _)| !matches!(sign, Some(Sign::Call(_)))));
        for (index, &(sign, places)) in own.iter().enumerate() {
            let is_twofold =
                sign.is_none() || matches!(sign, Some(Sign::Character(set)) if has_blank[*set]);
            for &(other_sign, others) in &own[index + usize::from(!is_twofold)..] {
                let are_characters = matches!(
                    (sign, other_sign),
                    (Some(Sign::Character(_)), Some(Sign::Character(_)))
                );
                if are_characters && !bounds.next_at(places[0]).meets(bounds.next_at(others[0])) {
                    continue;
                }
                steps += places.len() * others.len();
                if steps > MOST_STEPS || pairs.len() > MOST_PARTINGS {
                    return None;
                }
                let all = places.iter().flat_map(|&one| {
                    others.iter().map(move |&other| [one.min(other), one.max(other)])
                });
                pairs.extend(all.filter(|&[one, other]| {
                    (one != other || sign.is_some())
                        && bounds.next_at(one).meets(bounds.next_at(other))
                }));
            }
        }
        for (sign, places) in moves {
            steps += places.len();
            let mut kernel = Vec::from_iter(places.into_iter().map(Place::next));
            kernel.sort_unstable();
            kernels.extend(sign.map(|_| kernel));
        }
        if steps > MOST_STEPS {
            return None;
        }
    }
    Some(pairs)
}

/// The places of a state by their next sign, which is `None` at the end of a production.
fn moves(
    rules: &Rules,
    bounds: &Bounds<'_>,
    kernel: &[Place],
) -> IndexMap<Option<Sign>, Vec<Place>, FxBuildHasher> {
    let mut moves = IndexMap::<_, Vec<Place>, _>::default();
    let mut due = kernel.to_vec();
    while let Some(place) = due.pop() {
        let sign = rules.after(place).first().copied();
        if let (Some(Sign::Call(node)), false) = (sign, moves.contains_key(&sign)) {
            due.extend(rules.starts[node.0].iter().filter(|&&start| bounds.rest(start) != ENDLESS));
        }
        moves.entry(sign).or_default().push(place);
    }
    moves
}
