//! Proofs as a tree for the terminal, as JSON and as DOT.

use std::fmt;

use cfg_core::quoting::printable;
use model_theory::sentence::{Ground, Relation};
use serde_json::{Value, json};

use super::tableau::{Evidence, Line, Node, Proof, Step};
use crate::dot;
use crate::problem::Label;

/// Past this many splits the tree stops moving right, so that a long chain stays on the screen.
const MAX_INDENT: usize = 24;

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let children = self.children();
        // The margin under each node, and how many splits lie above it.
        let mut margins: Vec<(String, usize)> = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            let parent = node.parent.filter(|&parent| parent < at);
            let (outer, depth) = parent.map(|parent| margins[parent].clone()).unwrap_or_default();
            let (fork, rail) = match parent.map(|parent| &children[parent][..]) {
                None | Some([_]) => ("", ""),
                Some([.., last]) if *last == at => ("└─ ", "   "),
                Some(_) => ("├─ ", "│  "),
            };
            for (row, text) in self.rows(node).iter().enumerate() {
                writeln!(f, "{outer}{}{}", if row == 0 { fork } else { rail }, printable(text))?;
            }
            let depth = depth + usize::from(!fork.is_empty());
            margins.push((if depth < MAX_INDENT { outer + rail } else { outer }, depth));
        }
        Ok(())
    }
}

impl Proof {
    /// The proof as JSON, with the fields of this struct. Nodes are listed, not nested.
    pub fn to_json(&self) -> Value {
        let nodes: Vec<Value> = self.nodes.iter().map(node_json).collect();
        json!({
            "claim": Label::from(self.claim).name(),
            "closure": self.closure.name(),
            "confidence": rounded(self.confidence()),
            "nodes": nodes,
        })
    }

    /// The proof as a Graphviz graph.
    pub fn to_dot(&self) -> String {
        let mut body = String::new();
        for (at, node) in self.nodes.iter().enumerate() {
            body += &format!("  n{at} [label={}];\n", dot::label(&self.rows(node)));
            if let Some(parent) = node.parent {
                body += &format!("  n{parent} -> n{at};\n");
            }
        }
        dot::graph(Label::from(self.claim).name(), &body)
    }

    /// A node's lines, each with its source, and then its closure.
    fn rows(&self, node: &Node) -> Vec<String> {
        let source = match node.parent.and_then(|parent| self.nodes.get(parent)) {
            Some(Node { step: Step::Expand { line, rule }, .. }) => format!("{rule}, {line}"),
            Some(Node { step: Step::Instantiate { line, rule, term }, .. }) => {
                format!("{rule}, {line}: {term}")
            }
            _ => "assumed".to_owned(),
        };
        let row = |line: &Line| {
            let source = if line.is_presupposed { "presupposed" } else { &source };
            format!("{}. {}  [{source}]", line.number, line.entry)
        };
        let mut rows: Vec<String> = node.lines.iter().map(row).collect();
        if let Step::Close { lines: [first, second], ground, evidence } = &node.step {
            let by_form = *ground != Ground::Identity && evidence.is_empty();
            rows.push(format!(
                "× {first}, {second}: {ground}{}",
                if by_form { ", by form" } else { "" }
            ));
            rows.extend(evidence.iter().map(evidence_row));
        }
        rows
    }
}

fn evidence_row(Evidence { question, probability }: &Evidence) -> String {
    let verb = match question.relation {
        Relation::Entailment => "entails",
        Relation::Neutral => "leaves open",
        Relation::Contradiction => "contradicts",
    };
    format!("  \"{}\" {verb} \"{}\" (p = {probability:.3})", question.premise, question.hypothesis)
}

fn node_json(node: &Node) -> Value {
    let lines = node.lines.iter().map(|line| {
        let (sign, sentence) = (line.entry.sign.to_string(), &line.entry.sentence);
        let mut json = json!({ "number": line.number, "sign": sign, "sentence": sentence });
        if line.is_presupposed {
            json["presupposed"] = true.into();
        }
        json
    });
    let mut json = json!({ "parent": node.parent, "lines": lines.collect::<Value>() });
    match &node.step {
        Step::Expand { line, rule } => json["expand"] = json!({ "line": line, "rule": rule }),
        Step::Instantiate { line, rule, term } => {
            json["expand"] = json!({ "line": line, "rule": rule, "term": term });
        }
        Step::Close { lines, ground, evidence } => {
            let evidence: Value = evidence.iter().map(evidence_json).collect();
            json["close"] =
                json!({ "lines": lines, "ground": ground.to_string(), "evidence": evidence });
        }
    }
    json
}

fn evidence_json(Evidence { question, probability }: &Evidence) -> Value {
    json!({
        "premise": question.premise,
        "hypothesis": question.hypothesis,
        "relation": question.relation.name(),
        "probability": rounded(*probability),
    })
}

/// Four places, since the later ones differ between processors.
fn rounded(probability: f32) -> f64 {
    (f64::from(probability) * 1e4).round() / 1e4
}
