// The longest token, then a literal of a parser rule, then the first lexer rule.
grammar Longest;
text : (keyword | name | number | sign | hex)* EOF ;
keyword : 'if' | ELSE ;
name : NAME | LATE ;
number : NUMBER ;
sign : '<' | '<=' | '.' | '...' ;
hex : HEX ;
ELSE : 'else' ;
HEX : [a-f] [0-9] ;
NAME : LETTER (LETTER | DIGIT)* ;
LATE : 'late' ;
NUMBER : DIGIT+ ('.' DIGIT+)? ;
fragment LETTER : 'a'..'z' ;
fragment DIGIT : [0-9] ;
NOTE : '#' ~[\n]* -> channel(HIDDEN) ;
BLANK : [ \t\r\n]+ -> skip ;
