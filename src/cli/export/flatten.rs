//! Makes a file's items fit to share one module with those of other files.

use super::edits::{range_of, Edits};
use std::collections::BTreeSet;
use std::ops::Range;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, UseTree};

/// What an export has for the value of a constant, static or type alias, or for the body of a function.
#[derive(Clone)]
pub enum StandIn {
    Value(String),
    /// Of an array, only these entries are asked for. The first of them fills the other places.
    Entries(Vec<usize>),
    /// For a method: nothing.
    Absent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    Kept,
    Dropped,
}

/// `source` without its imports, modules, tests, visibility, lint attributes and `Debug`. What it
/// imports from `std` is added to `imports`.
pub fn flatten(
    source: &str,
    stand_ins: &[(&str, StandIn)],
    docs: Docs,
    imports: &mut BTreeSet<String>,
) -> syn::Result<String> {
    let mut file = File { edits: Edits::new(source), stand_ins, docs, imports };
    file.visit_file(&syn::parse_file(source)?);
    Ok(file.edits.apply())
}

struct File<'a> {
    edits: Edits<'a>,
    stand_ins: &'a [(&'a str, StandIn)],
    docs: Docs,
    imports: &'a mut BTreeSet<String>,
}

impl File<'_> {
    fn import(&mut self, prefix: &str, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.import(&format!("{prefix}{}::", path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(prefix, tree)),
            UseTree::Name(name) if prefix.starts_with("std::") => {
                self.imports.insert(format!("{prefix}{}", name.ident).replace("::self", ""));
            }
            _ => {}
        }
    }

    fn stand_in(&self, name: &syn::Ident) -> Option<StandIn> {
        self.stand_ins.iter().find(|stand_in| name == stand_in.0).map(|found| found.1.clone())
    }

    fn set_body(&mut self, name: &syn::Ident, body: Range<usize>) {
        if let Some(StandIn::Value(value)) = self.stand_in(name) {
            self.edits.replace(body, format!("{{ {value} }}"));
        }
    }

    fn set_value(&mut self, name: &syn::Ident, value: &Expr) {
        match (self.stand_in(name), value) {
            (Some(StandIn::Value(text)), _) => self.edits.replace(range_of(value), text),
            (Some(StandIn::Entries(wanted)), Expr::Array(array)) if !wanted.is_empty() => {
                let entry = |index: usize| &self.edits.source[range_of(&array.elems[index])];
                let text = match wanted[..] {
                    [only] => format!("[{}; {}]", entry(only), array.elems.len()),
                    _ => {
                        let kept = (0..array.elems.len()).map(|at| {
                            if wanted.contains(&at) {
                                at
                            } else {
                                wanted[0]
                            }
                        });
                        format!("[{}]", kept.map(entry).collect::<Vec<_>>().join(", "))
                    }
                };
                self.edits.replace(range_of(value), text);
            }
            _ => {}
        }
    }
}

impl Visit<'_> for File<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => {
                self.import("", &import.tree);
                return self.edits.remove(range_of(item));
            }
            Item::Mod(syn::ItemMod { content: Some((braces, _)), ident, .. })
                if ident != "tests" =>
            {
                let (opening, closing) =
                    (braces.span.open().byte_range(), braces.span.close().byte_range());
                self.edits.replace(range_of(item).start..opening.end, "");
                self.edits.remove(closing);
            }
            // The files that these bring in are flattened on their own.
            Item::Mod(_) | Item::Macro(_) => return self.edits.remove(range_of(item)),
            Item::Impl(block) if is_for_debugging(block) => {
                return self.edits.remove(range_of(item))
            }
            Item::Fn(function) => self.set_body(&function.sig.ident, range_of(&function.block)),
            Item::Const(constant) => self.set_value(&constant.ident, &constant.expr),
            Item::Static(table) => self.set_value(&table.ident, &table.expr),
            Item::Type(alias) => {
                if let Some(StandIn::Value(text)) = self.stand_in(&alias.ident) {
                    self.edits.replace(range_of(&alias.ty), text);
                }
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if let Some(StandIn::Absent) = self.stand_in(&method.sig.ident) {
            return self.edits.remove(range_of(method));
        }
        self.set_body(&method.sig.ident, range_of(&method.block));
        visit::visit_impl_item_fn(self, method);
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is = |name: &str| attribute.path().is_ident(name);
        let is_shown =
            self.docs == Docs::Kept && self.edits.source[range_of(attribute)].starts_with("///");
        if is("derive") {
            let traits =
                self.edits.source[range_of(attribute)].replace(", Debug", "").replace("Debug", "");
            self.edits.replace(
                range_of(attribute),
                traits.replace("(, ", "(").replace("#[derive()]", ""),
            );
        } else if !(is("inline") || is("cold") || is_shown) {
            self.edits.remove(range_of(attribute));
        }
    }

    fn visit_visibility(&mut self, visibility: &syn::Visibility) {
        if !matches!(visibility, syn::Visibility::Inherited) {
            self.edits.remove(range_of(visibility));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let (Some(first), Some(last)) = (path.segments.first(), path.segments.last()) {
            if path.leading_colon.is_some() && first.ident == "bnfkiln" {
                self.edits.replace(range_of(path).start..range_of(last).start, "crate::");
            }
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if self.edits.source[range_of(call)] == *r#"env!("CARGO_PKG_VERSION")"# {
            self.edits.replace(range_of(call), format!("{:?}", env!("CARGO_PKG_VERSION")));
        }
    }
}

/// `Error` needs `Debug`.
fn is_for_debugging(block: &syn::ItemImpl) -> bool {
    let implemented = block.trait_.as_ref().and_then(|of| of.0.segments.last());
    implemented.is_some_and(|name| name.ident == "Debug" || name.ident == "Error")
}
