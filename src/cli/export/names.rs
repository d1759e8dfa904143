//! Gives the library's items names that stay apart when they all share one module.
//!
//! Imports are resolved as rustc does it, through re-exports and globs. Of two items with one name
//! the later gets a number, in every file that means it. What generated code and drivers can name
//! comes first, so those need no change.

use super::imports::imports;
use super::library::Module;
use super::units::name_of;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The modules whose names generated code and drivers use.
const PUBLIC: [&[&str]; 3] = [&["runtime", "prelude"], &["console"], &[]];

/// The names that lead to a module or an item from the root of the crate.
type FullPath = Vec<String>;

/// For each name that a file must change, the new one.
pub type Renames = HashMap<String, String>;

#[derive(Default)]
struct Scope {
    defined: Vec<String>,
    imported: Vec<(String, FullPath)>,
    globs: Vec<FullPath>,
}

pub struct Names {
    scopes: HashMap<FullPath, Scope>,
    /// Each copied item's name in the export.
    flat: HashMap<FullPath, String>,
}

impl Names {
    pub fn of(modules: &[Module]) -> Names {
        let scopes = modules.iter().map(|module| (module.path(), Scope::of(module))).collect();
        let mut names = Names { scopes, flat: HashMap::new() };
        let copied = || modules.iter().filter(|module| module.is_copied());

        let from_std = copied().flat_map(|module| imports(&module.syntax));
        let mut taken: HashSet<String> = from_std
            .filter(|import| import.is_from_std())
            .filter_map(|import| import.name)
            .collect();
        let public = PUBLIC.map(|path| Vec::from_iter(path.iter().map(|&name| name.to_owned())));
        let in_order = public.into_iter().chain(copied().map(Module::path));
        for item in Vec::from_iter(in_order.flat_map(|path| names.visible_in(&path).into_values()))
        {
            let name = item.last().cloned().unwrap_or_default();
            names.flat.entry(item).or_insert_with(|| claim(name, &mut taken));
        }
        names
    }

    /// `module` must be one that is copied.
    pub fn renames_in(&self, module: &Module) -> Renames {
        let visible = self.visible_in(&module.path()).into_iter();
        visible
            .map(|(name, item)| (name, self.flat[&item].clone()))
            .filter(|(name, flat)| name != flat)
            .collect()
    }

    /// Each item that `module` can name, with the place of its definition.
    fn visible_in(&self, module: &[String]) -> BTreeMap<String, FullPath> {
        let Some(scope) = self.scopes.get(module) else { return BTreeMap::new() };
        let of_globs = scope.globs.iter().flat_map(|glob| self.visible_in(glob));
        let imported = (scope.imported.iter())
            .filter_map(|(name, path)| Some((name.clone(), self.definition(path)?)));
        let defined = scope
            .defined
            .iter()
            .map(|name| (name.clone(), Vec::from_iter(module.iter().chain([name]).cloned())));
        of_globs.chain(imported).chain(defined).collect()
    }

    /// Follows `path` through re-exports. That ends, since no files import each other in a cycle.
    fn definition(&self, path: &[String]) -> Option<FullPath> {
        let (name, module) = path.split_last()?;
        let scope = self.scopes.get(module)?;
        if scope.defined.contains(name) {
            return Some(path.to_vec());
        }
        match scope.imported.iter().find(|import| import.0 == *name) {
            Some((_, original)) => self.definition(original),
            None => scope.globs.iter().find_map(|glob| self.visible_in(glob).remove(name)),
        }
    }
}

impl Scope {
    fn of(module: &Module) -> Scope {
        let mut scope = Scope::default();
        scope
            .defined
            .extend(module.syntax.items.iter().filter_map(name_of).map(ToString::to_string));
        for import in imports(&module.syntax) {
            let mut path = module.path();
            for name in import.path {
                match name.as_str() {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    _ => path.push(name),
                }
            }
            match import.name {
                Some(name) => scope.imported.push((name, path)),
                None => scope.globs.push(path),
            }
        }
        scope
    }
}

fn claim(wanted: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.clone())
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namesake_gets_a_number_wherever_it_is_meant_and_a_public_name_never_does() {
        let files = [
            ("a/mod.rs", "mod one; pub use one::*;"),
            ("a/one.rs", "pub struct Line; pub struct Range; fn step() {}"),
            ("b.rs", "use crate::a::Line; use std::ops::Range; fn step() {}"),
            ("c.rs", "use super::console::Line; use crate::a::Range as Span;"),
            ("console/mod.rs", "pub struct Line;"),
        ];
        let modules = files.map(|(file, source)| Module::parse(file, source).unwrap());
        let names = Names::of(&modules);
        let renames = modules.each_ref().map(|module| {
            let sorted = BTreeMap::from_iter(names.renames_in(module));
            Vec::from_iter(sorted.iter().map(|(old, new)| format!("{old}→{new}"))).join(" ")
        });
        assert_eq!(
            renames[1..],
            ["Line→Line2 Range→Range2", "Line→Line2 step→step2", "Span→Range2", ""]
        );
    }
}
