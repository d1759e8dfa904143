//! A derivation for programs to walk: a view of the tape that leaves out what is no node of a tree.

use super::grammar::Symbol;
use crate::format::FIRST_SYMBOL;
use crate::runtime::parse::{first_child, next_below, Record};
use crate::runtime::tables::{Parser, SymbolId};
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;

/// How a text was derived, as [`Matcher::parse`](crate::Matcher::parse) gives it.
///
/// It is one flat buffer, so nothing that walks or drops it recurses.
/// [`Matcher::recycle`](crate::Matcher::recycle) takes that buffer back.
#[derive(Clone)]
pub struct Tree<'text, S> {
    parser: &'static Parser,
    pub(super) tape: Vec<Record>,
    root: u32,
    /// Empty unless they were asked for.
    pub(super) tokens: Vec<Range<u32>>,
    text: &'text str,
    symbols: PhantomData<S>,
}

/// One use of a named symbol in a [`Tree`].
pub struct Node<'tree, S> {
    tree: &'tree Tree<'tree, S>,
    index: u32,
    /// A record stands for a chain of nodes. This is the kind of the part that starts with this
    /// one.
    kind: u32,
}

/// The nodes right below a [`Node`], from left to right.
pub struct Children<'tree, S>(Descendants<'tree, S>);

/// A [`Node`] and all those below it, each before its own children.
pub struct Descendants<'tree, S> {
    tree: &'tree Tree<'tree, S>,
    root: u32,
    /// The last record that was read, and the kind of what is left of it or 0.
    index: u32,
    inner: u32,
    /// The record to read next, or 0.
    next: u32,
}

impl<'text, S> Tree<'text, S> {
    pub(super) fn new(
        parser: &'static Parser,
        tape: Vec<Record>,
        root: u32,
        text: &'text str,
    ) -> Self {
        Tree { parser, tape, root, tokens: Vec::new(), text, symbols: PhantomData }
    }

    /// The node of the symbol that was asked for.
    pub fn root(&self) -> Node<'_, S> {
        Node { tree: self, index: self.root, kind: self.tape[self.root as usize].kind }
    }
}

impl<'tree, S: Symbol> Node<'tree, S> {
    /// Its symbol.
    #[inline]
    pub fn symbol(self) -> S {
        S::all_symbols()[self.symbol_id().0]
    }
}

impl<'tree, S> Node<'tree, S> {
    /// As `symbol`, for a grammar that is chosen at run time.
    #[doc(hidden)]
    #[inline]
    pub fn symbol_id(self) -> SymbolId {
        SymbolId((self.tree.parser.role_of(self.kind).0 - FIRST_SYMBOL) as usize)
    }

    /// The kinds of all the records of its tree, in the order in which they lie.
    #[doc(hidden)]
    #[inline]
    pub fn kinds_in_tree(self) -> impl Iterator<Item = u32> + 'tree {
        self.tree.tape[1..=self.tree.root as usize].iter().map(|record| record.kind)
    }

    /// The start and the text of each token of its tree, if the matcher keeps them.
    #[doc(hidden)]
    pub fn tokens_in_tree(self) -> impl Iterator<Item = (usize, &'tree str)> + 'tree {
        let spans = self.tree.tokens.iter().map(|span| span.start as usize..span.end as usize);
        spans.map(move |span| (span.start, &self.tree.text[span]))
    }

    /// Which of its symbol's alternatives it took, from 0 in the order of the file.
    #[inline]
    pub fn alternative(self) -> usize {
        self.tree.parser.alternatives.get(self.kind) as usize
    }

    /// Its bytes in the text, without the gaps around it.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.own_record().start as usize..self.own_record().end as usize
    }

    /// The text of its [`span`](Self::span).
    #[inline]
    pub fn text(self) -> &'tree str {
        &self.tree.text[self.span()]
    }

    /// The nodes right below it.
    #[inline]
    pub fn children(self) -> Children<'tree, S> {
        Children(Descendants { inner: self.tree.parser.role_of(self.kind).1, ..self.descendants() })
    }

    /// Itself and all the nodes below it.
    #[inline]
    pub fn descendants(self) -> Descendants<'tree, S> {
        let Node { tree, index, kind } = self;
        Descendants { tree, root: index, index, inner: kind, next: first_child(&tree.tape, index) }
    }

    #[inline]
    fn own_record(self) -> &'tree Record {
        &self.tree.tape[self.index as usize]
    }
}

impl<'tree, S> Iterator for Descendants<'tree, S> {
    type Item = Node<'tree, S>;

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
            let (role, inner) = self.tree.parser.role_of(node.kind);
            self.inner = inner;
            if role >= FIRST_SYMBOL {
                return Some(node);
            }
        }
    }
}

impl<'tree, S> Iterator for Children<'tree, S> {
    type Item = Node<'tree, S>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let child = self.0.next()?;
        self.0.inner = 0;
        self.0.next = next_below(&self.0.tree.tape, self.0.root, child.index);
        Some(child)
    }
}

impl<S> FusedIterator for Descendants<'_, S> {}
impl<S> FusedIterator for Children<'_, S> {}

// Deriving these would ask the same of `S`.

impl<S> Copy for Node<'_, S> {}

impl<S> Clone for Node<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Clone for Descendants<'_, S> {
    fn clone(&self) -> Self {
        Descendants { ..*self }
    }
}

impl<S> Clone for Children<'_, S> {
    fn clone(&self) -> Self {
        Children(self.0.clone())
    }
}

impl<S: Symbol + fmt::Debug> fmt::Debug for Node<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?}", self.symbol(), self.span())
    }
}

impl<S: Symbol + fmt::Debug> fmt::Debug for Tree<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tree").field(&self.root()).finish()
    }
}

impl<S: Symbol + fmt::Debug> fmt::Debug for Descendants<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<S: Symbol + fmt::Debug> fmt::Debug for Children<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
