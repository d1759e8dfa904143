//! A derivation for programs to walk: a view of the tape that leaves out what is no node of a tree.

use super::grammar::Symbol;
use crate::format::{FIRST_SYMBOL, TEXT, TURN};
use crate::runtime::parse::{
    first_child, label_records, next_below, parent_of, tidy_empty_nodes, Deriver, Flaw, Record,
};
use crate::runtime::tables::{Cause, Kinds, Parser};
use crate::runtime::text::Place;
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;

/// How a text was derived, as [`Matcher::parse`](crate::Matcher::parse) gives it.
///
/// It is one flat buffer, so nothing that walks or drops it recurses.
/// [`Matcher::recycle`](crate::Matcher::recycle) takes that buffer back.
#[derive(Clone)]
pub struct Tree<'text, S>(pub(super) Flat<S, &'text str>);

#[derive(Clone)]
pub(super) struct Flat<S, T> {
    kinds: &'static Kinds,
    pub tape: Vec<Record>,
    root: u32,
    text: T,
    /// For each record, if the grammar has labels, and if the text was repaired.
    labels: Vec<u32>,
    flaws: Vec<Flaw>,
    left_out: Vec<Range<u32>>,
    /// Empty unless they were asked for.
    pub tokens: Vec<Range<u32>>,
    symbols: PhantomData<S>,
}

/// One use of a named symbol in a [`Tree`], or a text that has a label or was supplied.
///
/// `T` is the text, which may outlive the tree. It need only be written to keep a
/// [`text`](Self::text) that long, as in `Node<'tree, Symbol, &'text str>`.
pub struct Node<'tree, S, T = &'tree str> {
    tree: &'tree Flat<S, T>,
    index: u32,
    /// A record stands for a chain of nodes. This is the kind of the part that starts with this
    /// one.
    kind: u32,
}

/// The nodes right below a [`Node`], from left to right.
pub struct Children<'tree, S, T = &'tree str>(Descendants<'tree, S, T>);

/// A [`Node`] and all those below it, each before its own children.
pub struct Descendants<'tree, S, T = &'tree str> {
    tree: &'tree Flat<S, T>,
    root: u32,
    /// The last record that was read, and the kind of what is left of it or 0.
    index: u32,
    inner: u32,
    /// The record to read next, or 0.
    next: u32,
}

impl<'text, S> Tree<'text, S> {
    /// Takes the last derivation of `deriver`, and the edits that it was found with.
    pub(super) fn take(
        deriver: &mut Deriver,
        parser: &'static Parser,
        text: &'text str,
    ) -> Result<Self, Cause> {
        let kinds = &parser.kinds;
        let edits = std::mem::take(&mut deriver.edits);
        let mut tokens = deriver.take_tokens();
        let (mut tape, len) = deriver.take_tape();
        let records = &mut tape[..len];
        let labels = label_records(kinds, records)?;
        if parser.has_empty_nodes {
            tidy_empty_nodes(records, |kind| kinds.role_of(kind).0 == TURN);
        }
        let mut flaws = Vec::new();
        if !edits.is_empty() {
            flaws.extend(records.iter_mut().map(|record| edits.undo(record)));
            flaws[len - 1] = flaws[len - 1].max(Flaw::Broken);
            tokens
                .iter_mut()
                .for_each(|it| *it = edits.offset_of(it.start)..edits.offset_of(it.end));
            tokens.retain(|span| !span.is_empty());
        }
        let left_out = edits.left_out().collect();
        let root = len as u32 - 1;
        Ok(Tree(Flat {
            kinds,
            tape,
            root,
            text,
            labels,
            flaws,
            left_out,
            tokens,
            symbols: PhantomData,
        }))
    }

    /// `labels` has one more than the label of each record, or 0.
    pub(super) fn of_records(
        kinds: &'static Kinds,
        mut tape: Vec<Record>,
        labels: Vec<u32>,
        tokens: Vec<Range<u32>>,
        text: &'text str,
    ) -> Self {
        tidy_empty_nodes(&mut tape, |_| false);
        let root = tape.len() as u32 - 1;
        let (flaws, left_out) = (Vec::new(), Vec::new());
        Tree(Flat {
            kinds,
            tape,
            root,
            text,
            labels,
            flaws,
            left_out,
            tokens,
            symbols: PhantomData,
        })
    }

    /// The node of the symbol that was asked for.
    pub fn root(&self) -> Node<'_, S, &'text str> {
        self.0.top_of(self.0.root)
    }

    /// The whole text, with any blanks and comments around the root.
    pub fn text(&self) -> &'text str {
        self.0.text
    }

    /// The stretches of the text that [`Matcher::recover`](crate::Matcher::recover) has left out.
    pub fn left_out(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.0.left_out.iter().map(|span| span.start as usize..span.end as usize)
    }

    /// The span of each of its tokens, if the matcher keeps them.
    #[doc(hidden)]
    pub fn tokens(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.0.tokens.iter().map(|span| span.start as usize..span.end as usize)
    }
}

impl<S, T> Flat<S, T> {
    fn top_of(&self, index: u32) -> Node<'_, S, T> {
        Node { tree: self, index, kind: self.tape[index as usize].kind }
    }
}

impl<S: Symbol, T> Node<'_, S, T> {
    /// Its symbol. A node that [`is_text`](Self::is_text) gives that of its parent.
    #[inline]
    pub fn symbol(self) -> S {
        let own = self.symbol_index().or_else(|| self.parent()?.symbol_index());
        S::all_symbols()[own.unwrap_or(0)]
    }
}

impl<'text, S> Node<'_, S, &'text str> {
    /// The text of its [`span`](Self::span).
    #[inline]
    pub fn text(self) -> &'text str {
        &self.tree.text[self.span()]
    }

    /// The line on which it starts, from 1. This reads all the text before it.
    pub fn line(self) -> usize {
        self.place().line
    }

    /// The column at which it starts, in characters from 1. So does this.
    pub fn column(self) -> usize {
        self.place().column
    }

    fn place(self) -> Place {
        Place::FIRST.after(&self.tree.text.as_bytes()[..self.span().start])
    }
}

impl<'tree, S, T> Node<'tree, S, T> {
    /// The place of its symbol in the grammar's file.
    #[doc(hidden)]
    #[inline]
    pub fn symbol_index(self) -> Option<usize> {
        Some(self.tree.kinds.role_of(self.kind).0.checked_sub(FIRST_SYMBOL)? as usize)
    }

    /// The kinds of all the records of its tree, in the order in which they lie.
    #[doc(hidden)]
    #[inline]
    pub fn kinds_in_tree(self) -> impl Iterator<Item = u32> + 'tree {
        self.tree.tape[1..=self.tree.root as usize].iter().map(|record| record.kind)
    }

    /// The children with this label, and those with none that have this symbol.
    #[doc(hidden)]
    #[inline]
    pub fn field(
        self,
        label: Option<u32>,
        symbol: Option<usize>,
    ) -> impl Iterator<Item = Node<'tree, S, T>> + Clone + 'tree {
        self.children().filter(move |child| match child.label_index() {
            None => symbol.is_some() && child.symbol_index() == symbol,
            own => own == label,
        })
    }

    /// Which of its symbol's alternatives it took, from 0 in the order of the file.
    #[inline]
    pub fn alternative(self) -> usize {
        self.tree.kinds.alternatives.get(self.kind) as usize
    }

    /// The `@Name` of that alternative.
    pub fn name(self) -> Option<&'static str> {
        let labels = self.tree.kinds.labels?;
        Some(labels.names.nth(labels.by_kind.get(2 * self.kind).checked_sub(1)?))
    }

    /// The label of the item that it comes from.
    pub fn label(self) -> Option<&'static str> {
        Some(self.tree.kinds.labels?.names.nth(self.label_index()?))
    }

    #[inline]
    pub(super) fn label_index(self) -> Option<u32> {
        let of_top = self.tree.labels.get(self.index as usize)?.checked_sub(1);
        of_top.filter(|_| self.kind == self.own_record().kind)
    }

    /// Whether it stands for text that has a label or was supplied, and not for a symbol.
    pub fn is_text(self) -> bool {
        self.symbol_index().is_none()
    }

    /// Whether [`Matcher::recover`](crate::Matcher::recover) has supplied all of it. Its text is
    /// then empty.
    pub fn is_missing(self) -> bool {
        self.tree.flaws.get(self.index as usize) == Some(&Flaw::Missing)
    }

    /// Whether [`Matcher::recover`](crate::Matcher::recover) has supplied or left out anything in
    /// it.
    pub fn is_broken(self) -> bool {
        self.tree.flaws.get(self.index as usize) > Some(&Flaw::None)
    }

    /// Its bytes in the text, without the gaps around it.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.own_record().start as usize..self.own_record().end as usize
    }

    /// The node right above it. This takes a step for each later child of that.
    pub fn parent(self) -> Option<Self> {
        let tree = self.tree;
        let mut index = self.index;
        loop {
            let inner = |node: &Self| {
                Some(Node { kind: tree.kinds.role_of(node.kind).1, ..*node })
                    .filter(|it| it.kind != 0)
            };
            let chain = std::iter::successors(Some(tree.top_of(index)), inner);
            let above = chain.take_while(|node| (index, node.kind) != (self.index, self.kind));
            let lowest = above.filter(|node| tree.kinds.role_of(node.kind).0 >= TEXT).last();
            if lowest.is_some() || index == tree.root {
                return lowest;
            }
            index = parent_of(&tree.tape, index);
        }
    }

    /// The nodes right below it.
    #[inline]
    pub fn children(self) -> Children<'tree, S, T> {
        Children(Descendants { inner: self.tree.kinds.role_of(self.kind).1, ..self.descendants() })
    }

    /// Itself and all the nodes below it.
    #[inline]
    pub fn descendants(self) -> Descendants<'tree, S, T> {
        let Node { tree, index, kind } = self;
        Descendants { tree, root: index, index, inner: kind, next: first_child(&tree.tape, index) }
    }

    #[inline]
    fn own_record(self) -> &'tree Record {
        &self.tree.tape[self.index as usize]
    }
}

impl<'tree, S, T> Iterator for Descendants<'tree, S, T> {
    type Item = Node<'tree, S, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if self.inner == 0 {
                let tape = &self.tree.tape[..];
                self.index = Some(self.next).filter(|&next| next != 0)?;
                self.inner = tape[self.index as usize].kind;
                self.next = match first_child(tape, self.index) {
                    0 => next_below(tape, self.root, self.index),
                    child => child,
                };
            }
            let node = Node { tree: self.tree, index: self.index, kind: self.inner };
            let (role, inner) = self.tree.kinds.role_of(node.kind);
            self.inner = inner;
            if role >= TEXT {
                return Some(node);
            }
        }
    }
}

impl<'tree, S, T> Iterator for Children<'tree, S, T> {
    type Item = Node<'tree, S, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let child = self.0.next()?;
        self.0.inner = 0;
        self.0.next = next_below(&self.0.tree.tape, self.0.root, child.index);
        Some(child)
    }
}

impl<S, T> FusedIterator for Descendants<'_, S, T> {}
impl<S, T> FusedIterator for Children<'_, S, T> {}

// Deriving these would ask the same of `S`.

impl<S, T> Copy for Node<'_, S, T> {}

impl<S, T> Clone for Node<'_, S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Clone for Descendants<'_, S, T> {
    fn clone(&self) -> Self {
        Descendants { ..*self }
    }
}

impl<S, T> Clone for Children<'_, S, T> {
    fn clone(&self) -> Self {
        Children(self.0.clone())
    }
}

impl<S: Symbol + fmt::Debug, T> fmt::Debug for Node<'_, S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_text() {
            true => write!(f, "text@{:?}", self.span()),
            false => write!(f, "{:?}@{:?}", self.symbol(), self.span()),
        }
    }
}

impl<S: Symbol + fmt::Debug> fmt::Debug for Tree<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tree").field(&self.root()).finish()
    }
}

impl<S: Symbol + fmt::Debug, T> fmt::Debug for Descendants<'_, S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<S: Symbol + fmt::Debug, T> fmt::Debug for Children<'_, S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
