// Two files, with modes.
parser grammar Template;
options { tokenVocab = TemplateLexer; }
page : (TEXT | hole)* EOF ;
hole : OPEN value ('|' NAME)* '}}' ;
value : NAME | STRING | hole ;
