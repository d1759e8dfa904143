//! Thins out the generated arrays that have an entry for each symbol, so that the tables of the
//! symbols which a driver never asks for are not reached.

use super::edits::{range_of, Edits};
use syn::visit::Visit;
use syn::{Expr, ItemStatic};

pub enum Entries<'a> {
    /// Only these stay. The first of them fills the other places.
    Only(&'a [usize]),
    /// This value fills them all.
    All(&'a str),
}

/// Fails if `file` has no array of that name.
pub fn thin_out(
    name: &str,
    entries: Entries<'_>,
    file: &syn::File,
    edits: &mut Edits<'_>,
) -> syn::Result<()> {
    let mut search = Search { name, found: None };
    search.visit_file(file);
    let Some(Expr::Array(array)) = search.found else {
        return Err(syn::Error::new_spanned(file, format!("it has no array {name}")));
    };
    let entry = |index: usize| &edits.source[range_of(&array.elems[index])];
    let len = array.elems.len();
    let text = match entries {
        Entries::Only([]) => return Ok(()),
        Entries::Only(&[only]) => format!("[{}; {len}]", entry(only)),
        Entries::Only(wanted) => {
            let kept = (0..len).map(|at| if wanted.contains(&at) { at } else { wanted[0] });
            format!("[{}]", Vec::from_iter(kept.map(entry)).join(", "))
        }
        Entries::All(value) => format!("[{value}; {len}]"),
    };
    edits.replace(range_of(array), text);
    Ok(())
}

struct Search<'a> {
    name: &'a str,
    found: Option<&'a Expr>,
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_item_static(&mut self, table: &'a ItemStatic) {
        if table.ident == self.name {
            self.found = Some(&table.expr);
        }
    }
}
