//! The exact text of every diagnostic.

use bnfkiln::compiler::Compiled;
use std::path::Path;

fn shown(grammar: impl AsRef<[u8]>) -> String {
    let compiled = Compiled::new(Path::new("grammars/g.bnf"), grammar.as_ref());
    let text = compiled.diagnostics().collect::<Vec<_>>().join("\n");
    assert_eq!(
        compiled.code().is_none(),
        text.lines().any(|line| line.starts_with("error")),
        "{text}"
    );
    text
}

fn ebnf(rules: &str) -> String {
    format!("%notation ebnf\n%spacing none\n{rules}")
}

fn published(notation: &str, rules: &str) -> String {
    format!("%notation {notation}\n%spacing none\n{rules}")
}

/// One snapshot for each group of grammars.
macro_rules! snapshots {
    ($($name:ident: [$($grammar:expr),+ $(,)?])+) => {$(
        #[test]
        fn $name() {
            let texts = [$(shown($grammar)),+];
            assert!(texts.iter().all(|text| !text.is_empty()));
            insta::assert_snapshot!(texts.join("\n\n"));
        }
    )+};
}

snapshots! {
    encodings: [
        b"<s> ::= caf\xe9\n",
        b"\xff\xfe<\0s\0\0\xd8",
        b"\xff\xfe\0\0<\0\0\0",
        vec![b'#'; (16 << 20) + 1],
        "<s> ::= “hello” | ‘a’",
        "%otherwise “no”\n<s> ::= a",
        "<s> ::= a\u{200b}b",
    ]
    lines: [
        "# nothing here\n",
        "hello world\n",
        "<s> ::= a\n   b c\n",
        "<s> ::= a\n<t> := b\n",
        "<s> ::= a <t> ::= b\n",
        "/* never closed\n<s> ::= a\n",
        "<s> ::= a # b | c\n",
        format!("<s> ::= {}<t> {}", "word ".repeat(100), "word ".repeat(100)),
    ]
    alternatives: [
        "<s> ::= a | | b",
        "<s> ::= | a",
        "<s> ::= a |\n<t> ::= b",
        "<s> ::=\n",
        "<s> ::= a %weight 0 | b",
        "<s> ::= a %weight 2 b",
        format!("<s> ::= a{}", " | b %weight 1000000".repeat(4300)),
    ]
    quotes: [
        "<s> ::= <s>'s hat | a",
        "<s> ::= a \"\\q\"",
        "<s> ::= a \"\\uD800\"",
    ]
    directives: [
        "%spaceing none\n<s> ::= a",
        "%choice cyclic\n<s> ::= a",
        "%start\n<s> ::= a",
        "%start <sentense>\n<sentence> ::= a",
        "%stop <s>\n%stop <s>\n<s> ::= a",
        "%ignore-case yes\n<s> ::= a",
        "%capitalize\n<s> ::= a",
        "%capitalize <s>\n<s> ::= a",
        "%first-line number\n<s> ::= a",
        "%prefix Case\n<s> ::= a",
        "%header \"a\"\n%header \"b\"\n<s> ::= a",
    ]
    keywords: [
        "%soft \"a\"\n<s> ::= a b",
        "%reserve <n>\n%soft \"whle\"\n<s> ::= while <n>\n%spacing none\n<n> ::= x",
        "%keep-case \"a\"\n<s> ::= a b",
        "%split \"==\"\n<s> ::= a == b",
        "%longest-match yes\n<s> ::= a",
        "%blanks \"\\t\"\n<s> ::= a",
        ebnf("%shortest s\ns = 'a'*"),
    ]
    operators: [
        ebnf("%left\ne = e '+' e | 'x'"),
        ebnf("%left '+' '('\ne = e '+' e | '(' e ')' | 'x'"),
        ebnf("%unary '+'\ne = e '+' e | 'x'"),
        ebnf("%left '+'\n%right '+'\ne = e '+' e | 'x'"),
        ebnf("%left op\ne = e op e | 'x'\nop = [+-]"),
        ebnf("%left '+'\ne = e '+' e | e '*' e | 'x'"),
        ebnf("%nearest 'else'\ns = 'if' s | 'x'"),
    ]
    never_guess: [
        "<s> ::= \"a\" \"b\"",
        "%notation ebnf\n<s> ::= \"a\"",
        "<s> ::= a [ b ]",
        "<s> ::= ( a | b )",
        "<s> ::= <t>+\n<t> ::= a",
        "<s> ::= a ;",
        "<s> ::= a\n;",
        "<digit> ::= 0 | 1\n<pair> ::= <digit> <digit>\n<list> ::= <pair> | <pair> <list>",
        "%notation ebnf\n%spacing words\n<s> ::= [0-9]+",
    ]
    ebnf_syntax: [
        ebnf("<s> ::= (\"a\""),
        ebnf("<s> ::= \"a\")"),
        ebnf("<s> ::= * \"a\""),
        ebnf("<s> ::= \"a\", \"b\""),
        ebnf("s ::= digt\ndigit ::= [0-9]"),
        ebnf("<s> ::= [a-z"),
        ebnf("<s> ::= []"),
        ebnf("<s> ::= [z-a]"),
        ebnf("<s> ::= [^\\x01-\\u{10FFFF}]"),
        ebnf("<s> ::= \"a\"{3,2}"),
        ebnf("s ::= [digti] [<sing>]\ndigit ::= [0-9]\n<sign> ::= [+-]"),
    ]
    limits: [
        ebnf("<big> ::= ((\"a\"{1000}){1000}){1000}"),
        ebnf(&"<s> ::= \"a\"{10000}\n".repeat(21)),
        ebnf(&format!("<s> ::= {}\"a\"{}", "(".repeat(65), ")".repeat(65))),
        ebnf("<s> ::= \"a\"?????"),
    ]
    integer_ranges: ["<s> ::= <5..1> <01..5> <+1..5> <-1..18446744073709551615> <1..x>"]
    outputs: [
        "<s> ::= a <t> => $2\n<t> ::= b",
        "<s> ::= a => $1",
        "<s> ::= <t> <t> => $0\n<t> ::= b",
        "<s> ::= a => <s>",
        "<s> ::= a =>",
        "<s> ::= a => b => c",
        ebnf("<s> ::= (\"a\" => b\n | \"c\")"),
        "%spacing none\n<a> ::= <b> => A$1 | x => a\n<b> ::= <a> => B$1 | x => b",
    ]
    exclusions: [
        ebnf("s ::= - 'a'"),
        ebnf("s ::= 'a' - | 'b'"),
        ebnf("s ::= 'a'-'z'"),
        ebnf("s ::= t - 'x'\nt ::= '(' t ')' | 'x'"),
        ebnf("s ::= .* - 'y' - t\nt ::= '(' t ')' | 'x'"),
        ebnf("s ::= ('a' s?) - 'aa'"),
        ebnf("s ::= [ab] - [a-z]"),
        ebnf("s ::= t - 'a'\nt ::= [ab] => x"),
        ebnf("s ::= [ab]* - ([ab]* 'a' [ab]{20})"),
        ebnf("s ::= ([ab]{101})* - ([ab]{103})*"),
        ebnf("s ::= ('a'?){5000} - 'a'*"),
        "%notation ebnf\n%spacing tokens\ns ::= ('a' | 'b')+ - 'a'",
    ]
    values: [
        ebnf("s = t | n:<1..3> t\nt = 'x'{$n}"),
        ebnf("s = $nmae name:[a-z]"),
        ebnf("s = n:[1-3] 'x'{$n}"),
        ebnf("s = s ',' all+:'x' | (s ';')? 'y'"),
        ebnf("s = a:'x' a+:'y' $a"),
        ebnf("%unary '+'\ne = t:'x' $t | '+' e"),
        ebnf("%reserve t\ns = t\nt = a:[a-z] $a"),
        ebnf("s = n ' ' c{n}\nn = [1-9]\nc = 'x'"),
        ebnf("<s> ::= <n> ' ' <c>{<n>}\n<n> ::= [1-9]\n<c> ::= 'x'"),
    ]
    token_directives: [
        "%reserve\n%skip 'x'\n%token\n<s> ::= a",
        "%reserve <t>\n%skip <u>\n%token <v>\n<s> ::= a",
        "%ignore-case keywords\n%capitalize <s>\n<s> ::= a",
        "%reserve <s>\n<s> ::= a | b",
        "%reserve <s>\n<s> ::= a b",
        "%reserve <s>\n%spacing none\n<s> ::= a<s>b | c",
        "%reserve <s>\n%spacing none\n<s> ::= a => b",
        "%skip <c>\n<s> ::= a b\n<c> ::= ! x",
        "%skip <c>\n%token <c>\n<s> ::= a b\n<c> ::= (<c>) | x",
        ebnf("%skip c\ns ::= 'a'\nc ::= .* 'a' .{20}"),
        "%skip <c>\n<c> ::= !\n<s> ::= a b",
    ]
    misreads_in_ebnf: [
        ebnf("d = \"0\"..\"9\"\ne = \"0\" ... \"9\""),
        ebnf("bit = \"0\" | \"1\" ."),
        ebnf("s ::= \"a\" #x20 \"b\""),
        ebnf("f ::= [^#x2C]+"),
        ebnf("l = \"a\" *(\",\" \"a\")"),
        ebnf("s = [NUMBER] \"go\""),
        ebnf("s = [a..z] [1-12] [a|b|c] [:digit:]"),
        ebnf("s = {\"b\"}+ [s]+"),
        "%notation ebnf\n%spacing tokens\nnum = digit {digit}\ndigit = \"0\" | \"1\"",
    ]
    misreads_in_plain: [
        "%spacing none\nS -> aSb | SS | ε",
        "S -> a S | λ\nT -> ϵ\nU -> epsilon",
        "<d> ::= 0 | 1 | ... | 9",
        "route ::= stopp | stop then route\nstop ::= here",
        "<s> ::= say \"<word>\"\n<word> ::= hi",
        "<a> ::= x ; remark\n<b> ::= x // remark\n<c> ::= x /* remark */",
        "%spacing none\na = \"yes\" / \"no\"\na =/ \"maybe\"",
        "c = 2*3letter\nletter = %x61-7A",
        "a = b b .\nb = 0 | 1 .",
        "%notation plain\n<doc> ::= {\"ids\": <d>}\n<d> ::= 1",
        "<a> ::= b | c # d\n<b> ::= <c> => Case # $1\n<c> ::= 1",
        "<a> ::= b => 1 | c => 2 | b => 3",
    ]
    misreads_in_published_notations: [
        published("w3c", "a ::= [^\\n] b\nb ::= 'x'\nb ::= 'y'"),
        published("iso", "a = \"\\t\" {\"x\"}+ *(\"y\");"),
        published("w3c", "a ::= 'x' [ tail ]\ntail ::= 'y'"),
        published("abnf", "ch = %x00-7F / %xC2-DF tail\ntail = %x80-BF"),
        published("iso", "a = { !(\"a\" | \"b\") }, {b}-;\nb = [b, \"x\"];"),
        published("w3c", "day ::= [0-9] [Constraint: Day]"),
        ebnf("s = \"a\" => b ;"),
        published("abnf", "a =/ \"x\"\nb = a a\nc = <elsewhere>"),
    ]
    mended_errors: [
        "<s> ::= the quick brown fox\n        jumps",
        "<s> ::= <s> || <s> | a",
        ebnf("s ::= #x20 | #x9"),
        ebnf("s ::= [#x20-#x7E]"),
        ebnf("s ::= '\\' | 'n'"),
        ebnf("s ::= t\n<t> ::= 'a'"),
        "<d> ::= 1\n<pair> ::= <d> <d>\n<n> ::= <d>\n<sum> ::= <n> + <n>",
        ebnf("<call> ::= <identifier> '(' NUMBER (',' NUMBER)* ')' <block> <identifier> end"),
    ]
    another_notation: [
        "list = item *(\",\" item)\nitem = [\"-\"] 1*DIGIT / \"x\"",
        ebnf("[1] list ::= item (',' item)*\n[2] item ::= [^#x2C]+ | '\\'"),
        "list = item, {\",\", item};\nitem = \"0\" | \"x\", list;",
        ebnf("root ::= ws \"\\U0001F980\"\nws ::= | \" \""),
    ]
    abnf_syntax: [
        published("abnf", "a = b | c\nb = 1#c\nc = 'x'\nd = c+\ne = %x\nf = (c\ng = \"x\nh = c /"),
        published("abnf", "a = %d1F\nb = %x5A-41\nc = %xD800\nd = 3*2c\ne = “x”"),
        published("abnf", "Some words first.\na = \"x\" <and more>"),
    ]
    w3c_syntax: [
        published("w3c", "a ::= 'x'{3}\nb ::= \"\\\"\"\nc ::= [a-z\nd ::= 'x'?????\n@pass ::= a\ne ::= /* a letter */\nf ::= a /* open"),
        "%notation w3c\na ::= 'x'",
    ]
    iso_syntax: [
        published("iso", "a = \"ab\" .. \"z\";\nb = \"a\" | ... | b;\nc = a b = a;\nd = [a;\ne = a, , b;\n(* open"),
        published("iso", "a = VAR ident TYPE type | LOOP int .\ntype = \"t\" ."),
        published("iso", "a = ? white space ?, b;\nb = ? a letter ?;"),
    ]
    gbnf_syntax: [
        published("gbnf", "root ::= <think> a\na ::= \"\\q\"\nb ::= []\nc ::= a{x}"),
        published("gbnf", "a ::= \"x\""),
    ]
    all_errors_at_once: [
        "<s> ::= <noun-prase> <u> <verb>\n<noun-phrase> ::= a |\n\n<u> ::= <u> x\n<v> ::= <u>",
    ]
}

#[test]
fn a_flood_of_errors_is_counted() {
    let text = shown((0..150).map(|n| format!("<s{n}> ::= a |\n")).collect::<String>());
    assert_eq!(text.matches("a blank alternative").count(), 100);
    assert!(text.ends_with("\nand 50 more in grammars/g.bnf"));
}

#[test]
fn the_rules_offered_for_undefined_tokens_can_be_pasted() {
    let grammar =
        "%notation ebnf\n%spacing tokens\nlet := 'let' <identifier> '=' (NUMBER | STRING_LIT)";
    let error = shown(grammar);
    let (_, offered) = error.split_once("at the end:").unwrap();
    assert_eq!(shown(format!("{grammar}{offered}")), "");
}

#[test]
fn the_line_offered_for_undefined_keywords_can_be_pasted() {
    let grammar = "%notation iso\n%spacing tokens\nloop = LOOP VAR int END .\n";
    let error = shown(grammar);
    let offered = error.lines().skip_while(|line| !line.contains("help: for keywords")).nth(1);
    assert_eq!(shown(format!("{grammar}{}", offered.unwrap())), "");
}
