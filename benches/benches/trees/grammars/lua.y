%start block
%%
block: statements | statements "return" results | statements "return" results ";";
results: | exps;
statements: | statements statement;
statement: ";" | "break" | "goto" "NAME" | "::" "NAME" "::" | "do" block "end"
  | "while" exp "do" block "end" | "repeat" block "until" exp
  | "if" exp "then" block elses "end"
  | "for" "NAME" "=" exps "do" block "end" | "for" names "in" exps "do" block "end"
  | "function" path body | "function" path ":" "NAME" body
  | "local" "function" "NAME" body | "local" names | "local" names "=" exps
  | chain | chains "=" exps;
elses: | "else" block | "elseif" exp "then" block elses;
path: "NAME" | path "." "NAME";
names: "NAME" | names "," "NAME";
chains: chain | chains "," chain;
exps: exp | exps "," exp;
exp: operand | exp binop operand;
operand: "nil" | "false" | "true" | "..." | "NUMBER" | "STRING" | "function" body | table | chain
  | unop operand;
chain: "NAME" | "(" exp ")" | chain "." "NAME" | chain "[" exp "]" | chain ":" "NAME" args | chain args;
args: "(" results ")" | table | "STRING";
body: "(" parameters ")" block "end";
parameters: | names | names "," "..." | "...";
table: "{" "}" | "{" fields "}" | "{" fields "," "}" | "{" fields ";" "}";
fields: field | fields "," field | fields ";" field;
field: "[" exp "]" "=" exp | "NAME" "=" exp | exp;
binop: "+" | "-" | "*" | "//" | "/" | "^" | "%" | "&" | "~=" | "~" | "|" | ">>" | "<<" | ".."
  | "<=" | "<" | ">=" | ">" | "==" | "and" | "or";
unop: "-" | "not" | "#" | "~";
