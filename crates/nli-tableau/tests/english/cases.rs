//! Runs `cases.txt`, whose head explains its notation.

use nli_tableau::Sign;
use nli_tableau::english::English;

use crate::split;

#[test]
fn sentences_split_as_listed() {
    let english = English::default();
    let mut faults = Vec::new();
    for line in
        include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let arrow = [" <=> ", " => ", " <= "].into_iter().find(|arrow| line.contains(arrow));
        let (sentence, formula) =
            arrow.and_then(|arrow| line.split_once(arrow)).unwrap_or((line, ""));
        let dual = formula.replace('&', "+").replace('|', "&").replace('+', "|");
        let expected = [
            arrow.filter(|arrow| arrow.contains('>')).map(|_| formula.to_owned()),
            arrow.filter(|arrow| arrow.contains('<')).map(|_| dual),
        ];
        let found = [Sign::True, Sign::False].map(|sign| split(&english, sentence, sign));
        if found != expected {
            faults.push(format!("{line}\n    found {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_biconditional_has_two_cases_for_each_sign() {
    let split = |sign| {
        split(&English::default(), "The lamp glows if and only if it is dark.", sign).unwrap()
    };
    assert_eq!(
        split(Sign::True),
        "The lamp glows. & It is dark. | not The lamp glows. & not It is dark."
    );
    assert_eq!(
        split(Sign::False),
        "not The lamp glows. & It is dark. | The lamp glows. & not It is dark."
    );
}
