//! Decides which nodes a label makes.
//!
//! A label goes to the nodes of its item. Text has none, so it gets one. In `ops:"!"*` each turn is
//! such a text, and in `who:(name | "me")` the second alternative is.

use super::tree::{Alternative, Binding, Count, Item, ItemKind, Name};

impl Item {
    pub fn labelled(mut self, label: Name, binding: Binding) -> Item {
        self.label_texts(&label);
        Item { label: Some(label), binding, ..self }
    }

    /// Whether a tree has no node inside it.
    pub fn is_plain_text(&self) -> bool {
        !self
            .has(&|item| item.name().is_some() || !std::ptr::eq(item, self) && item.label.is_some())
    }

    /// A tree does not look inside an exclusion.
    fn has(&self, test: &dyn Fn(&Item) -> bool) -> bool {
        test(self)
            || match &self.kind {
                ItemKind::Group(alternatives) => {
                    alternatives.iter().flat_map(|it| &it.items).any(|item| item.has(test))
                }
                ItemKind::Repeat(inner, _) => inner.has(test),
                _ => false,
            }
    }

    fn label_texts(&mut self, label: &Name) {
        let is_plain = self.is_plain_text();
        let is_word = is_plain && self.has(&|item| matches!(item.kind, ItemKind::Class(_)));
        match &mut self.kind {
            ItemKind::Repeat(_, count) if is_word && *count != Count::OPTIONAL => {}
            ItemKind::Repeat(inner, _) if is_plain => {
                let empty = Item::of(ItemKind::Text(String::new()), inner.span);
                let mut turn = std::mem::replace(&mut **inner, empty);
                turn.label = Some(label.clone());
                **inner = group(vec![turn]);
            }
            ItemKind::Repeat(inner, _) => inner.label_texts(label),
            ItemKind::Group(alternatives) if !is_plain => {
                for Alternative { items, .. } in alternatives {
                    if !items.iter().all(|item| item.label.is_none() && item.is_plain_text()) {
                        continue;
                    } else if items.len() > 1 {
                        *items = vec![group(std::mem::take(items))];
                    }
                    let is_solid = |item: &&mut Item| item.text() != Some("");
                    items.iter_mut().filter(is_solid).for_each(|it| it.label = Some(label.clone()));
                }
            }
            _ => {}
        }
    }
}

/// There must be some `items`.
fn group(items: Vec<Item>) -> Item {
    let span = items[0].span.to(items[items.len() - 1].span);
    Item::of(ItemKind::Group(vec![Alternative::of(items, span)]), span)
}
