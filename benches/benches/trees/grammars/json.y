%start value
%%
value: object | array | "STRING" | "NUMBER" | "true" | "false" | "null";
object: "{" "}" | "{" pairs "}";
pairs: pair | pairs "," pair;
pair: "STRING" ":" value;
array: "[" "]" | "[" values "]";
values: value | values "," value;
