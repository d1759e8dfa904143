//! `benches/grammars/mini.bnf`: programs that look written by a person, and a recogniser.

use crate::generators::Plain;

pub const WORDS: [&str; 19] = [
    "count", "index", "total", "buffer", "node", "left", "right", "value", "length", "result",
    "item", "input", "format", "offset", "i", "j", "n", "x", "y",
];

/// The ranges in each `match` are percentages.
impl Plain {
    pub fn declaration(&mut self) {
        if self.below(10) == 0 {
            self.text("struct ");
            self.mini_name();
            self.text(" {\n");
            for _ in 0..self.below(5) {
                self.text("    ");
                self.typed_name();
                self.text(";\n");
            }
            self.text("};");
        } else if self.below(10) == 0 {
            self.variable();
        } else {
            self.typed_name();
            self.list_of_up_to(4, Plain::typed_name);
            self.text(" ");
            self.block(0);
        }
        self.text("\n\n");
    }

    fn mini_name(&mut self) {
        self.one_of(&WORDS);
        if self.below(4) == 0 {
            self.text("_");
            self.one_of(&WORDS);
        }
    }

    fn typed_name(&mut self) {
        if self.below(6) == 0 {
            self.text("struct ");
            self.mini_name();
            self.text(" * ");
        } else {
            self.one_of(&["int ", "int ", "float ", "char * ", "void * "]);
        }
        self.mini_name();
    }

    fn variable(&mut self) {
        self.typed_name();
        self.between(" = ", |plain| plain.expression(0), ";");
    }

    fn between(&mut self, before: &str, inner: impl FnOnce(&mut Plain), after: &str) {
        self.text(before);
        inner(self);
        self.text(after);
    }

    fn list_of_up_to(&mut self, most: usize, element: impl Fn(&mut Plain)) {
        self.text("(");
        for index in 0..self.below(most + 1) {
            self.between(if index == 0 { "" } else { ", " }, &element, "");
        }
        self.text(")");
    }

    fn call(&mut self, depth: usize) {
        self.mini_name();
        self.list_of_up_to(3, |plain| plain.expression(depth + 1));
    }

    fn place(&mut self, depth: usize) {
        self.mini_name();
        match self.below(5) {
            0 => self.between(".", Plain::mini_name, ""),
            1 => self.between("[", |plain| plain.operand(depth + 1), "]"),
            _ => {}
        }
    }

    fn operand(&mut self, depth: usize) {
        match self.below(if depth < 3 { 100 } else { 75 }) {
            0..45 => self.place(depth),
            45..70 => {
                let whole = self.below(1000);
                let half = self.below(100);
                self.one_of(&[&whole.to_string(), "0", "1", &format!("{half}.5")]);
            }
            70..75 => {
                for index in 0..=self.below(4) {
                    self.text(if index == 0 { "\"" } else { " " });
                    self.one_of(&WORDS);
                }
                self.one_of(&["\"", "\\n\""]);
            }
            75..87 => self.call(depth),
            87..95 => self.between("(", |plain| plain.expression(depth + 1), ")"),
            _ => {
                self.one_of(&["-", "!"]);
                self.operand(depth + 1);
            }
        }
    }

    fn expression(&mut self, depth: usize) {
        self.operand(depth);
        for _ in 0..[0, 0, 0, 1, 1, 2][self.below(6)] {
            self.one_of(&[" + ", " + ", " - ", " * ", " / ", " % "]);
            self.operand(depth);
        }
    }

    fn condition(&mut self) {
        for index in 0..[1, 1, 2][self.below(3)] {
            self.one_of(if index == 0 { &[""] } else { &[" && ", " || "] });
            self.expression(1);
            self.one_of(&[" < ", " <= ", " > ", " >= ", " == ", " != "]);
            self.operand(1);
        }
    }

    fn block(&mut self, depth: usize) {
        self.text("{\n");
        for _ in 0..=self.below(if depth == 0 { 9 } else { 4 }) {
            self.between(&"    ".repeat(depth + 1), |plain| plain.statement(depth + 1), "\n");
        }
        self.text(&"    ".repeat(depth));
        self.text("}");
    }

    fn statement(&mut self, depth: usize) {
        const FLAT: usize = 4;
        match self.below(if depth < FLAT { 100 } else { 72 }) {
            0..17 => self.variable(),
            17..47 => {
                self.place(0);
                self.one_of(&[" = ", " = ", " += ", " -= "]);
                self.between("", |plain| plain.expression(0), ";");
            }
            47..62 => self.between("", |plain| plain.call(0), ";"),
            62..68 => self.between("return ", |plain| plain.expression(0), ";"),
            68..72 => self.one_of(&["break;", "continue;"]),
            72..76 => {
                self.between("if (", Plain::condition, ") ");
                self.statement(FLAT);
            }
            76..89 => {
                self.between("if (", Plain::condition, ") ");
                self.block(depth);
                if self.below(100) < 40 {
                    self.between(" else ", |plain| plain.block(depth), "");
                }
            }
            89..94 => {
                self.between("while (", Plain::condition, ") ");
                self.block(depth);
            }
            _ => {
                self.between("for (i = 0; i < ", |plain| plain.operand(1), "; i += 1) ");
                self.block(depth);
            }
        }
    }
}

/// The language with its keywords reserved. The grammar is factored so that no more than
/// a word is read twice, and it reads bytes, as only a string may hold any that are not ASCII.
pub fn peg_mini(text: &[u8]) -> bool {
    mini::program(text).is_ok()
}

peg::parser! {
    grammar mini() for [u8] {
        pub rule program() = _ declaration()*
        rule declaration()
            = "struct" end() name() ("{" _ (type_name() name() ";" _)* "}" _ ";" _ / stars() defined())
            / scalar() stars() defined()
        rule defined() = name() ("(" _ (type_name() name()) ** ("," _) ")" _ block() / initial())
        rule initial() = ("=" _ expression())? ";" _
        rule type_name() = (scalar() / "struct" end() name()) stars()
        rule scalar() = ("int" / "float" / "char" / "void") end()
        rule stars() = ("*" _)*

        rule block() = "{" _ statement()* "}" _
        rule statement()
            = block()
            / type_name() name() initial()
            / "if" end() condition() statement() ("else" end() statement())?
            / "while" end() condition() statement()
            / "for" end() "(" _ expression()? ";" _ expression()? ";" _ expression()? ")" _ statement()
            / "return" end() expression()? ";" _
            / ("break" / "continue") end() ";" _
            / expression() ";" _
        rule condition() = "(" _ expression() ")" _

        // Precedence shapes the tree but not the language, so a recogniser needs no levels.
        rule expression() = unary() (assign_op() _ expression() / (binary_op() _ unary())*)
        rule assign_op() = "=" !"=" / "+=" / "-="
        rule binary_op()
            = [b'+' | b'-' | b'*' | b'/' | b'%'] / [b'<' | b'>'] "="? / "==" / "!=" / "&&" / "||"
        rule unary() = ([b'-' | b'!'] _)* primary() suffix()*
        rule suffix() = "(" _ expression() ** ("," _) ")" _ / "[" _ expression() "]" _ / "." _ name()
        rule primary() = name() / number() _ / string() _ / "(" _ expression() ")" _

        rule name() = word:$([b'a'..=b'z' | b'A'..=b'Z' | b'_'] word_byte()*) _ {?
            match word {
                b"struct" | b"int" | b"float" | b"char" | b"void" | b"if" | b"else" | b"while"
                | b"for" | b"return" | b"break" | b"continue" => Err("a name"),
                _ => Ok(()),
            }
        }
        rule number() = [b'0'..=b'9']+ ("." [b'0'..=b'9']+)?
        rule string()
            = "\"" text:$(([^ b'"' | b'\\' | b'\n'] / "\\" [b'"' | b'\\' | b'n' | b't'])*) "\""
            {? std::str::from_utf8(text).map(drop).or(Err("UTF-8")) }
        rule word_byte() = [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_']
        rule end() = !word_byte() _
        rule _ = quiet!{ [b' ' | b'\t' | b'\r' | b'\n']* }
    }
}
