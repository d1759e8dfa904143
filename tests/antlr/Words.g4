grammar Words;
import Imports;
list : item (',' item)* ;
item : WORD ;
WORD : [a-z]+ ;
BLANK : ' ' -> skip ;
