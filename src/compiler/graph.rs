//! The questions that stages ask of directed graphs. None of them recurses.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, IntoNeighbors, Reversed, Visitable};

/// A graph over the nodes `0..len`.
pub struct Graph(DiGraph<(), ()>);

impl Graph {
    pub fn new(len: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut graph = DiGraph::with_capacity(len, 0);
        for _ in 0..len {
            graph.add_node(());
        }
        for (from, to) in edges {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
        Graph(graph)
    }

    pub fn successors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        self.0.neighbors(NodeIndex::new(node)).map(NodeIndex::index)
    }

    /// The strongly connected components, each after all those that it leads to.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let sorted = |members: Vec<NodeIndex>| {
            let mut members: Vec<usize> = members.into_iter().map(NodeIndex::index).collect();
            members.sort_unstable();
            members
        };
        petgraph::algo::kosaraju_scc(&self.0).into_iter().map(sorted).collect()
    }

    /// For each node, the place of its component in `components`.
    pub fn component_numbers(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.0.node_count()];
        for (number, members) in self.components().into_iter().enumerate() {
            for member in members {
                numbers[member] = number;
            }
        }
        numbers
    }

    /// For each node, whether it is one of `sources` or can be reached from one.
    pub fn reached_from(&self, sources: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.visit(&self.0, sources)
    }

    /// For each node, whether it is one of `targets` or leads to one.
    pub fn reaching(&self, targets: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.visit(Reversed(&self.0), targets)
    }

    /// Unites each node's value with those of all the nodes that it leads to.
    pub fn gather<T: Clone + Default>(&self, values: &mut [T], unite: impl Fn(&mut T, &T)) {
        for members in self.components() {
            let mut all = T::default();
            for &member in &members {
                unite(&mut all, &values[member]);
                for next in self.0.neighbors(NodeIndex::new(member)) {
                    unite(&mut all, &values[next.index()]);
                }
            }
            members.into_iter().for_each(|member| values[member].clone_from(&all));
        }
    }

    /// The nodes that `roots` reach, each after those that it leads to unless they lead back.
    pub fn postorder(&self, roots: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut search = DfsPostOrder::empty(&self.0);
        let mut order = Vec::new();
        for root in roots {
            search.move_to(NodeIndex::new(root));
            order.extend(std::iter::from_fn(|| search.next(&self.0)).map(NodeIndex::index));
        }
        order
    }

    /// A shortest path from `from` to `to`, with both ends.
    pub fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let (_, path) = petgraph::algo::astar(
            &self.0,
            NodeIndex::new(from),
            |node| node.index() == to,
            |_| 1,
            |_| 0,
        )?;
        Some(path.into_iter().map(NodeIndex::index).collect())
    }

    fn visit<G>(&self, graph: G, starts: impl IntoIterator<Item = usize>) -> Vec<bool>
    where
        G: IntoNeighbors<NodeId = NodeIndex> + Visitable,
    {
        let mut search = Dfs::empty(graph);
        search.stack.extend(starts.into_iter().map(NodeIndex::new));
        let mut visited = vec![false; self.0.node_count()];
        while let Some(node) = search.next(graph) {
            visited[node.index()] = true;
        }
        visited
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 3 → 0 ⇄ 2 → 1
    fn chain_with_a_cycle() -> Graph {
        Graph::new(4, [(3, 0), (0, 2), (2, 0), (2, 1)])
    }

    #[test]
    fn a_component_comes_after_those_that_it_leads_to() {
        let graph = chain_with_a_cycle();
        assert_eq!(graph.components(), [vec![1], vec![0, 2], vec![3]]);
        assert_eq!(graph.component_numbers(), [1, 0, 1, 2]);
    }

    #[test]
    fn searches_go_with_or_against_the_edges_and_include_their_starts() {
        let graph = chain_with_a_cycle();
        assert_eq!(graph.reached_from([2]), [true, true, true, false]);
        assert_eq!(graph.reaching([2]), [true, false, true, true]);
        assert_eq!(graph.reached_from([1]), [false, true, false, false]);
    }

    #[test]
    fn a_path_is_a_shortest_one_and_has_both_ends() {
        let graph = Graph::new(5, [(0, 1), (1, 2), (2, 4), (0, 3), (3, 4)]);
        assert_eq!(graph.path(0, 4), Some(vec![0, 3, 4]));
        assert_eq!(graph.path(1, 1), Some(vec![1]));
        assert_eq!(graph.path(4, 0), None);
    }

    #[test]
    fn a_long_cycle_does_not_overflow_the_stack() {
        let len = 100_000;
        let graph = Graph::new(len, (0..len).map(|node| (node, (node + 1) % len)));
        assert_eq!(graph.components().len(), 1);
        assert!(graph.reaching([0])[1]);
    }
}
