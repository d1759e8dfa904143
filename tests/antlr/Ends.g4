// `EOF` as one choice of several, and a start that does not name it.
grammar Ends;
lines : (line '\n')* last ;
last : line (';' | EOF) ;
line : cell (',' cell)* ;
cell : TEXT | ;
TEXT : ~[,;\n]+ ;
