lexer grammar TemplateLexer;
tokens { STRING }
channels { NOTES }
OPEN : '{{' -> pushMode(INSIDE) ;
TEXT : (~'{' | '{' ~'{')+ ;

mode INSIDE;
CLOSE : '}}' -> popMode ;
AGAIN : '{{' -> type(OPEN), pushMode(INSIDE) ;
NAME : [a-z]+ ;
BAR : '|' ;
QUOTE : '"' -> more, mode(QUOTED) ;
NOTE : '#' [a-z]* -> channel(NOTES) ;
BLANK : ' '+ -> skip ;

mode QUOTED;
UNQUOTE : '"' -> type(STRING), mode(INSIDE) ;
ANY : . -> more ;
