grammar Caseless;
options { caseInsensitive = true; }
text : ('select' | 'été' | name | exact | greek | emoji)* EOF ;
name : NAME ;
exact : EXACT ;
greek : GREEK ;
emoji : EMOJI ;
EXACT options { caseInsensitive = false; } : 'N\'' ~['A-Z]* '\'' ;
NAME : [a-z_] [a-z\p{Nd}]* ;
GREEK : [\p{Script=Greek}]+ ;
EMOJI : [\u{1F600}-\u{1F64F}] | '\u2603' '!'? | [\p{EmojiPresentation=EmojiDefault}] '!'? ;
BLANK : [\p{White_Space}] -> skip ;
