//! Cuts source into the units that an export can do without: items, methods, fields, variants
//! and match arms. Each says what keeps it, and what it uses in turn.
//!
//! Uses go by name alone, as there are no types here. So a unit may be kept for a namesake's
//! sake, but one that is used is never lost. A field that nothing reads loses its
//! initialisers too, so those must have no side effects.

use super::edits::range_of;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::HashSet;
use std::ops::Range;
use syn::punctuated::Pair;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, ImplItem, Item, Pat};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Use {
    /// A function, constant, static, type or trait.
    Item(String),
    /// `Type::name` as a value: an associated item, or a variant that is made.
    Value(String, String),
    /// `Type::name` in a pattern.
    Pattern(String, String),
    /// With the number of its arguments, unless a macro hides that.
    Method(String, Option<usize>),
    Field(String),
}

pub struct Unit {
    pub range: Range<usize>,
    /// The unit that it lies in.
    pub parent: Option<usize>,
    /// It is kept if every use in one of these lists is made.
    pub kept_by: Vec<Vec<Use>>,
    pub uses: HashSet<Use>,
    /// For a match arm: where an arm for everything else can go.
    pub end_of_arms: Option<usize>,
}

/// `defined` holds the types and traits of all the files; any other is foreign, and always there.
pub fn split(file: &syn::File, defined: &HashSet<String>) -> Vec<Unit> {
    let mut splitter = Splitter {
        defined,
        units: Vec::new(),
        current: None,
        self_type: String::new(),
        locals: HashSet::new(),
    };
    file.items.iter().for_each(|item| splitter.item(item));
    splitter.units
}

pub fn name_of(item: &Item) -> Option<&Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

struct Splitter<'a> {
    defined: &'a HashSet<String>,
    units: Vec<Unit>,
    current: Option<usize>,
    self_type: String,
    /// The variables of the current function, which may have the name of another.
    locals: HashSet<String>,
}

impl Splitter<'_> {
    fn unit(
        &mut self,
        range: Range<usize>,
        kept_by: Vec<Vec<Use>>,
        visit_inside: impl FnOnce(&mut Self),
    ) -> &mut Unit {
        let index = self.units.len();
        let parent = self.current;
        self.units.push(Unit { range, parent, kept_by, uses: HashSet::new(), end_of_arms: None });
        self.current = Some(index);
        visit_inside(self);
        self.current = parent;
        &mut self.units[index]
    }

    fn note(&mut self, used: Use) {
        if let Some(current) = self.current {
            self.units[current].uses.insert(used);
        }
    }

    fn item(&mut self, item: &Item) {
        let names: Vec<String> = match item {
            Item::Impl(block) => {
                self.self_type = Names::of(|names| names.visit_type(&block.self_ty)).remove(0);
                let of_trait =
                    Names::of(|names| block.trait_.iter().for_each(|of| names.visit_path(&of.0)));
                of_trait
                    .into_iter()
                    .chain([self.self_type.clone()])
                    .filter(|name| self.defined.contains(name))
                    .collect()
            }
            _ => name_of(item).iter().map(ToString::to_string).collect(),
        };
        self.unit(range_of(item), vec![names.into_iter().map(Use::Item).collect()], |splitter| {
            match item {
                Item::Impl(block) if block.trait_.is_none() => splitter.methods(block),
                Item::Struct(record) => splitter.fields(record),
                Item::Enum(choice) => splitter.variants(choice),
                _ => splitter.visit_item(item),
            }
        });
    }

    /// The block itself goes if none of its items stays.
    fn methods(&mut self, block: &syn::ItemImpl) {
        let mut any = Vec::new();
        for item in &block.items {
            let (name, arguments) = match item {
                ImplItem::Fn(syn::ImplItemFn { sig, .. }) => {
                    (sig.ident.to_string(), sig.receiver().map(|_| sig.inputs.len() - 1))
                }
                ImplItem::Const(constant) => (constant.ident.to_string(), None),
                _ => continue,
            };
            let mut kept_by = vec![vec![Use::Value(self.self_type.clone(), name.clone())]];
            if arguments.is_some() {
                kept_by.extend([arguments, None].map(|arguments| {
                    vec![Use::Item(self.self_type.clone()), Use::Method(name.clone(), arguments)]
                }));
            }
            any.extend(kept_by.clone());
            self.unit(range_of(item), kept_by, |splitter| splitter.visit_impl_item(item));
        }
        self.visit_generics(&block.generics);
        self.current.into_iter().for_each(|current| self.units[current].kept_by = any.clone());
    }

    fn fields(&mut self, record: &syn::ItemStruct) {
        let syn::Fields::Named(fields) = &record.fields else {
            return self.visit_item_struct(record);
        };
        let derives = |attribute: &syn::Attribute| {
            attribute.meta.require_list().map_or(String::new(), |list| list.tokens.to_string())
        };
        let is_compared =
            record.attrs.iter().any(|attribute| derives(attribute).contains("PartialEq"));
        for pair in fields.named.pairs() {
            let read = Use::Field(pair.value().ident.iter().map(ToString::to_string).collect());
            if is_compared
                || needs_parameter(&record.generics, |names| names.visit_field(pair.value()))
            {
                self.note(read.clone());
            }
            self.unit(with_comma(&pair), vec![vec![read]], |splitter| {
                splitter.visit_field(pair.value())
            });
        }
    }

    /// An enum without fields stays whole, since its variants may be cast to numbers.
    fn variants(&mut self, choice: &syn::ItemEnum) {
        let is_plain = choice.variants.iter().all(|variant| variant.fields.is_empty());
        for pair in choice.variants.pairs() {
            let of = choice.ident.to_string();
            let name = pair.value().ident.to_string();
            let mut kept_by =
                vec![vec![Use::Value(of.clone(), name.clone())], vec![Use::Pattern(of, name)]];
            if is_plain
                || needs_parameter(&choice.generics, |names| {
                    names.visit_fields(&pair.value().fields)
                })
            {
                kept_by = vec![Vec::new()];
            }
            self.unit(with_comma(&pair), kept_by, |splitter| {
                splitter.visit_fields(&pair.value().fields)
            });
        }
    }

    /// The last two names of `path`, if the first of them is one of our types.
    fn qualified(&self, path: &syn::Path) -> Option<(String, String)> {
        let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
        let name = names.next()?;
        let of = names.next()?;
        let of = if of == "Self" { self.self_type.clone() } else { of };
        self.defined.contains(&of).then_some((of, name))
    }

    /// The variants that must all be made for `pattern` to match.
    fn variants_needed(&self, pattern: &Pat) -> Vec<Use> {
        let (path, parts) = match pattern {
            Pat::Path(variant) => (Some(&variant.path), None),
            Pat::TupleStruct(variant) => (Some(&variant.path), Some(&variant.elems)),
            Pat::Tuple(tuple) => (None, Some(&tuple.elems)),
            Pat::Reference(reference) => return self.variants_needed(&reference.pat),
            _ => (None, None),
        };
        let own = path.and_then(|path| self.qualified(path)).map(|(of, name)| Use::Value(of, name));
        own.into_iter()
            .chain(parts.into_iter().flatten().flat_map(|part| self.variants_needed(part)))
            .collect()
    }

    fn note_name(&mut self, name: String) {
        if !self.locals.contains(&name) {
            self.note(Use::Item(name));
        }
    }

    /// A macro's arguments are only tokens, so each name counts as whatever it could be.
    fn tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match (&tokens[..index], token) {
                (_, TokenTree::Group(group)) => self.tokens(group.stream()),
                (
                    [.., TokenTree::Ident(of), TokenTree::Punct(_), TokenTree::Punct(colon)],
                    TokenTree::Ident(name),
                ) if colon.as_char() == ':' => {
                    self.note(Use::Value(of.to_string(), name.to_string()));
                }
                ([.., TokenTree::Punct(dot)], TokenTree::Ident(name)) if dot.as_char() == '.' => {
                    self.note(Use::Field(name.to_string()));
                    self.note(Use::Method(name.to_string(), None));
                    self.note_name(name.to_string());
                }
                (_, TokenTree::Ident(name)) => self.note_name(name.to_string()),
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Splitter<'_> {
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.locals.clear();
        visit::visit_signature(self, signature);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            // The syntax cannot tell a variable from a constant, but the case can.
            Pat::Ident(name) if name.ident.to_string().starts_with(char::is_uppercase) => {
                self.note(Use::Item(name.ident.to_string()))
            }
            Pat::Ident(name) => drop(self.locals.insert(name.ident.to_string())),
            Pat::Path(syn::ExprPath { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => {
                self.qualified(path)
                    .into_iter()
                    .for_each(|(of, name)| self.note(Use::Pattern(of, name)));
            }
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        path.segments.iter().for_each(|segment| self.note_name(segment.ident.to_string()));
        visit::visit_path(self, path);
    }

    fn visit_member(&mut self, member: &syn::Member) {
        if let syn::Member::Named(name) = member {
            self.note(Use::Field(name.to_string()));
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.tokens(call.tokens.clone());
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Path(value) => self
                .qualified(&value.path)
                .into_iter()
                .for_each(|(of, name)| self.note(Use::Value(of, name))),
            Expr::MethodCall(call) => {
                self.note(Use::Method(call.method.to_string(), Some(call.args.len())))
            }
            Expr::Call(call) => {
                if let Expr::Path(function) = &*call.func {
                    function
                        .path
                        .get_ident()
                        .into_iter()
                        .for_each(|name| self.note(Use::Item(name.to_string())));
                }
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    fn visit_expr_struct(&mut self, literal: &syn::ExprStruct) {
        // A variant keeps all its fields.
        if let Some((of, name)) = self.qualified(&literal.path) {
            self.note(Use::Value(of, name));
            return visit::visit_expr_struct(self, literal);
        }
        self.visit_path(&literal.path);
        literal.rest.iter().for_each(|rest| self.visit_expr(rest));
        for pair in literal.fields.pairs() {
            let read = match &pair.value().member {
                syn::Member::Named(name) => vec![Use::Field(name.to_string())],
                syn::Member::Unnamed(_) => Vec::new(),
            };
            self.unit(with_comma(&pair), vec![read], |splitter| {
                splitter.visit_expr(&pair.value().expr)
            });
        }
    }

    fn visit_expr_match(&mut self, choice: &syn::ExprMatch) {
        self.visit_expr(&choice.expr);
        for arm in &choice.arms {
            let pattern = match &arm.pat {
                Pat::Guard(guarded) => &guarded.pat,
                pattern => pattern,
            };
            let kept_by = match pattern {
                Pat::Or(either) => {
                    either.cases.iter().map(|case| self.variants_needed(case)).collect()
                }
                _ => vec![self.variants_needed(pattern)],
            };
            let unit = self.unit(range_of(arm), kept_by, |splitter| splitter.visit_arm(arm));
            unit.end_of_arms = Some(choice.brace_token.span.close().byte_range().start);
        }
    }
}

fn with_comma(pair: &Pair<&impl Spanned, &syn::Token![,]>) -> Range<usize> {
    let value = pair.value().span().byte_range();
    value.start..pair.punct().map_or(value.end, |comma| comma.span.byte_range().end)
}

/// Whether a field or variant names a parameter of its type, which must not go unused.
fn needs_parameter(generics: &syn::Generics, visit_part: impl FnOnce(&mut Names)) -> bool {
    let parameters = Names::of(|names| names.visit_generics(generics));
    Names::of(visit_part).iter().any(|name| !name.is_empty() && parameters.contains(name))
}

/// The names of types and lifetimes in some syntax.
struct Names(Vec<String>);

impl Names {
    /// They end with an empty one, so there is always a first.
    fn of(visit_syntax: impl FnOnce(&mut Names)) -> Vec<String> {
        let mut names = Names(Vec::new());
        visit_syntax(&mut names);
        names.0.retain(|name| name != "crate");
        names.0.push(String::new());
        names.0
    }
}

impl Visit<'_> for Names {
    fn visit_ident(&mut self, name: &Ident) {
        self.0.push(name.to_string());
    }
}
