//! Gives the items, fields and variables of a program the shortest names.
//!
//! Each name is replaced in the whole file by one that the file lacks, so no scope has to be known.
//! Methods keep theirs: without types, one of ours cannot be told from one of `std`.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};

/// What a program can use of `std` with no path before it: the prelude, associated types, and the
/// fields of a range. It also looks for `main`.
const FROM_STD: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err \
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Into IntoIterator Iterator None Ok \
    Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString Unpin Vec \
    bool char drop str Error Hasher IntoIter Item Output Target start end main";

/// Where a name stands. A variable may be renamed beside a method of the same name.
#[derive(Clone, Copy, PartialEq)]
enum Place<'a> {
    /// It names a function, a module, a macro or a lifetime.
    Fixed,
    /// It comes after this name and `::`.
    Within(&'a Ident),
    Other,
}

pub fn shorten(source: &str) -> syn::Result<String> {
    let tokens: TokenStream = source.parse()?;
    let mut names = Names::default();
    names.visit_file(&syn::parse2(tokens.clone())?);
    names.kept.extend(FROM_STD.split_whitespace().map(str::to_owned));
    names.note_formats(tokens.clone());
    let mut counts = BTreeMap::<String, usize>::new();
    let mut fixed = BTreeSet::new();
    map_names(tokens.clone(), &mut |name, place| {
        if matches!(place, Place::Within(parent) if !names.is_own_path(parent)) {
            names.kept.insert(name.to_string());
        }
        // The only fixed place of a function must be its definition.
        let is_fixed_again = place == Place::Fixed && !fixed.insert(name.to_string());
        if is_fixed_again && names.functions.contains(&name.to_string()) {
            names.kept.insert(name.to_string());
        }
        *counts.entry(name.to_string()).or_default() += usize::from(place != Place::Fixed);
        name.clone()
    });

    let mut old = Vec::from_iter(names.defined.difference(&names.kept));
    old.sort_by_key(|&name| Reverse(counts.get(name)));
    let is_free = |name: &String| !counts.contains_key(name) && !is_keyword(name);
    let new = BTreeMap::from_iter(old.into_iter().zip((1..).map(nth_name).filter(is_free)));
    let shortened = map_names(tokens, &mut |name, place| match new.get(&name.to_string()) {
        Some(short) if place != Place::Fixed || names.functions.contains(&name.to_string()) => {
            Ident::new(short, name.span())
        }
        _ => name.clone(),
    });
    Ok(format!("#![allow(nonstandard_style)] {shortened}"))
}

/// From 1: `a` to `z`, `A` to `Z`, `aa` and so on.
fn nth_name(mut nth: usize) -> String {
    let letters = Vec::from_iter(('a'..='z').chain('A'..='Z'));
    let mut name = String::new();
    while let Some(rest) = nth.checked_sub(1) {
        name.push(letters[rest % letters.len()]);
        nth = rest / letters.len();
    }
    name
}

fn is_keyword(name: &str) -> bool {
    name == "gen" || syn::parse_str::<Ident>(name).is_err()
}

/// Attributes stay as they are.
fn map_names(tokens: TokenStream, map: &mut dyn FnMut(&Ident, Place<'_>) -> Ident) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let mapped = tokens.iter().enumerate().map(|(at, token)| match token {
        TokenTree::Ident(name) => map(name, place(&tokens[..at], name, &tokens[at + 1..])).into(),
        TokenTree::Group(group)
            if !ends_in(&tokens[..at], "#") && !ends_in(&tokens[..at], "#!") =>
        {
            Group::new(group.delimiter(), map_names(group.stream(), map)).into()
        }
        _ => token.clone(),
    });
    mapped.collect()
}

fn place<'a>(before: &'a [TokenTree], name: &Ident, after: &[TokenTree]) -> Place<'a> {
    let is_lower = name.to_string().starts_with(char::is_lowercase);
    let opened = |at: usize| match after.get(at) {
        Some(TokenTree::Group(group)) => Some(group.delimiter()),
        _ => None,
    };
    let leads_path = is_marks(after.get(..2), "::") && !is_marks(after.get(2..3), ":");
    let is_called = opened(0) == Some(Delimiter::Parenthesis);
    let is_fixed = matches!(before.last(), Some(TokenTree::Ident(it)) if it == "fn" || it == "mod")
        || ends_in(before, "'")
        || is_marks(after.get(..1), "!") && opened(1).is_some()
        || is_called && ends_in(before, ".") && !ends_in(before, "..")
        || is_lower && (leads_path || ends_in(before, "::"));
    match before {
        _ if is_fixed => Place::Fixed,
        [.., TokenTree::Ident(parent), _, _] if ends_in(before, "::") => Place::Within(parent),
        _ => Place::Other,
    }
}

fn ends_in(tokens: &[TokenTree], marks: &str) -> bool {
    is_marks(tokens.len().checked_sub(marks.len()).map(|start| &tokens[start..]), marks)
}

fn is_marks(tokens: Option<&[TokenTree]>, marks: &str) -> bool {
    let mark = |token: &TokenTree| match token {
        TokenTree::Punct(mark) => Some(mark.as_char()),
        _ => None,
    };
    tokens.is_some_and(|tokens| tokens.iter().map(mark).eq(marks.chars().map(Some)))
}

#[derive(Default)]
struct Names {
    defined: BTreeSet<String>,
    /// The types and the functions among them.
    types: BTreeSet<String>,
    functions: BTreeSet<String>,
    kept: BTreeSet<String>,
}

impl Names {
    fn is_own_path(&self, parent: &Ident) -> bool {
        let parent = parent.to_string();
        parent == "crate"
            || parent == "Self"
            || self.types.contains(&parent) && !self.kept.contains(&parent)
    }

    /// A format string can name a variable.
    fn note_formats(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.note_formats(group.stream()),
                TokenTree::Literal(text) => {
                    let text = text.to_string();
                    let holes = text.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
                    let words = holes.flat_map(|hole| hole.0.split([':', '$', '.', '<', '^', '>']));
                    self.kept.extend(words.map(str::to_owned));
                }
                TokenTree::Ident(_) | TokenTree::Punct(_) => {}
            }
        }
    }
}

impl Visit<'_> for Names {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Struct(syn::ItemStruct { ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, .. })
            | syn::Item::Trait(syn::ItemTrait { ident, .. }) => {
                self.types.insert(ident.to_string());
                self.defined.insert(ident.to_string());
            }
            syn::Item::Const(syn::ItemConst { ident, .. })
            | syn::Item::Static(syn::ItemStatic { ident, .. })
            | syn::Item::Type(syn::ItemType { ident, .. }) => {
                self.defined.insert(ident.to_string());
            }
            syn::Item::Fn(function) => {
                self.functions.insert(function.sig.ident.to_string());
                self.defined.insert(function.sig.ident.to_string());
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_use_name(&mut self, imported: &syn::UseName) {
        self.kept.insert(imported.ident.to_string());
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.defined.insert(variant.ident.to_string());
        visit::visit_variant(self, variant);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.defined.extend(field.ident.as_ref().map(Ident::to_string));
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.defined.insert(binding.ident.to_string());
        visit::visit_pat_ident(self, binding);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::export::compact::compact;

    fn shortened(source: &str) -> String {
        compact(&shorten(source).unwrap()).unwrap().replace("#![allow(nonstandard_style)]", "")
    }

    #[test]
    fn a_variable_is_shortened_beside_a_method_and_a_macro_of_its_name() {
        assert_eq!(
            shortened("fn main(len: u8, vec: u8) { vec![len, vec].len(); 0..len(Vec::len) }"),
            "fn main(a:u8,b:u8){vec![a,b].len();0..a(Vec::len)}\n"
        );
    }

    #[test]
    fn a_function_is_shortened_unless_a_method_has_its_name() {
        assert_eq!(
            shortened("fn write_all() { own(out.write_all()) } fn own() {}"),
            "fn write_all(){a(out.write_all())}fn a(){}\n"
        );
    }

    #[test]
    fn what_std_or_a_format_string_names_stays() {
        let source = "enum Kind { Other, Copy, Own } \
                      fn main<T: Copy>(shown: Kind) { io::ErrorKind::Other; Kind::Own; \"{shown}\" }";
        assert_eq!(
            shortened(source),
            "enum a{Other,Copy,b}fn main<T:Copy>(shown:a){io::ErrorKind::Other;a::b;\"{shown}\"}\n"
        );
    }
}
