//! Writes Rust with no comment and no blank that it can do without.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A line ends at the first chance after this many bytes, as some judges refuse long ones.
const LINE: usize = 200;

pub fn compact(source: &str) -> syn::Result<String> {
    let mut writer = Writer::default();
    writer.tokens(source.parse()?);
    Ok(writer.text + "\n")
}

#[derive(Default)]
struct Writer {
    text: String,
    line_start: usize,
    last: Last,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    /// Anything can follow it directly.
    #[default]
    Separator,
    Word,
    /// An operator, which another would join.
    Operator,
}

impl Writer {
    fn tokens(&mut self, tokens: TokenStream) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Punct(hash)
                    if hash.as_char() == '#' && tokens.next_if(is_documentation).is_some() => {}
                TokenTree::Punct(mark) => self.mark(mark.as_char(), mark.spacing()),
                TokenTree::Group(group) => self.group(group.delimiter(), group.stream()),
                word => self.put(&word.to_string(), Last::Word, Last::Word),
            }
        }
    }

    fn mark(&mut self, mark: char, spacing: Spacing) {
        let (joins, last) = match (mark, spacing) {
            ('\'', _) => (Last::Word, Last::Separator),
            (',' | ';', _) => (Last::Separator, Last::Separator),
            (_, Spacing::Joint) => (Last::Operator, Last::Separator),
            (_, Spacing::Alone) => (Last::Operator, Last::Operator),
        };
        self.put(mark.encode_utf8(&mut [0; 4]), joins, last);
        if joins == Last::Separator && self.text.len() - self.line_start > LINE {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
    }

    fn group(&mut self, delimiter: Delimiter, inside: TokenStream) {
        let (opening, closing) = match delimiter {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
        };
        self.put(opening, Last::Separator, Last::Separator);
        self.tokens(inside);
        // In `(a,)` the comma makes a tuple.
        if closing != ")" && self.text.ends_with(',') {
            self.text.pop();
        }
        self.put(closing, Last::Separator, Last::Separator);
    }

    /// `joins` is the kind of token that `token` would run into.
    fn put(&mut self, token: &str, joins: Last, last: Last) {
        if joins != Last::Separator && self.last == joins {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.last = last;
    }
}

fn is_documentation(token: &TokenTree) -> bool {
    let TokenTree::Group(attribute) = token else { return false };
    matches!(attribute.stream().into_iter().next(), Some(TokenTree::Ident(name)) if name == "doc")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blanks_that_part_tokens_stay() {
        let source = "/// Doc.\nfn f<'a>(x: &'a u8) -> (u8,) { // Why.\n  let y = [1, 2, ]; (*x & &y[0] - -1, ) }";
        assert_eq!(
            compact(source).unwrap(),
            "fn f<'a>(x: &'a u8)->(u8,){let y=[1,2];(*x& &y[0]- -1,)}\n"
        );
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(compact(r#"return "a  // b, }" ;"#).unwrap(), "return \"a  // b, }\";\n");
    }
}
