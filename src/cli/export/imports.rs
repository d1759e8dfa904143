//! What a file imports.

use syn::{Item, UseTree};

pub struct Import {
    /// As it is written, with `a::{self}` as `a`.
    pub path: Vec<String>,
    /// What the file calls it, or `None` for `*`.
    pub name: Option<String>,
}

impl Import {
    pub fn is_from_std(&self) -> bool {
        self.path[0] == "std"
    }
}

/// The imports at the top level of `file`, one for each name.
pub fn imports(file: &syn::File) -> Vec<Import> {
    let mut found = Vec::new();
    for item in &file.items {
        if let Item::Use(import) = item {
            add_tree(&[], &import.tree, &mut found);
        }
    }
    found
}

fn add_tree(prefix: &[String], tree: &UseTree, found: &mut Vec<Import>) {
    let extended = |name: &syn::Ident| {
        let last = (name != "self").then(|| name.to_string());
        Vec::from_iter(prefix.iter().cloned().chain(last))
    };
    match tree {
        UseTree::Path(path) => add_tree(&extended(&path.ident), &path.tree, found),
        UseTree::Group(group) => group.items.iter().for_each(|tree| add_tree(prefix, tree, found)),
        UseTree::Glob(_) => found.push(Import { path: prefix.to_vec(), name: None }),
        UseTree::Name(leaf) => {
            let path = extended(&leaf.ident);
            found.push(Import { name: path.last().cloned(), path });
        }
        UseTree::Rename(leaf) => {
            found.push(Import { path: extended(&leaf.ident), name: Some(leaf.rename.to_string()) })
        }
    }
}
