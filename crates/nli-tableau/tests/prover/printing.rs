use nli_tableau::{Answer, Judgement, Table, prove};
use serde_json::json;

fn answer() -> Answer {
    let likely = Judgement { entailment: 0.99, neutral: 0.01, contradiction: 0.0 };
    let nli = Table::new().with("Bob sang.", "Bob made a sound.", likely);
    prove("Eve left. Ann or Bob sang. Ann did not sing.", "Bob made a sound.", &nli).unwrap()
}

#[test]
fn a_proof_prints_as_a_tree_without_what_played_no_part() {
    let expected = r#"entailment
1. T: Ann or Bob sang.  [assumed]
2. T: Ann did not sing.  [assumed]
3. F: Bob made a sound.  [assumed]
4. F: Ann sang.  [not, 2]
├─ 5. T: Ann sang.  [or, 1]
│  × 4, 5: identity
└─ 6. T: Bob sang.  [or, 1]
   × 6, 3: entailment
     "Bob sang." entails "Bob made a sound." (p = 0.990)
"#;
    assert_eq!(answer().to_string(), expected);
}

#[test]
fn json_and_dot_hold_the_same_tree() {
    let json = answer().to_json();
    assert_eq!(
        (&json["label"], &json["proof"]["confidence"]),
        (&json!("entailment"), &json!(0.99))
    );
    assert_eq!(json["proof"]["nodes"][1]["expand"], json!({"line": 1, "rule": "or"}));
    let evidence = json!({"premise": "Bob sang.", "hypothesis": "Bob made a sound.", "relation": "entailment", "probability": 0.99});
    let leaf = json!({
        "parent": 1,
        "lines": [{"number": 6, "sign": "T", "sentence": "Bob sang."}],
        "close": {"lines": [6, 3], "ground": "entailment", "evidence": [evidence]},
    });
    assert_eq!(json["proof"]["nodes"][3], leaf);
    let dot = answer().to_dot();
    let edges: Vec<_> = dot.lines().filter(|line| line.contains("->")).collect();
    assert_eq!(edges, ["  n0 -> n1;", "  n1 -> n2;", "  n1 -> n3;"]);
}

#[test]
fn a_neutral_answer_shows_both_open_branches() {
    let answer = prove("Ann or Bob sang.", "Ann sang.", &Table::new()).unwrap();
    let expected = "neutral
The hypothesis may be false:
  F: Ann sang.
  T: Bob sang.
The hypothesis may be true:
  T: Ann sang.
";
    assert_eq!(answer.to_string(), expected);
    assert_eq!(
        answer.to_json()["open"]["if_true"],
        json!([{"sign": "T", "sentence": "Ann sang."}])
    );
}

#[test]
fn text_stays_text() {
    let sentence = "x \"]; \\N &lt; \u{1b}[2J";
    for premise in [sentence, "Eve left."] {
        let answer = prove(premise, sentence, &Table::new()).unwrap();
        assert!(!answer.to_string().contains('\u{1b}'));
        assert!(
            answer.to_dot().contains(r#"x \"]; \\N &amp;lt; \\u{1b}[2J"#),
            "{}",
            answer.to_dot()
        );
    }
}
