//! Changes names throughout a file.
//!
//! A variable that shares such a name changes with it, so whatever hid an item still does. Fields,
//! methods and variants keep theirs.

use super::edits::{range_of, Edits};
use super::names::Renames;
use super::units::name_of;
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::Ident;

pub fn rename(renames: &Renames, file: &syn::File, edits: &mut Edits<'_>) {
    Renamer { renames, edits }.visit_file(file);
}

struct Renamer<'a, 'source> {
    renames: &'a Renames,
    edits: &'a mut Edits<'source>,
}

impl Renamer<'_, '_> {
    fn name(&mut self, name: &Ident) {
        if let Some(new) = self.renames.get(&name.to_string()) {
            self.edits.replace(range_of(name), new);
        }
    }

    /// Spells out a field such as that of `Point { x }`, whose name is also a variable's.
    fn shorthand(&mut self, field: &syn::Member, variable: &impl syn::spanned::Spanned) {
        let syn::Member::Named(name) = field else { return };
        if let Some(new) = self.renames.get(&name.to_string()) {
            let whole = range_of(variable);
            let modifiers = &self.edits.source[whole.start..range_of(name).start];
            self.edits.replace(whole, format!("{name}: {modifiers}{new}"));
        }
    }

    /// A macro's arguments are only tokens, so the marks around a name must tell what it is.
    fn tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.tokens(group.stream()),
                TokenTree::Ident(name) => {
                    let before = self.edits.source[..range_of(&name).start].trim_end();
                    let after = &self.edits.source[range_of(&name).end..];
                    let is_member = before.ends_with("::")
                        || before.ends_with('.') && !before.ends_with("..")
                        || after.starts_with(": ");
                    if !is_member {
                        self.name(&name);
                    }
                }
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }
}

impl Visit<'_> for Renamer<'_, '_> {
    fn visit_item(&mut self, item: &syn::Item) {
        name_of(item).into_iter().for_each(|name| self.name(name));
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let (None, Some(first)) = (&path.leading_colon, path.segments.first()) {
            self.name(&first.ident);
        }
        visit::visit_path(self, path);
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.name(&binding.ident);
        visit::visit_pat_ident(self, binding);
    }

    fn visit_field_value(&mut self, field: &syn::FieldValue) {
        match field.colon_token {
            Some(_) => self.visit_expr(&field.expr),
            None => self.shorthand(&field.member, &field.expr),
        }
    }

    fn visit_field_pat(&mut self, field: &syn::FieldPat) {
        match field.colon_token {
            Some(_) => self.visit_pat(&field.pat),
            None => self.shorthand(&field.member, &field.pat),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.tokens(call.tokens.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `marked` has a `2` after each name that must change.
    #[track_caller]
    fn assert_renamed(marked: &str) {
        let source =
            marked.replace("step: step2", "step").replace("step: mut", "mut").replace('2', "");
        let renames = ["Step", "step"].map(|name| (name.to_owned(), format!("{name}2"))).into();
        let mut edits = Edits::new(&source);
        rename(&renames, &syn::parse_file(&source).unwrap(), &mut edits);
        assert_eq!(edits.apply(), marked);
    }

    #[test]
    fn items_and_variables_change_but_members_do_not() {
        assert_renamed("struct Step2 { step: u8 } enum E { Step(Step2) }");
        assert_renamed("impl Step2 { fn step(&self) { E::Step(step2(self.step)).step() } }");
        assert_renamed("fn step2(S { step: mut step2 }: S) -> S { S { step: step2 } }");
        assert_renamed("fn f() { vec![E::Step(Step2 { step: a.step }); 0..step2()] }");
    }
}
