//! Visits a tree's nodes with their places in it. Depth costs heap, not stack.
//!
//! Tokens, comments and what recovery has left out are not in the tree. Each is merged in below the
//! deepest node that holds it.

use bnfkiln::console::{Failure, Parsed, Place, Places};
use bnfkiln::runtime::prelude::{SymbolId, SymbolNames};
use bnfkiln::Node;
use std::ops::Range;

pub struct Walk<'a> {
    pub parsed: Parsed<'a>,
    pub names: &'a SymbolNames,
    pub has_tokens: bool,
    pub has_places: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Symbol(SymbolId),
    Text,
    LeftOut,
}

pub struct Visit<'a> {
    pub sort: Sort,
    /// Unless it was merged in.
    pub node: Option<Node<'a, SymbolId>>,
    pub span: Range<usize>,
    pub text: &'a str,
    pub place: Option<Place>,
    pub has_children: bool,
    /// The root's is 0.
    pub depth: usize,
    /// How many were visited before it.
    pub number: usize,
    /// The `number` of its parent.
    pub parent: Option<usize>,
}

pub type Visitor<'a, 'b> = &'b mut dyn FnMut(Visit<'a>) -> Result<(), Failure>;

struct Ancestor {
    number: usize,
    end: usize,
    /// How many of its children in the tree are still to come.
    left: usize,
}

struct Walker<'a, 'b> {
    walk: &'b Walk<'a>,
    visit: Visitor<'a, 'b>,
    /// What is still to be merged in, from the last.
    extras: Vec<(Range<usize>, Sort)>,
    ancestors: Vec<Ancestor>,
    places: Places,
    count: usize,
}

impl<'a> Walk<'a> {
    /// Parents come first, and children from left to right. A childless node that is just one token
    /// has that as a child only if it `shows_token`.
    pub fn each(
        &self,
        shows_token: &dyn Fn(Sort) -> bool,
        visit: Visitor<'a, '_>,
    ) -> Result<(), Failure> {
        let Parsed { tree, comments, .. } = self.parsed;
        let tokens = tree.tokens().take_while(|_| self.has_tokens).map(|span| (span, Sort::Text));
        let comments =
            comments.iter().map(|it| (it.span.clone(), it.symbol.map_or(Sort::Text, Sort::Symbol)));
        let mut extras = Vec::from_iter(
            tree.left_out().map(|span| (span, Sort::LeftOut)).chain(comments).chain(tokens),
        );
        extras.sort_by_key(|extra| extra.0.start);
        extras.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        extras.reverse();
        let mut walker = Walker {
            walk: self,
            visit,
            extras,
            ancestors: Vec::new(),
            places: Places::default(),
            count: 0,
        };
        tree.root().descendants().try_for_each(|node| walker.enter(node, shows_token))?;
        walker.close_finished()
    }

    pub fn name_of(&self, sort: Sort) -> Option<&'static str> {
        match sort {
            Sort::Symbol(symbol) => Some(self.names.name_of(symbol)),
            Sort::LeftOut => Some("error"),
            Sort::Text => None,
        }
    }
}

impl<'a> Walker<'a, '_> {
    fn enter(
        &mut self,
        node: Node<'a, SymbolId>,
        shows_token: &dyn Fn(Sort) -> bool,
    ) -> Result<(), Failure> {
        let span = node.span();
        let sort = node.symbol_index().map_or(Sort::Text, |index| Sort::Symbol(SymbolId(index)));
        self.close_finished()?;
        let mut end = usize::MAX;
        if let Some(parent) = self.ancestors.last_mut() {
            parent.left -= 1;
            end = span.end;
            self.merge_before(span.start)?;
        }
        let left = node.children().count();
        self.extras.pop_if(|extra| {
            left == 0 && *extra == (span.clone(), Sort::Text) && !shows_token(sort)
        });
        let has_children = left > 0 || self.extras.last().is_some_and(|extra| extra.0.start < end);
        let number = self.count;
        self.visit(sort, Some(node), span, has_children)?;
        if has_children {
            self.ancestors.try_reserve(1).map_err(|_| {
                Failure::new("the system has no more memory to print a tree this deep")
            })?;
            self.ancestors.push(Ancestor { number, end, left });
        }
        Ok(())
    }

    fn close_finished(&mut self) -> Result<(), Failure> {
        while let Some(&Ancestor { end, left: 0, .. }) = self.ancestors.last() {
            self.merge_before(end)?;
            self.ancestors.pop();
        }
        Ok(())
    }

    fn merge_before(&mut self, end: usize) -> Result<(), Failure> {
        while let Some((span, sort)) = self.extras.pop_if(|extra| extra.0.start < end) {
            self.visit(sort, None, span, false)?;
        }
        Ok(())
    }

    fn visit(
        &mut self,
        sort: Sort,
        node: Option<Node<'a, SymbolId>>,
        span: Range<usize>,
        has_children: bool,
    ) -> Result<(), Failure> {
        let Parsed { tree, line, origin, .. } = self.walk.parsed;
        let place =
            self.walk.has_places.then(|| self.places.of(tree.text().as_bytes(), span.start));
        self.count += 1;
        (self.visit)(Visit {
            sort,
            node,
            text: &tree.text()[span.clone()],
            span: origin + span.start..origin + span.end,
            place: place.map(|place| Place { line: place.line + line as usize - 1, ..place }),
            has_children,
            depth: self.ancestors.len(),
            number: self.count - 1,
            parent: self.ancestors.last().map(|parent| parent.number),
        })
    }
}

impl Visit<'_> {
    pub fn is_missing(&self) -> bool {
        self.node.is_some_and(Node::is_missing)
    }
}
