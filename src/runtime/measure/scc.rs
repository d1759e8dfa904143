//! Strongly connected components, by Tarjan's algorithm with a stack on the heap.

const UNSEEN: usize = usize::MAX;
const PLACED: usize = usize::MAX - 1;

/// The components that `roots` reach among `count` nodes, each after those that it reaches. Inside
/// one, the nodes that the search met last come first.
pub fn sccs<I: Iterator<Item = usize>>(
    count: usize,
    roots: impl IntoIterator<Item = usize>,
    edges: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    // For a node in `open`, the lowest place there that it is known to reach.
    let mut lowest = vec![UNSEEN; count];
    let mut found = Vec::new();
    let mut open = Vec::new();
    let mut path = Vec::new();
    for root in roots {
        let mut next = Some(root);
        loop {
            if let Some(node) = next.filter(|&node| lowest[node] == UNSEEN) {
                lowest[node] = open.len();
                path.push((node, open.len(), edges(node)));
                open.push(node);
                next = None;
            }
            let Some((node, place, rest)) = path.last_mut() else { break };
            lowest[*node] = lowest[*node].min(next.map_or(PLACED, |met| lowest[met]));
            next = rest.next();
            if next.is_none() {
                next = Some(*node);
                if lowest[*node] == *place {
                    let members = Vec::from_iter(open.drain(*place..).rev());
                    members.iter().for_each(|&member| lowest[member] = PLACED);
                    found.push(members);
                }
                path.pop();
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scc_comes_whole_and_after_what_it_reaches() {
        let edges: [&[usize]; 7] = [&[1, 4], &[2], &[3, 1], &[3], &[2, 5], &[0], &[0]];
        let found = sccs(7, [0, 3], |node| edges[node].iter().copied());
        assert_eq!(found, [vec![3], vec![2, 1], vec![5, 4, 0]]);
    }

    #[test]
    fn a_long_chain_needs_no_deep_call_stack() {
        let found = sccs(200_000, [0], |node| std::iter::once((node + 1) % 200_000));
        assert_eq!(Vec::from_iter(found.iter().map(Vec::len)), [200_000]);
    }
}
