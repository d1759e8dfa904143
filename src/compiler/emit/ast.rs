//! The module `ast` of a `%typed` grammar: `Copy` views of the nodes of its trees.

use super::ast_names::{method_name, variant_name};
use super::comment::{definition, one_line};
use super::data::{number, optional};
use super::emitter::Emitter;
use super::names::{camel_case, ident, Namespace};
use super::symbols::markdown;
use crate::compiler::ir::shapes::{Field, Shapes};
use crate::compiler::ir::{Alternative, Item, RuleId};
use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

struct Types<'a> {
    emitter: &'a Emitter<'a>,
    shapes: Shapes<'a>,
    names: Namespace,
    code: TokenStream,
}

/// One of an enum, with the pattern that chooses it.
struct Variant {
    name: Ident,
    docs: TokenStream,
    holds: Holds,
    pattern: TokenStream,
}

enum Holds {
    Text,
    /// This type, as a view of the enum's node or of its only child.
    View(Ident),
    Child(Ident),
}

/// `T_` is the text, as in `Node`. No symbol's type has an underscore.
fn node_type() -> TokenStream {
    quote!(::bnfkiln::Node<'t, super::Symbol, T_>)
}

impl Emitter<'_> {
    pub(super) fn ast(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let mut names = Namespace::default();
        for name in self.names.variants.iter().map(Ident::to_string).chain(["Self".to_owned()]) {
            names.claim(&name, "");
        }
        let mut types = Types { emitter: self, shapes: Shapes::of(grammar), names, code: quote!() };
        grammar.symbol_ids().for_each(|symbol| types.add_symbol(symbol));
        let code = types.code;
        quote! {
            /// A type for each symbol. Each is a view of a node, and has the methods of that too.
            #[allow(dead_code, clippy::all, clippy::pedantic)]
            pub mod ast {
                #code
            }
        }
    }
}

fn docs(text: &str) -> TokenStream {
    let lines = text.lines().map(|line| format!(" {}", markdown(&one_line(line.trim()))));
    quote!(#(#[doc = #lines])*)
}

impl<'a> Types<'a> {
    fn add_symbol(&mut self, symbol: RuleId) {
        let program = self.emitter.program;
        let grammar = &program.grammar;
        let name = &self.emitter.names.variants[symbol.0];
        let about = docs(&definition(program, symbol).1);
        let alternatives = grammar.as_written(symbol);
        let mut variants = IndexMap::<String, Vec<usize>>::new();
        for (nth, alternative) in alternatives.iter().enumerate() {
            variants.entry(variant_name(grammar, alternative)).or_default().push(nth);
        }
        // ANTLR's lexer does not tell a token's alternative.
        if variants.len() == 1 || grammar.antlr.is_some() && self.shapes.is_leaf(symbol) {
            self.add_struct(name, &about, symbol, &Vec::from_iter(alternatives));
        } else {
            let mut names = Namespace::default();
            names.claim("Self", "");
            let variant = |(own, places): (String, Vec<usize>)| {
                self.variant(symbol, &names.claim(&own, ""), &places)
            };
            let variants = Vec::from_iter(variants.into_iter().map(variant));
            self.add_enum(name, &about, quote!(node.alternative()), &variants);
        }
        let node = node_type();
        let id = number(symbol.0);
        self.code.extend(quote! {
            impl<'t, T_: Copy> #name<'t, T_> {
                /// The view of `node`, if it has this symbol.
                pub fn cast(node: #node) -> ::std::option::Option<Self> {
                    (node.symbol_index() == ::std::option::Option::Some(#id)).then(|| Self::_of(node))
                }
            }
        });
    }

    /// `places` are those of its alternatives.
    fn variant(&mut self, symbol: RuleId, name: &str, places: &[usize]) -> Variant {
        let program = self.emitter.program;
        let alternatives =
            Vec::from_iter(places.iter().map(|&it| &program.grammar.as_written(symbol)[it]));
        let written = alternatives.iter().map(|it| program.source.slice(it.span));
        let about = docs(&Vec::from_iter(written).join("\n| "));
        let places = places.iter().map(|&it| number(it));
        let pattern = quote!(#(#places)|*);
        let types = &self.emitter.names.variants;
        let holds = match self.only_child(symbol, &alternatives) {
            Some(child) => Holds::Child(types[child.0].clone()),
            None => {
                let own = ident(&self.names.claim(&format!("{}{name}", types[symbol.0]), ""));
                self.add_struct(&own, &about, symbol, &alternatives);
                Holds::View(own)
            }
        };
        Variant { name: ident(name), docs: about, holds, pattern }
    }

    /// The symbol that is all of `alternatives`, with no label or name.
    fn only_child(&self, symbol: RuleId, alternatives: &[&Alternative]) -> Option<RuleId> {
        let grammar = &self.emitter.program.grammar;
        let [Alternative { items, name: None, .. }] = alternatives else { return None };
        let [Item::Call(callee)] = items[..] else { return None };
        let child = grammar.token(callee).map_or(Some(callee), |token| token.symbol);
        let fields = self.shapes.fields(symbol, alternatives);
        child.filter(|_| fields.values().next().is_some_and(|it| it.symbol == child))
    }

    fn add_struct(
        &mut self,
        name: &Ident,
        about: &TokenStream,
        symbol: RuleId,
        alternatives: &[&Alternative],
    ) {
        let mut names = Namespace::default();
        for taken in ["cast", "clone"] {
            names.claim(taken, "_");
        }
        let mut methods = TokenStream::new();
        for (own, field) in self.shapes.fields(symbol, alternatives) {
            methods.extend(self.method(name, &names.claim(&method_name(own), "_"), own, &field));
        }
        let node = node_type();
        self.code.extend(quote! {
            #about
            #[derive(Clone, Copy, Debug)]
            pub struct #name<'t, T_ = &'t str>(#node);

            impl<'t, T_: Copy> #name<'t, T_> {
                #[inline]
                fn _of(node: #node) -> Self {
                    Self(node)
                }

                #methods
            }

            impl<'t, T_: Copy> ::std::ops::Deref for #name<'t, T_> {
                type Target = #node;

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }
        });
    }

    fn method(&mut self, owner: &Ident, name: &str, written: &str, field: &Field) -> TokenStream {
        let types = &self.emitter.names.variants;
        let view = match Vec::from_iter(field.targets.iter().copied())[..] {
            [only] => only.map(|symbol| types[symbol.0].clone()),
            ref several => Some(self.add_choice(&format!("{owner}{}", camel_case(name)), several)),
        };
        let label = optional_number(field.label.map(|it| it.0));
        let symbol = optional_number(field.symbol.map(|it| it.0));
        let nodes = quote!(self.0.field(#label, #symbol));
        let (item, map) = view
            .as_ref()
            .map_or((node_type(), quote!()), |it| (quote!(#it<'t, T_>), quote!(.map(#it::_of))));
        let (result, body) = match field {
            Field { is_repeated: true, .. } => (
                quote!(impl ::std::iter::Iterator<Item = #item> + ::std::clone::Clone + 't),
                quote!(#nodes #map),
            ),
            Field { is_optional: true, .. } => {
                (quote!(::std::option::Option<#item>), quote!(#nodes.next() #map))
            }
            // The rule requires it, and recovery supplies it.
            _ => {
                let only = quote!(#nodes.next().unwrap_or(self.0));
                (item, view.map_or(only.clone(), |it| quote!(#it::_of(#only))))
            }
        };
        let about = docs(&format!("Its {written}."));
        let name = ident(name);
        quote! {
            #about
            #[inline]
            pub fn #name(self) -> #result {
                #body
            }
        }
    }

    /// The type of a label that several symbols can have.
    fn add_choice(&mut self, name: &str, targets: &[Option<RuleId>]) -> Ident {
        let name = ident(&self.names.claim(name, ""));
        let types = &self.emitter.names.variants;
        let mut names = Namespace::default();
        let mut targets = targets.to_vec();
        // The last takes what is left, as ANTLR's literals may have symbols.
        targets.sort_by_key(Option::is_none);
        let variant = |target: Option<RuleId>| {
            let view = target.map(|symbol| types[symbol.0].clone());
            let own = view.as_ref().map_or("Text".to_owned(), Ident::to_string);
            Variant {
                name: ident(&names.claim(&own, "")),
                docs: docs(&own),
                holds: view.map_or(Holds::Text, Holds::View),
                pattern: optional_number(target.map(|it| it.0)),
            }
        };
        let variants = Vec::from_iter(targets.into_iter().map(variant));
        self.add_enum(
            &name,
            &docs("What a label can hold."),
            quote!(node.symbol_index()),
            &variants,
        );
        name
    }

    fn add_enum(
        &mut self,
        name: &Ident,
        about: &TokenStream,
        key: TokenStream,
        variants: &[Variant],
    ) {
        let node = node_type();
        let [mut declarations, mut arms, mut targets] = <[TokenStream; 3]>::default();
        for (nth, Variant { name, docs, holds, pattern }) in variants.iter().enumerate() {
            let (held, value) = match holds {
                Holds::Text => (node.clone(), quote!(node)),
                Holds::View(view) => (quote!(#view<'t, T_>), quote!(#view::_of(node))),
                Holds::Child(view) => (
                    quote!(#view<'t, T_>),
                    quote!(#view::_of(node.children().next().unwrap_or(node))),
                ),
            };
            let pattern = if nth + 1 == variants.len() { &quote!(_) } else { pattern };
            declarations.extend(quote!(#docs #name(#held),));
            arms.extend(quote!(#pattern => Self::#name(#value),));
            targets.extend(quote!(Self::#name(inner) => inner,));
        }
        self.code.extend(quote! {
            #about
            #[derive(Clone, Copy, Debug)]
            pub enum #name<'t, T_ = &'t str> {
                #declarations
            }

            impl<'t, T_: Copy> #name<'t, T_> {
                #[inline]
                fn _of(node: #node) -> Self {
                    match #key {
                        #arms
                    }
                }
            }

            impl<'t, T_: Copy> ::std::ops::Deref for #name<'t, T_> {
                type Target = #node;

                fn deref(&self) -> &Self::Target {
                    match self {
                        #targets
                    }
                }
            }
        });
    }
}

fn optional_number(value: Option<usize>) -> TokenStream {
    let value = optional(value.map(number));
    quote!(::std::option::Option::#value)
}
