//! Visits a tree's nodes with their places in it. Depth costs heap, not stack.

use bnfkiln::console::Failure;
use bnfkiln::runtime::prelude::SymbolId;
use bnfkiln::Node;

#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub node: Node<'a, SymbolId>,
    pub has_children: bool,
    /// The root's is 0.
    pub depth: usize,
    /// How many were visited before it.
    pub number: usize,
    /// The `number` of its parent.
    pub parent: Option<usize>,
}

/// Parents come first, and children from left to right.
pub fn walk<'a>(
    root: Node<'a, SymbolId>,
    mut visit: impl FnMut(Visit<'a>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    // Each ancestor's number, and how many of its children are still to come.
    let mut ancestors: Vec<(usize, usize)> = Vec::new();
    for (number, node) in root.descendants().enumerate() {
        while ancestors.pop_if(|(_, left)| *left == 0).is_some() {}
        let parent = ancestors.last_mut().map(|(parent, left)| {
            *left -= 1;
            *parent
        });
        let children = node.children().count();
        visit(Visit { node, has_children: children > 0, depth: ancestors.len(), number, parent })?;
        if children > 0 {
            ancestors.try_reserve(1).map_err(|_| {
                Failure::new("the system has no more memory to print a tree this deep")
            })?;
            ancestors.push((number, children));
        }
    }
    Ok(())
}
