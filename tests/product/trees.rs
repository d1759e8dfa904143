//! Parse trees, from the command and from the library.

use crate::support::{fresh_folder, run};
use crate::{BUNDLED, EXTENDED};
use bnfkiln::grammars::{postfix, turtle};
use serde_json::Value;
use std::process::Command;

const MILLION: usize = 1_000_000;

fn json_tree(arguments: &str, text: &str) -> Value {
    let printed = EXTENDED.cli(&format!("parse {arguments} --whole --format json"), text).ok();
    assert_eq!(printed.lines().count(), 1);
    serde_json::from_str(&printed).unwrap()
}

/// As `symbol(child child)`, with `symbol:text` for a node without children.
fn shape(node: &Value) -> String {
    let children: Vec<String> = node["children"].as_array().unwrap().iter().map(shape).collect();
    let symbol = node["symbol"].as_str().unwrap();
    assert_eq!(node.get("text").is_some(), children.is_empty());
    match node["text"].as_str() {
        Some(text) => format!("{symbol}:{text}"),
        None => format!("{symbol}({})", children.join(" ")),
    }
}

fn span(node: &Value) -> (u64, u64) {
    (node["start"].as_u64().unwrap(), node["end"].as_u64().unwrap())
}

fn nested(depth: usize) -> String {
    "(".repeat(depth) + "x" + &")".repeat(depth)
}

#[test]
fn a_tree_is_indented() {
    let expected = r#"<product> 1..6 "x * 1"
  <product> 1..2 "x"
    <power> 1..2 "x"
      <atom> 1..2 "x"
        <variable> 1..2 "x"
  <power> 5..6 "1"
    <atom> 5..6 "1"
      <number> 5..6 "1"
"#;
    assert_eq!(BUNDLED.cli("parse postfix --symbol product", " x * 1 ").ok(), expected);
}

#[test]
fn json_is_a_line_for_each_text() {
    let expected = [
        r#"{"symbol":"atom","start":0,"end":2,"alternative":1,"children":[{"symbol":"number","start":0,"end":2,"alternative":1,"children":[],"text":"12"}]}"#,
        r#"{"symbol":"atom","start":1,"end":2,"alternative":2,"children":[{"symbol":"variable","start":1,"end":2,"alternative":0,"children":[],"text":"x"}]}"#,
    ];
    let ran = BUNDLED.cli("parse postfix --symbol atom --format json", "\u{feff}12\r\n x");
    assert_eq!((ran.status, ran.lines()), (0, expected.to_vec()));
}

#[test]
fn dot_is_a_graph_for_each_text() {
    let printed = EXTENDED.cli("parse tree --format dot", "a (b)\nc\n").ok();
    assert_eq!((printed.matches("digraph {\n").count(), printed.matches("\n}\n").count()), (2, 2));
    let edges: Vec<&str> = printed.lines().filter(|line| line.contains("->")).collect();
    assert_eq!(edges, ["  n0 -> n1", "  n0 -> n2", "  n2 -> n3", "  n2 -> n4", "  n0 -> n1"]);
    assert!(printed.contains(r#"n2 [label="<group>\n\"(b)\""]"#), "{printed}");
}

#[test]
fn counts_cover_all_the_input_that_matches() {
    let folder = fresh_folder("counted");
    std::fs::write(folder.join("sums"), "1 + 2\n1 +\n").unwrap();
    let arguments = ["parse", "postfix", "--format", "counts", "sums", "missing", "-"];
    let ran = run(Command::new(BUNDLED.path("bnfkiln")).args(arguments).current_dir(folder), "3");
    assert_eq!(ran.stdout, "<sum>\t3\n<product>\t3\n<power>\t3\n<atom>\t3\n<number>\t3\n");
    assert!(ran.stderr.starts_with("sums:2:4: ") && ran.stderr.contains("bnfkiln: missing: "));
    assert_eq!(ran.status, 2);
    assert_eq!(BUNDLED.cli("parse postfix --format counts", "").ok(), "");
}

#[test]
fn a_mismatch_is_reported_as_explain_reports_it() {
    for (options, input, place, trees) in [
        ("", "1\n2 + * 3\n4\n", "<stdin>:2:5: ", 2),
        ("--whole", "1 +\n (2 els", "<stdin>:2:5: ", 0),
    ] {
        let ran = BUNDLED.cli(&format!("parse postfix --format json {options}"), input);
        let explained = BUNDLED.cli(&format!("match postfix --explain {options}"), input);
        assert_eq!((ran.status, ran.lines().len(), &ran.stderr), (1, trees, &explained.stderr));
        assert!(ran.stderr.starts_with(place), "{}", ran.stderr);
    }
    let ran = BUNDLED.cli("parse json --whole", b"\"caf\xe9\"");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
}

#[test]
fn each_whole_file_is_one_text() {
    let folder = fresh_folder("whole-trees");
    for (name, text) in [("long", "1 +\r\n".repeat(30_000) + "x"), ("bad", "1 +\n+".into())] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    let arguments = "parse postfix --whole --format counts long bad . long".split(' ');
    let ran = run(Command::new(BUNDLED.path("bnfkiln")).args(arguments).current_dir(folder), "");
    assert_eq!((ran.status, &ran.lines()[4..]), (2, &["<number>\t60000", "<variable>\t2"][..]));
    assert!(ran.stderr.starts_with("bad:2:1: ") && ran.stderr.contains("bnfkiln: .: "));
}

#[cfg(unix)]
#[test]
fn an_endless_input_ends_at_a_mismatch_or_a_closed_pipe() {
    let in_shell = |script: &str| {
        run(Command::new("sh").args(["-c", script]).arg(BUNDLED.path("bnfkiln")), "")
    };
    let ran = in_shell("yes | \"$0\" parse json --whole");
    assert!(ran.status == 1 && ran.stderr.starts_with("<stdin>:1:1: "), "{}", ran.stderr);
    assert_eq!(in_shell("yes | \"$0\" parse postfix | head -1").ok(), "<sum> 0..1 \"y\"\n");
}

#[test]
fn names_and_texts_are_escaped() {
    let text = "`\"\\N&lt;'\t\r\n\0\x1b\u{2028}\u{202e}é😀`";
    let node = &json_tree("tree", text)["children"][0];
    assert_eq!(node["symbol"], r#""raw"\&lt;"#);
    assert_eq!(node["text"], text);

    let indented = EXTENDED.cli("parse tree --whole", text).ok();
    assert_eq!(indented.lines().nth(1).unwrap(), format!(r#"  <"raw"\&lt;> 0..27 {text:?}"#));

    let dot = EXTENDED.cli("parse tree --whole --format dot", text).ok();
    let label = r#""<\"raw\"\\&amp;lt;>\n\"`\\\"\\\\N&amp;lt;'\\t\\r\\n\\0\\u{1b}\\u{2028}\\u{202e}é😀`\"""#;
    assert!(dot.contains(label), "{dot}");
}

#[test]
fn people_see_combining_marks_and_no_control_character() {
    assert!(EXTENDED.cli("parse tree", "`हिंदी`").ok().contains("\"`हिंदी`\""));
    assert_eq!(
        EXTENDED.cli("parse forms --symbol bell\x07", "x").ok(),
        "<bell\\u{7}> 0..1 \"x\"\n"
    );
}

#[test]
fn people_see_the_start_of_a_long_text_and_all_of_a_leaf() {
    let text = format!("`{}`", "é".repeat(20_000));
    let start = |characters| text.chars().take(characters).collect::<String>();
    let ran = EXTENDED.cli("parse tree", &text);
    assert_eq!(ran.lines()[0], format!("<list> 0..40002 \"{}\"…", start(40)));
    assert!(ran.lines()[1].ends_with(&format!("\"{text}\"")));
    let dot = EXTENDED.cli("parse tree --format dot", &text).ok();
    assert!(dot.contains(&format!("\\\"{}\\\"…", start(200))));
}

#[test]
fn a_token_is_a_leaf_only_where_a_spaced_rule_uses_it() {
    assert_eq!(shape(&json_tree("tree", "ab")), "list(word:ab)");
    assert_eq!(shape(&json_tree("tree --symbol word", "ab")), "word(letter:a letter:b)");
}

#[test]
fn leaf_and_hide_shape_the_tree_and_not_the_translation() {
    let text = "a = b (! c : d (e))";
    let tree = json_tree("tree", text);
    assert_eq!(shape(&tree), "list(pair:a = b group(mark:! pair:c : d group(mark: word:e)))");
    assert_eq!(tree["children"][0]["alternative"], 0);
    assert_eq!(tree["children"][1]["children"][1]["alternative"], 1);
    assert_eq!(EXTENDED.cli("translate tree", text).ok(), "b a [c : d [e]]\n");
    assert_eq!(shape(&json_tree("tree", "")), "list:");
}

#[test]
fn spans_leave_out_the_gaps_and_comments_around_a_node() {
    let tree = json_tree("tree", " {0} ( {1} a {2} = b\n{3} ) {4}\n");
    let group = &tree["children"][0];
    assert_eq!([&tree, group, &group["children"][1]].map(span), [(5, 26), (5, 26), (11, 20)]);
    assert_eq!(group["children"][1]["text"], "a {2} = b");
    let (start, end) = span(&group["children"][0]);
    assert!(start == end && (6..=11).contains(&start), "{start}..{end}");
}

#[test]
fn an_ambiguous_text_has_the_tree_that_translation_uses() {
    fn bracketed(node: &Value) -> String {
        let child = |index: usize| bracketed(&node["children"][index]);
        match (node["text"].as_str(), node["alternative"].as_u64().unwrap()) {
            (Some(text), _) => text.to_owned(),
            (None, 0) => format!("({}-{})", child(0), child(1)),
            (None, 1) => format!("({}*{})", child(0), child(1)),
            (None, _) => child(0),
        }
    }
    let texts = EXTENDED.cli("generate tree --symbol e -n 200 --seed 1 --max-len 40", "").ok();
    let texts = format!("a-b-c\na-b*c\na*b-c*d*e\n{texts}");
    let trees = EXTENDED.cli("parse tree --symbol e --format json", &texts).ok();
    let read: Vec<String> =
        trees.lines().map(|line| bracketed(&serde_json::from_str(line).unwrap())).collect();
    assert_eq!(read[..3], ["((a-b)-c)", "(a-(b*c))", "((a*b)-((c*d)*e))"]);
    assert_eq!(read, EXTENDED.cli("translate tree --symbol e", &texts).lines());
}

#[test]
fn a_repeat_takes_no_empty_turn() {
    assert_eq!(EXTENDED.cli("translate tree --symbol turns", "p z\nz\n").ok(), "[P]\n[]\n");
    assert_eq!(shape(&json_tree("tree --symbol turns", "p z")), "turns(p:p)");
}

#[test]
fn a_million_nested_brackets_are_printed_as_json() {
    let text = "[".repeat(MILLION) + &"]".repeat(MILLION);
    let printed = EXTENDED.cli("parse minify --symbol array --format json", text).ok();
    let closing = format!(r#""text":"[]"}}{}"#, "]}".repeat(3 * (MILLION - 1)));
    assert_eq!(
        printed.strip_suffix(&(closing + "\n")).map(|start| start.ends_with(',')),
        Some(true)
    );
}

#[test]
fn a_deep_tree_is_printed_in_linear_space() {
    for text in [nested(5000), ["x"; 5000].join(" + ")] {
        for format in ["tree", "dot"] {
            let printed = BUNDLED.cli(&format!("parse postfix --format {format}"), &text).ok();
            assert!(printed.lines().all(|line| line.len() < 200), "{format}");
        }
    }
    let ran = BUNDLED.cli("parse postfix", nested(10));
    let expected = [
        format!(r#"{}<atom> 9..12 "(x)""#, "  ".repeat(39)),
        r#"[+40] <sum> 10..11 "x""#.to_owned(),
        r#"[+40]   <product> 10..11 "x""#.to_owned(),
    ];
    assert_eq!(ran.lines()[39..42], expected);
}

#[test]
fn the_library_gives_typed_nodes() {
    use turtle::Symbol;
    let mut matcher = turtle::Matcher::new();
    let text = "turn /* by */ 9 * a; -- done";
    let tree = matcher.parse(Symbol::START, text).unwrap().unwrap();
    let root = tree.root();
    assert_eq!((root.symbol(), root.span(), root.children().count()), (Symbol::Program, 0..20, 1));
    let command = root.descendants().find(|node| node.symbol() == Symbol::Command).unwrap();
    assert_eq!((command.alternative(), command.text()), (1, "turn /* by */ 9 * a"));
    let below: Vec<_> = command.descendants().map(|node| (node.symbol(), node.text())).collect();
    let expected = [
        (Symbol::Sum, "9 * a"),
        (Symbol::Product, "9 * a"),
        (Symbol::Product, "9"),
        (Symbol::Factor, "9"),
        (Symbol::Number, "9"),
        (Symbol::Factor, "a"),
        (Symbol::Name, "a"),
    ];
    assert_eq!(below[1..], expected);

    // A buffer that is handed back keeps nothing of its tree.
    matcher.recycle(tree);
    let tree = matcher.parse(Symbol::Factor, b"b").unwrap().unwrap();
    assert_eq!(tree.root().descendants().count(), 2);

    let text = "pen up;\nturn ;";
    let mismatch = matcher.parse(Symbol::START, text).unwrap().err().unwrap();
    assert_eq!((mismatch.line(), mismatch.column()), (2, 6));
    assert_eq!(Some(mismatch), matcher.explain(Symbol::START, text).unwrap());
}

#[test]
fn the_library_parses_walks_and_drops_a_million_nested_brackets() {
    let text = nested(MILLION);
    let tree = postfix::Matcher::new().parse(postfix::Symbol::START, &text).unwrap().unwrap();
    assert_eq!(tree.root().descendants().count(), 4 * MILLION + 5);
    let path = std::iter::successors(Some(tree.root()), |node| node.children().next());
    assert_eq!(path.last().map(|node| node.span()), Some(MILLION..MILLION + 1));
}
