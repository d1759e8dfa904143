//! Tells labels from sets, for the names after a `$`.

use super::ids::SetId;
use super::values::MOST_SETS;
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::{Binding, File, Item, ItemKind};
use indexmap::IndexSet;

#[derive(Default)]
pub struct Variables<'a> {
    labels: IndexSet<&'a str>,
    pub sets: IndexSet<&'a str>,
    /// Whether the file has a `$name` or a set.
    pub are_used: bool,
}

pub enum Variable {
    Label,
    Set(SetId),
}

impl<'a> Variables<'a> {
    pub fn of(file: &'a File, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let items = || file.rules.iter().flat_map(|rule| rule.items());
        let is_use = |item: &&Item| {
            let is_range = item.name().is_some_and(|name| {
                name.contains('$') && file.rules.iter().all(|rule| rule.head.text != name)
            });
            let is_value = matches!(item.kind, ItemKind::Value(_));
            is_range || is_value || item.ends.is_some() || item.binding == Binding::Member
        };
        let first_use = items().find(is_use);
        if let Some(item) = first_use.filter(|_| file.settings.vocabulary.is_some()) {
            diagnostics
                .push(Diagnostic::error(item.span, "values cannot stand beside ANTLR's rules"));
        }
        let mut variables = Variables { are_used: first_use.is_some(), ..Variables::default() };
        for (label, binding) in
            items().filter_map(|item| Some((item.label.as_ref()?, item.binding)))
        {
            let (own, other) = match binding {
                Binding::Nothing => continue,
                Binding::Value => (&mut variables.labels, &variables.sets),
                Binding::Member => (&mut variables.sets, &variables.labels),
            };
            let (place, is_new) = own.insert_full(&label.text);
            if is_new && other.contains(&label.text[..]) {
                let message = format!("`{}` is both a label and a set", label.text);
                diagnostics.push(Diagnostic::error(label.span, message).help("rename one of them"));
            } else if is_new && binding == Binding::Member && place == MOST_SETS {
                let message = format!("there are more sets than the limit of {MOST_SETS}");
                diagnostics.push(Diagnostic::error(label.span, message));
            }
        }
        variables
    }

    pub fn find(&self, name: &str, span: Span) -> Result<Variable, Diagnostic> {
        match self.sets.get_index_of(name) {
            Some(set) => Ok(Variable::Set(SetId(set))),
            None if self.labels.contains(name) => Ok(Variable::Label),
            None => Err(Diagnostic::error(span, format!("no label or set is named `{name}`"))
                .suggest(name, self.labels.iter().chain(&self.sets).copied(), |it| format!("${it}"))
                .help(format!("`{name}:item` names a text, and `{name}+:item` adds one to a set"))),
        }
    }
}
