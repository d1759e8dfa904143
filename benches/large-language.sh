#!/usr/bin/env bash
# Prints a grammar of the size and build of an SQL dialect: 600 rules under `tokens`, a few
# hundred keywords that share prefixes, and one cycle through expressions, predicates and queries.
set -euo pipefail

cat <<'GRAMMAR'
%notation ebnf
%start <script>
%ignore-case keywords
%reserve <name>
%skip <line-comment> <block-comment>

GRAMMAR

awk -v rules=600 '
function below(bound) {
    seed = seed * 16807 % 2147483647
    return seed % bound
}

function one_of(list,    parts) { return parts[1 + below(split(list, parts, "@"))] }

function new_keyword(    word, syllables) {
    do {
        word = ""
        for (syllables = 2 + below(3); syllables > 0; syllables--)
            word = word one_of("con@de@in@re@par@ti@ta@ble@ser@lo@ca@tion@ment@ex@pro@ver")
    } while (word in taken)
    taken[word]
    return "\"" word "\""
}

# Clauses share these, as those of SQL share WITH, SET and ON.
function common_keyword() { return common[below(commons)] }

function operand() {
    return one_of("<name>@<path>@<path>@<number>@<string>@<type>@\"=\" <literal>@\"(\" <names> \")\"" \
        "@\"(\" <expressions> \")\"@\"(\" <condition> \")\"@\"(\" <query> \")\"")
}

function rule(head, body) {
    printf "<%s> ::= %s\n", head, body
    written++
}

function choice(stem, count,    body, at) {
    for (at = 0; at < count; at++) body = body (at ? " | " : "") "<" stem at ">"
    return body
}

function core(text,    parts) {
    split(text, parts, " ::= ")
    rule(parts[1], parts[2])
}

# Quotes the words in capitals and the marks in backquotes.
function sql(text,    words, count, at, word, line) {
    count = split(text, words, " ")
    for (at = 1; at <= count; at++) {
        word = words[at]
        if (word ~ /^[A-Z]+$/) word = "\"" tolower(word) "\""
        gsub(/`/, "\"", word)
        line = line (at > 1 ? " " : "") word
    }
    core(line)
}

BEGIN {
    seed = 1; commons = 60; functions = 50; types = 20; clauses = 180; objects = 40
    for (at = 0; at < commons; at++) common[at] = new_keyword()
    for (at = 0; at < objects; at++) object[at] = new_keyword()

    print "%spacing tokens"
    sql("script ::= ( <statement> `;` )*")
    sql("query ::= ( WITH <view> ( `,` <view> )* )? <union> <order>? ( LIMIT <expression> )?")
    sql("view ::= <name> AS `(` <query> `)`")
    sql("union ::= <union> ( UNION | EXCEPT ) ( ALL )? <intersection> | <intersection>")
    sql("intersection ::= <intersection> INTERSECT <simple-query> | <simple-query>")
    sql("simple-query ::= <select> | VALUES <row> ( `,` <row> )* | `(` <query> `)`")
    sql("row ::= `(` <expressions> `)`")
    sql("select ::= SELECT ( DISTINCT )? <column> ( `,` <column> )* <from>? <where>? <group>?")
    sql("column ::= `*` | <path> `.` `*` | <expression> <alias>?")
    sql("alias ::= ( AS )? <name>")
    sql("from ::= FROM <table> ( `,` <table> )*")
    sql("table ::= <table> ( LEFT | RIGHT | INNER )? JOIN <source> ON <condition> | <source>")
    sql("source ::= <path> <alias>? | `(` <query> `)` <alias> | `(` <table> `)`")
    sql("where ::= WHERE <condition>")
    sql("group ::= GROUP BY <expressions> ( HAVING <condition> )?")
    sql("order ::= ORDER BY <key> ( `,` <key> )*")
    sql("key ::= <expression> ( ASC | DESC )?")
    sql("condition ::= <condition> OR <conjunction> | <conjunction>")
    sql("conjunction ::= <conjunction> AND <negation> | <negation>")
    sql("negation ::= NOT <negation> | <predicate> | `(` <condition> `)`")
    sql("predicate ::= <expression> <test> | EXISTS `(` <query> `)`")
    sql("test ::= <comparison> | IS ( NOT )? NULL | ( NOT )? ( <between> | <in> | LIKE <expression> )")
    sql("comparison ::= ( `=` | `<>` | `<` | `<=` | `>` | `>=` ) ( <expression> | ANY `(` <query> `)` )")
    sql("between ::= BETWEEN <expression> AND <expression>")
    sql("in ::= IN `(` ( <query> | <expressions> ) `)`")
    sql("expressions ::= <expression> ( `,` <expression> )*")
    sql("expression ::= <expression> ( `+` | `-` | `||` ) <term> | <term>")
    sql("term ::= <term> ( `*` | `/` ) <factor> | <factor>")
    sql("factor ::= `-` <factor> | <primary>")
    sql("primary ::= <literal> | <path> | <call> | <case> | <cast> | <function> | `(` <expression> `)` | `(` <query> `)`")
    sql("call ::= <name> `(` ( `*` | <expressions> )? `)` ( OVER `(` <order>? `)` )?")
    sql("case ::= CASE ( WHEN <condition> THEN <expression> )+ ( ELSE <expression> )? END")
    sql("cast ::= CAST `(` <expression> AS <type> `)`")
    sql("literal ::= <number> | <string> | NULL | TRUE | FALSE")
    sql("path ::= <name> | <path> `.` <name>")
    sql("names ::= <name> ( `,` <name> )*")
    sql("insert ::= INSERT INTO <path> ( `(` <names> `)` )? <query>")
    sql("update ::= UPDATE <path> SET <assignment> ( `,` <assignment> )* <where>?")
    sql("assignment ::= <name> `=` <expression>")
    sql("delete ::= DELETE FROM <path> <where>?")

    rule("function", choice("function", functions))
    for (at = 0; at < functions; at++)
        rule("function" at, new_keyword() " \"(\" " one_of("<expression>@<expressions>@<expression> " \
            common_keyword() " <expression>") " \")\"")
    rule("type", choice("type", types))
    for (at = 0; at < types; at++)
        rule("type" at, new_keyword() (below(2) ? " (\"(\" <number> (\",\" <number>)? \")\")?" : ""))
    for (at = 0; at < clauses; at++) {
        body = new_keyword() " " operand()
        for (more = below(3); more > 0; more--)
            body = body " | " common_keyword() " " common_keyword() " " operand()
        rule("clause" at, body)
    }

    # The rest are statements, each with a verb and an object of its own.
    verbs = split("create alter drop show grant revoke describe refresh", verb, " ")
    statements = rules - written - 1
    rule("statement", "<query> | <insert> | <update> | <delete> | " choice("statement", statements))
    for (at = 0; at < statements; at++) {
        body = "\"" verb[1 + at % verbs] "\" " object[int(at / verbs)] (below(3) ? "" : " (\"if\" \"exists\")?") " <path>"
        for (more = 1 + below(4); more > 0; more--)
            body = body " <clause" used++ % clauses ">" one_of("@?@?@*")
        rule("statement" at, body (below(8) ? "" : " \"as\" <query>"))
    }
}'

cat <<'GRAMMAR'

%spacing none
<name>          ::= [a-zA-Z_] [a-zA-Z0-9_]*
<number>        ::= [0-9]+ ("." [0-9]+)?
<string>        ::= "'" ([^'] | "''")* "'"
<line-comment>  ::= "--" [^\r\n]*
<block-comment> ::= "/*" ([^*] | "*"+ [^*/])* "*"+ "/"
GRAMMAR
