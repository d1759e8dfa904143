//! Labels, names and what `parse` can add to a tree.

use crate::support::Binaries;
use serde_json::Value;
use std::sync::LazyLock;

const RULES: &str = r##"
%notation ebnf
%spacing tokens
%typed
%token name comment
%skip comment
%hide list
%left "+" "-"
%left "*"
s = "for" first:e? ";" test:e? ";" step:e? @For
  | "let" names:list ("=" value:e)? ends:"!"*
  | who:(name | "me" "too") mark:"?"? (pair:name ":" name)+
  | only:e
e = left:e op:("+" | "-" | "*") right:e @Binary => $1 $3 $2
  | "(" e ")" => $1
  | name
list = name | list "," last:name
name = [a-z]
comment = "#" [0-9]*
"##;

static GRAMMARS: LazyLock<Binaries> = LazyLock::new(|| {
    let lexed = format!("%longest-match{RULES}");
    let antlr = "%typed\n%include \"Operators.g4\"\n";
    let operators = include_str!("../antlr/Operators.g4");
    let files = [
        ("plain.bnf", RULES),
        ("lexed.bnf", &lexed),
        ("antlr.bnf", antlr),
        ("Operators.g4", operators),
    ];
    Binaries::with("labels", &files)
});

/// A node is `label:symbol@Name`, and then its children in brackets or its text.
fn show(node: &Value) -> String {
    let part = |before, key, after| {
        node[key].as_str().map_or(String::new(), |it| format!("{before}{it}{after}"))
    };
    let children = Vec::from_iter(node["children"].as_array().unwrap().iter().map(show));
    let inside = if children.is_empty() {
        part("'", "text", "'")
    } else {
        format!("({})", children.join(" "))
    };
    part("", "label", ":") + &part("", "symbol", "") + &part("@", "name", "") + &inside
}

fn json(arguments: &str, text: &str) -> Value {
    serde_json::from_str(
        &GRAMMARS.cli(&format!("parse {arguments} --whole --format json"), text).ok(),
    )
    .unwrap()
}

#[test]
fn a_label_tells_which_item_a_node_comes_from() {
    let cases = [
        ("for ;a;", "s@For(test:e(name'a'))"),
        ("for a;;b", "s@For(first:e(name'a') step:e(name'b'))"),
        ("let a, b = c !!", "s(names:name'a' last:name'b' value:e(name'c') ends:'!' ends:'!')"),
        ("me too ? a:b c:d", "s(who:'me too' mark:'?' pair:name'a' name'b' pair:name'c' name'd')"),
        ("x a:b", "s(who:name'x' pair:name'a' name'b')"),
        ("a", "s(only:e(name'a'))"),
        (
            "a+b*c",
            "s(only:e@Binary(left:e(name'a') op:'+' \
             right:e@Binary(left:e(name'b') op:'*' right:e(name'c'))))",
        ),
    ];
    for grammar in ["plain", "lexed"] {
        for (text, tree) in cases {
            assert_eq!(show(&json(grammar, text)), tree, "{grammar}");
        }
        assert_eq!(GRAMMARS.cli(&format!("translate {grammar}"), "a*(b-c)").ok(), "a b c - *\n");
    }
}

#[test]
fn antlr_has_its_own_labels_and_names() {
    let tree = "text(e@Call(e@Name(NAME'f') arguments:e@Unary(op:'-' e@Name(NAME'a')) \
                arguments:e@Name(NAME'b')) EOF'')";
    assert_eq!(show(&json("antlr", "f(-a, b)")), tree);
}

#[test]
fn the_types_compile_and_an_export_does_without_them() {
    for grammar in ["lexed", "antlr"] {
        // Only a program that generates has all the code.
        GRAMMARS.cli(&format!("generate {grammar} --seed 1"), "").ok();
        assert!(GRAMMARS.cli(&format!("code {grammar}"), "").ok().contains("pub struct EBinary"));
        let export = GRAMMARS.cli(&format!("export {grammar} --as match --exit-zero"), "").ok();
        assert!(!export.contains("EBinary"));
    }
}

#[test]
fn tokens_comments_and_positions_are_added_on_request() {
    for grammar in ["plain", "lexed"] {
        let text = "#1\nfor (a #2\n );; #3";
        let tree = |option| json(&format!("{grammar} {option}"), text);
        assert_eq!(show(&tree("--tokens")), "s@For('for' first:e('(' e(name'a') ')') ';' ';')");
        let comments = "s@For(comment'#1' first:e(e(name'a') comment'#2') comment'#3')";
        assert_eq!(show(&tree("--comments")), comments);
        let first = &tree("--positions")["children"][0];
        assert_eq!([&first["line"], &first["column"]], [2, 5]);
    }
}

#[test]
fn a_node_knows_its_parent_and_place_and_its_text_outlives_the_tree(
) -> Result<(), Box<dyn std::error::Error>> {
    use bnfkiln::grammars::script::{Matcher, Symbol};
    let tree = Matcher::new().parse(Symbol::START, "f(1);\n{ a.b; }")??;
    for node in tree.root().descendants() {
        let is_node = |it: bnfkiln::Node<'_, Symbol>| {
            (it.symbol(), it.span()) == (node.symbol(), node.span())
        };
        assert!(node.children().all(|child| child.parent().is_some_and(is_node)), "{node:?}");
    }
    assert!(tree.root().parent().is_none());
    let last = tree.root().descendants().last().unwrap();
    assert_eq!((last.line(), last.column(), last.symbol().to_string()), (2, 5, "name".to_owned()));
    let text = last.text();
    drop(tree);
    assert_eq!(text, "b");
    assert!("name".parse::<Symbol>()? > Symbol::START && "nmae".parse::<Symbol>().is_err());
    Ok(())
}
