//! The tree of a symbol that uses values, from the derivation that its search has found.

use super::grammar::Grammar;
use super::tree::{Node, Tree};
use crate::runtime::parse::{Deriver, Goal};
use crate::runtime::search::{replay, SearchTables, Searcher, Shown, Site, Tape, Valued, Visit};
use crate::runtime::tables::{make_room, Cause, SymbolId, NO_DERIVATION};
use std::ops::Range;

/// How things stand inside a site.
#[derive(Clone, Copy)]
struct Context {
    /// Whether it has a node, and the label of that or else of the nodes inside it.
    has_node: bool,
    label: u32,
    shows_nodes: bool,
    /// Whether the next symbol inside it shows nothing of its own inside.
    is_word: bool,
    first_token: usize,
}

struct Builder<'a> {
    grammar: &'static Grammar,
    tables: &'static SearchTables,
    text: &'a str,
    deriver: &'a mut Deriver,
    tape: Tape,
    labels: Vec<u32>,
    tokens: Vec<Range<u32>>,
    contexts: Vec<Context>,
}

pub fn searched_tree<'text, S>(
    grammar: &'static Grammar,
    valued: &'static Valued,
    text: &'text str,
    searcher: &mut Searcher,
    deriver: &mut Deriver,
) -> Result<Option<Tree<'text, S>>, Cause> {
    let Some(events) = searcher.derivation_of(Some(valued), text.as_bytes())? else {
        return Ok(None);
    };
    let tables = valued.tables;
    let (tape, labels, tokens, contexts) = (Tape::empty(), vec![0], Vec::new(), Vec::new());
    let mut builder = Builder { grammar, tables, text, deriver, tape, labels, tokens, contexts };
    replay(events, |visit| match visit {
        Visit::Enter(site) => {
            builder.enter_site(tables.sites[site as usize]);
            Ok(())
        }
        Visit::Text(span) => {
            builder.tokens.extend(builder.deriver.is_keeping_tokens().then_some(span));
            Ok(())
        }
        Visit::Leave(site, span) => builder.leave_site(tables.sites[site as usize], span),
    })?;
    let Builder { tape, labels, tokens, .. } = builder;
    Ok(Some(Tree::of_records(&tables.kinds, tape.records, labels, tokens, text)))
}

impl Builder<'_> {
    fn enter_site(&mut self, site: Site) {
        let around = self.contexts.last();
        let is_shown = around.is_none_or(|it| it.shows_nodes);
        let has_node = is_shown
            && matches!(site.shown, Shown::Node(_))
            && (!site.is_hidden || around.is_none());
        let inherited = around.filter(|it| !it.has_node).map_or(0, |it| it.label);
        self.contexts.push(Context {
            has_node,
            label: if site.label == 0 { inherited } else { site.label },
            shows_nodes: is_shown && !site.is_leaf && !around.is_some_and(|it| it.is_word),
            is_word: site.is_word,
            first_token: self.tokens.len(),
        });
        if has_node {
            self.tape.begin_record();
        }
    }

    fn leave_site(&mut self, site: Site, span: Range<u32>) -> Result<(), Cause> {
        let context = self.contexts.pop().ok_or(NO_DERIVATION)?;
        match site.shown {
            Shown::Node(kind) if context.has_node => {
                self.end_node(kind, context.label, span.clone())?
            }
            Shown::Subtree(symbol) if self.contexts.last().is_some_and(|it| it.shows_nodes) => {
                self.add_subtree(symbol, site, context, span.clone())?
            }
            _ => {}
        }
        if site.is_word && self.tokens.len() > context.first_token {
            self.tokens.splice(context.first_token.., [span]);
        }
        Ok(())
    }

    fn end_node(&mut self, kind: u32, label: u32, span: Range<u32>) -> Result<(), Cause> {
        make_room(&mut self.tape.records, 1)?;
        self.tape.end_record(kind, span);
        self.labels.push(label);
        Ok(())
    }

    /// Parses `span` as `symbol`, and copies what `site` shows of that tree.
    fn add_subtree(
        &mut self,
        symbol: SymbolId,
        site: Site,
        context: Context,
        span: Range<u32>,
    ) -> Result<(), Cause> {
        let (parser, start) = self.grammar.parsers[symbol.0];
        let text = &self.text[span.start as usize..span.end as usize];
        if !self.deriver.derive(parser, start, Goal::Derivation, text.as_bytes())? {
            return Err(NO_DERIVATION);
        }
        let tree = Tree::<SymbolId>::take(self.deriver, parser, text)?;
        let moved =
            |inner: Range<usize>| span.start + inner.start as u32..span.start + inner.end as u32;
        self.tokens.splice(context.first_token.., tree.tokens().map(moved));
        // Each node that has begun, with its label and the children that are still to come.
        let mut path = vec![(tree.root(), context.label, tree.root().children())];
        if !site.is_hidden {
            self.tape.begin_record();
        }
        while let Some((node, label, children)) = path.last_mut() {
            let (node, label) = (*node, *label);
            let child = children.next().filter(|_| !site.is_leaf && !site.is_word);
            let is_hidden = site.is_hidden && path.len() == 1;
            if let Some(child) = child {
                let inherited = if is_hidden { label } else { 0 };
                path.push((
                    child,
                    child.label_index().map_or(inherited, |it| it + 1),
                    child.children(),
                ));
                self.tape.begin_record();
            } else if path.pop().is_some() && !is_hidden {
                self.end_node(self.kind_of(node), label, moved(node.span()))?;
            }
        }
        self.deriver.give_tape(tree.0.tape);
        Ok(())
    }

    fn kind_of(&self, node: Node<'_, SymbolId, &str>) -> u32 {
        let first = node.symbol_index().map(|symbol| self.tables.first_kinds.get(symbol as u32));
        first.map_or(self.tables.kinds.text_kind(), |first| first + node.alternative() as u32)
    }
}
