//! Makes a file's items fit to share one module with those of other files.

use super::edits::{range_of, Edits};
use syn::visit::{self, Visit};
use syn::{Attribute, Item};

#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    Kept,
    Dropped,
}

/// Removes the imports, modules, tests, typed trees, assertions, visibility, lint attributes and `Debug`.
pub fn flatten(docs: Docs, file: &syn::File, edits: &mut Edits<'_>) {
    Flattener { docs, edits }.visit_file(file);
}

struct Flattener<'a, 'source> {
    docs: Docs,
    edits: &'a mut Edits<'source>,
}

impl Visit<'_> for Flattener<'_, '_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(syn::ItemMod { content: Some((braces, _)), ident, .. })
                if ident != "tests" && ident != "ast" =>
            {
                let opening = braces.span.open().byte_range();
                let closing = braces.span.close().byte_range();
                self.edits.replace(range_of(item).start..opening.end, "");
                self.edits.remove(closing);
            }
            // The files that these bring in are flattened on their own.
            Item::Mod(_) | Item::Macro(_) | Item::Use(_) => {
                return self.edits.remove(range_of(item))
            }
            Item::Impl(block) if is_unneeded(block) => return self.edits.remove(range_of(item)),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        if self.edits.source[range_of(call)].starts_with("debug_assert") {
            self.edits.remove(range_of(call));
        }
        visit::visit_stmt_macro(self, call);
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

/// `Error` needs `Debug`. No export prints or parses a `Symbol`.
fn is_unneeded(block: &syn::ItemImpl) -> bool {
    let implemented = block.trait_.as_ref().and_then(|of| of.0.segments.last());
    let is_symbol = matches!(&*block.self_ty, syn::Type::Path(it) if it.path.is_ident("Symbol"));
    implemented.is_some_and(|name| match &name.ident.to_string()[..] {
        "Debug" | "Error" => true,
        "Display" | "FromStr" => is_symbol,
        _ => false,
    })
}
