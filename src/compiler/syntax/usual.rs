//! The tokens that grammars often leave to their readers, and what those mostly are.

const USUAL: [(&[&str], &str); 15] = [
    (
        &["identifier", "ident", "id", "name", "variable", "var", "symbol"],
        "[a-zA-Z_] [a-zA-Z0-9_]*",
    ),
    (&["integer", "int", "digits", "natural", "unsigned", "unsignedinteger", "decimal"], "[0-9]+"),
    (&["number", "num", "numeric", "numeral", "unsignednumber"], r#"[0-9]+ ("." [0-9]+)?"#),
    (&["float", "real", "double", "floating"], r#"[0-9]+ "." [0-9]+ ([eE] [+\-]? [0-9]+)?"#),
    (&["string", "str", "quotedstring"], r#"'"' ([^"\\\n] | "\\" .)* '"'"#),
    (&["character", "char", "anycharacter", "anychar"], r"[^\r\n]"),
    (&["digit"], "[0-9]"),
    (&["hexdigit", "hexdig"], "[0-9a-fA-F]"),
    (&["letter", "alpha"], "[a-zA-Z]"),
    (&["word"], "[a-zA-Z]+"),
    (&["boolean", "bool"], r#""true" | "false""#),
    (&["newline", "nl", "eol", "lineend"], r#""\n" | "\r\n""#),
    (&["whitespace", "ws"], r"[ \t\r\n]+"),
    (&["space", "sp", "blank"], r#"" ""#),
    (&["empty", "epsilon", "eps", "nothing", "eof", "eoi"], r#""""#),
];

/// The body of a rule for `name`, in `%notation ebnf` under `%spacing none`.
pub fn body(name: &str) -> Option<&'static str> {
    let letters = String::from_iter(name.chars().filter(char::is_ascii_alphabetic)).to_lowercase();
    let endings = ["literal", "lit", "constant", "const", "token"];
    let stem = endings.iter().find_map(|ending| letters.strip_suffix(ending));
    let is_literal = stem.is_some();
    let stem = stem.unwrap_or(&letters);
    if is_literal && matches!(stem, "char" | "character") {
        return Some(r#""'" ([^'\\\n] | "\\" .) "'""#);
    }
    USUAL.iter().find(|usual| usual.0.contains(&stem)).map(|usual| usual.1)
}

/// Whether it is one word, which names no kind of token or also names a type.
pub fn may_be_keyword(name: &str) -> bool {
    let types = ["var", "int", "float", "real", "double", "bool", "boolean", "char", "unsigned"];
    name.chars().all(char::is_alphabetic)
        && (body(name).is_none() || types.contains(&&name.to_lowercase()[..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::fixture::warnings;

    #[test]
    fn a_name_is_known_in_any_case_and_as_a_literal() {
        assert_eq!(["INT_LIT", "integer constant", "Digits"].map(body), [Some("[0-9]+"); 3]);
        assert_ne!(body("char"), body("char-literal"));
        assert_eq!(body("statement"), None);
    }

    #[test]
    fn each_body_can_be_pasted() {
        for body in USUAL.iter().map(|usual| usual.1).chain(body("CharLit")) {
            assert_eq!(
                warnings(&format!("%notation ebnf\n%spacing none\n<a> ::= {body}")),
                [""; 0]
            );
        }
    }
}
