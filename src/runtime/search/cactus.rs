//! A stack whose earlier states can be returned to.

use std::collections::HashMap;
use std::hash::Hash;

/// A state of a `Cactus`.
#[derive(Clone, Copy)]
pub struct Saved {
    pub top: u32,
    len: u32,
}

/// Each node links to the one below it. Nodes count from 1, so 0 is the empty stack.
pub struct Cactus<T> {
    nodes: Vec<(T, u32)>,
    pub top: u32,
    /// The nodes up to this one may belong to a saved state, and stay when they are popped.
    kept: u32,
    /// With this, equal stacks have the same top, and no node is ever dropped.
    known: Option<HashMap<(T, u32), u32>>,
}

impl<T> Default for Cactus<T> {
    fn default() -> Self {
        Cactus { nodes: Vec::new(), top: 0, kept: 0, known: None }
    }
}

impl<T: Copy + Eq + Hash> Cactus<T> {
    pub fn start_over(&mut self, shares_nodes: bool) {
        self.nodes.clear();
        self.top = 0;
        self.kept = if shares_nodes { u32::MAX } else { 0 };
        self.known = shares_nodes.then(HashMap::new);
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn push_node(&mut self, value: T) {
        if self.known.is_some() {
            return self.push_shared(value);
        }
        self.nodes.push((value, self.top));
        self.top = self.nodes.len() as u32;
    }

    #[inline(never)]
    fn push_shared(&mut self, value: T) {
        let node = (value, self.top);
        let next = self.nodes.len() as u32 + 1;
        self.top = self.known.as_mut().map_or(next, |known| *known.entry(node).or_insert(next));
        if self.top == next {
            self.nodes.push(node);
        }
    }

    #[inline(always)]
    pub fn pop_node(&mut self) -> Option<T> {
        let (value, below) = *self.nodes.get((self.top as usize).wrapping_sub(1))?;
        if self.top > self.kept {
            self.nodes.truncate(self.top as usize - 1);
        }
        self.top = below;
        Some(value)
    }

    pub fn save_state(&mut self) -> Saved {
        let len = self.nodes.len() as u32;
        self.kept = self.kept.max(len);
        Saved { top: self.top, len }
    }

    /// `earlier` is the last state that is still saved.
    pub fn return_to(&mut self, saved: Saved, earlier: Option<Saved>) {
        self.top = saved.top;
        if self.known.is_none() {
            self.nodes.truncate(saved.len as usize);
            self.kept = earlier.map_or(0, |it| it.len);
        }
    }
}
