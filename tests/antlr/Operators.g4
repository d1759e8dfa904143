// Left recursion, with precedence by the order of the alternatives.
grammar Operators;
text : e EOF ;
e : e '.' NAME # Field
  | e '(' (arguments+=e (',' arguments+=e)*)? ')' # Call
  | <assoc=right> e '^' e # Power
  | op=('-' | '~') e # Unary
  | left=e op=('*' | '/') right=e # Binary
  | left=e op=('+' | '-') right=e # Binary
  | e '!' # Factorial
  | 'not' e # Not
  | <assoc=right> e '?' e ':' e # Choice
  | '(' e ')' # Brackets
  | NAME # Name
  ;
NAME : [a-z]+ ;
BLANK : ' ' -> skip ;
