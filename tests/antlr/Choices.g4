// Of two derivations, that with the earlier first choice wins.
grammar Choices;
text : statement* EOF ;
statement : 'if' statement ('else' statement)?
  | 'do' statement | 'do' statement 'else' statement
  | short_ tail ';'
  | '{' maybe maybe '}'
  | '[' sum ']'
  | '<' ~('>' | NAME)+ . '>'
  ;
short_ : NAME | NAME NAME ;
tail : NAME* ;
maybe : | NAME ;
sum : sum '+' sum | | '+' ;
NAME : [a-z] ;
BLANK : ' ' -> skip ;
