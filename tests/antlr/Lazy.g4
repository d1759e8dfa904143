// Lazy repeats, in the lexer and in the parser.
grammar Lazy;
text : part* EOF ;
part : 'begin' .*? 'end' | '[' word+? rest ']' | '(' word?? rest ')' | QUOTED | RAW | word ;
rest : word* ;
word : WORD ;
WORD : [a-z]+ ;
QUOTED : '"' ('\\"' | .)*? '"' ;
RAW : '<' .+? '>' '!'? ;
NOTE : '/*' .*? '*/' -> skip ;
LINE : '//' .*? ('\n' | EOF) -> skip ;
BLANK : [ \n] -> skip ;
