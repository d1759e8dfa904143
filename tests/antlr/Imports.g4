// The importing grammar's rules win, and its tokens come first.
grammar Imports;
import Words;
text : list EOF ;
item : WORD | ALL | '(' list ')' ;
ALL : 'all' ;
