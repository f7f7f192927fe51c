#!/bin/sh
# The three jobs, on inputs that it makes itself. It downloads nothing.
# Set ELENCHUS if the command is not on the PATH.
set -eu
elenchus=${ELENCHUS:-elenchus}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

echo '# Learn a grammar by asking a program, and compare it with what was meant'
printf '"1.20"\n' > "$folder/seeds.jsonl"
"$elenchus" learn --seeds "$folder/seeds.jsonl" --oracle "grep -Eqx '[0-9]+(\.[0-9]+)*'" \
    --alphabet 0123456789. -o "$folder/version.ebnf"
cat "$folder/version.ebnf"
echo "version ::= [0-9]+ ('.' [0-9]+)*" | "$elenchus" equiv "$folder/version.ebnf" -

echo '# Infer a grammar from examples alone'
printf '%s\n' ab aabb aaabbb aaaabbbb | "$elenchus" infer - --tokens chars

echo '# Prove an entailment by logic alone; without --closure, a neural model joins in'
"$elenchus" prove -p 'If it rains, we stay. It rains.' -H 'We stay.' --closure logic
