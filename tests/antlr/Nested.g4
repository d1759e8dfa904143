// A lexer rule that calls itself.
grammar Nested;
text : (BLOCK | WORD)* EOF ;
BLOCK : '{' (BLOCK | ~[{}])* '}' ;
NOTE : '(*' (NOTE | .)*? '*)' -> skip ;
WORD : [a-z]+ ;
BLANK : ' ' -> skip ;
