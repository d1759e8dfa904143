//! A finite automaton whose edges may test a position or call another automaton.

use crate::compiler::ir::RuleId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u32);

impl StateId {
    pub const START: StateId = StateId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn after(self, offset: StateId) -> StateId {
        StateId(self.0 + offset.0)
    }
}

/// No edge has the label `Return`: a state says whether it returns.
pub type Label = crate::format::Label<RuleId>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub label: Label,
    pub to: StateId,
}

#[derive(Clone, Default)]
pub struct State {
    pub edges: Vec<Edge>,
    pub returns: bool,
}

#[derive(Clone, Default)]
pub struct Automaton {
    pub states: Vec<State>,
}

impl Automaton {
    pub fn add_state(&mut self) -> StateId {
        self.states.push(State::default());
        StateId(self.states.len() as u32 - 1)
    }

    pub fn add_edge(&mut self, from: StateId, label: Label, to: StateId) {
        self.states[from.index()].edges.push(Edge { label, to });
    }

    /// Adds an edge to a new state.
    pub fn extend(&mut self, from: StateId, label: Label) -> StateId {
        let to = self.add_state();
        self.add_edge(from, label, to);
        to
    }

    /// Copies in the states of `other` and returns where its start went.
    pub fn append(&mut self, other: &Automaton) -> StateId {
        let offset = self.next_id();
        self.states.extend(
            other.states.iter().map(|state| State {
                edges: state
                    .edges
                    .iter()
                    .map(|edge| Edge { to: edge.to.after(offset), ..*edge })
                    .collect(),
                returns: state.returns,
            }),
        );
        offset
    }

    pub fn next_id(&self) -> StateId {
        StateId(self.states.len() as u32)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (0..self.states.len() as u32).map(StateId)
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.states.iter().flat_map(|state| &state.edges)
    }
}

impl std::ops::Index<StateId> for Automaton {
    type Output = State;

    fn index(&self, state: StateId) -> &State {
        &self.states[state.index()]
    }
}
