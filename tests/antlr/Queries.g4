// A small dialect of SQL, in which recovery is measured.
grammar Queries;
script : (statement ';')+ EOF ;
statement : query
  | 'insert' 'into' NAME '(' NAME (',' NAME)* ')' 'values' '(' e (',' e)* ')'
  | 'update' NAME 'set' NAME '=' e (',' NAME '=' e)* filter?
  | 'delete' 'from' NAME filter?
  ;
query : 'select' e (',' e)* 'from' NAME filter? ('order' 'by' e)? ;
filter : 'where' e ;
e : e ('*' | '+' | '-') e | e ('=' | '<') e | 'not' e | e ('and' | 'or') e
  | NAME '(' e ')' | '(' (query | e) ')' | NAME | NAME '.' NAME | NUMBER
  ;
NAME : [a-z]+ ;
NUMBER : [0-9]+ ;
BLANK : [ \n] -> skip ;
