//! The source flows one way.

use crate::support::ROOT;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};

/// In each list, a folder imports only those before it.
const LAYERS: [&[&str]; 2] = [
    &[
        "format",
        "compiler/bits",
        "compiler/graph",
        "compiler/interner",
        "compiler/syntax",
        "compiler/ir",
        "compiler/network",
        "compiler/machines",
        "compiler/parsing",
        "compiler/search",
        "compiler/analyse",
        "compiler/sampling",
        "compiler/emit",
        "compiler/driver",
        "compiler",
    ],
    &[
        "format",
        "runtime/tables",
        "runtime/text",
        "runtime/work",
        "runtime/parse",
        "runtime/matching",
        "runtime/values",
        "runtime/search",
        "runtime/generate",
        "runtime/measure",
        "runtime/count",
        "runtime/suites",
        "runtime/api",
        "runtime",
        "console",
        "cli/jobs",
        "cli",
    ],
];

type Imports = BTreeMap<String, BTreeSet<String>>;

/// Each file below `src`, by its module's path with slashes.
fn modules() -> BTreeMap<String, syn::File> {
    let source = Path::new(ROOT).join("src");
    let mut modules = BTreeMap::new();
    let mut folders =
        ["format", "compiler", "runtime", "console", "cli"].map(|name| source.join(name)).to_vec();
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
            if let Some(module) = name.strip_suffix("/mod.rs").or(name.strip_suffix(".rs")) {
                modules.insert(
                    module.to_owned(),
                    syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap(),
                );
            } else if path.is_dir() {
                folders.push(path);
            }
        }
    }
    modules
}

/// Every path of a file, outside its tests.
#[derive(Default)]
struct Paths {
    found: Vec<Vec<String>>,
    prefix: Vec<String>,
    depth: usize,
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            self.depth += 1;
            visit::visit_item_mod(self, module);
            self.depth -= 1;
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        let leaf = match tree {
            syn::UseTree::Path(path) => {
                self.prefix.push(path.ident.to_string());
                self.visit_use_tree(&path.tree);
                return drop(self.prefix.pop());
            }
            syn::UseTree::Group(_) => return visit::visit_use_tree(self, tree),
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => ident.to_string(),
            syn::UseTree::Glob(_) => "*".to_owned(),
        };
        // In a module that is written out, the first `super` is the file itself.
        self.found.push(
            [
                &self.prefix[self
                    .depth
                    .min(usize::from(self.prefix.first().is_some_and(|first| first == "super")))..],
                &[leaf],
            ]
            .concat(),
        );
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.found.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

fn imports() -> Imports {
    let modules = modules();
    let imported = |module: &str, path: &[String]| {
        let mut at: Vec<&str> = module.split('/').collect();
        for name in path {
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                name if modules.contains_key(&[&at[..], &[name]].concat().join("/")) => {
                    at.push(name)
                }
                _ => break,
            }
        }
        Some(at.join("/")).filter(|found| found != module)
    };
    let of_file = |(module, file): (&String, _)| {
        let mut paths = Paths::default();
        paths.visit_file(file);
        (module.clone(), paths.found.iter().filter_map(|path| imported(module, path)).collect())
    };
    modules.iter().map(of_file).collect()
}

/// What is left after taking away, again and again, the files that import nothing.
fn in_or_above_a_cycle(mut imports: Imports) -> Vec<String> {
    let is_free = |imports: &Imports, file: &String| {
        imports[file].iter().all(|other| !imports.contains_key(other))
    };
    while let Some(free) = imports.keys().find(|file| is_free(&imports, file)).cloned() {
        imports.remove(&free);
    }
    imports.into_keys().collect()
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let mut imports = imports();
    assert_eq!(in_or_above_a_cycle(imports.clone()), [""; 0]);
    // One import the wrong way would be seen.
    imports.get_mut("runtime/tables/error").unwrap().insert("runtime/generate/writer".to_owned());
    assert!(in_or_above_a_cycle(imports).contains(&"runtime/tables/error".to_owned()));
}

#[test]
fn a_folder_imports_only_those_before_it() {
    let layer = |layers: &[&str], module: &str| {
        layers.iter().position(|layer| Path::new(module).starts_with(layer))
    };
    for (module, imported) in imports() {
        for other in imported {
            let is_allowed = |layers: &&[&str]| matches!((layer(layers, &module), layer(layers, &other)), (Some(own), Some(used)) if used <= own);
            let runs_compiler = module.starts_with("cli")
                && !module.starts_with("cli/jobs")
                && other.starts_with("compiler");
            assert!(runs_compiler || LAYERS.iter().any(is_allowed), "{module} imports {other:?}");
        }
    }
}
