//! `elenchus concepts`

use crate::Folder;

const PETS: &str = "花子がネコを飼う。\n太郎がイヌを飼う。\n";

#[test]
fn a_corpus_gives_a_graph_and_a_grammar_that_the_other_commands_read() {
    let folder = Folder::new();
    folder.write("pets.txt", PETS).write("swapped.txt", "花子がイヌを飼う。");
    let args = ["concepts", "pets.txt", "--tokens", "chars", "-o", "g.json", "--grammar", "g.ebnf"];
    let outcome = folder.run(&args);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""), "{outcome:?}");
    assert!(outcome.stderr.starts_with("2 concepts, 0 IS-A links and 1 associations"));

    let tree = folder.run(&["concepts", "g.json"]).stdout;
    assert!(tree.contains("花子/太郎: 花子, 太郎\n") && tree.contains("ネコ/イヌ: ネコ, イヌ\n"));
    assert!(
        folder.run(&["ask", "g.json", "太郎のネコ"]).stdout.starts_with("花子/太郎; ネコ/イヌ\n")
    );
    assert_eq!(folder.run(&["parse", "g.ebnf", "swapped.txt"]).status, 0);
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = Folder::new();
    folder.write("pets.txt", PETS).run(&["concepts", "pets.txt", "-o", "g.dot"]);
    assert!(folder.read("g.dot").starts_with("digraph concepts {"));
    assert!(folder.run(&["concepts", "pets.txt"]).stdout.starts_with("{\n  \"version\": 1,"));
}

#[test]
fn bad_input_is_named_with_its_line() {
    let folder = Folder::new();
    folder.write("empty.txt", "\n\n").write("long.txt", format!("a\n{}", "a ".repeat(10_001)));
    folder.write("cycle.json", "{\"concepts\": [{\"name\": \"a\"}],\n\"is_a\": [[\"a\", \"a\"]]}");
    for (file, message) in [
        ("empty.txt", "empty.txt: line 1: the corpus is empty"),
        ("long.txt", "long.txt: line 2: the sentence has 10001 tokens"),
        ("cycle.json", "cycle.json: line 2: the IS-A links form a cycle"),
    ] {
        let outcome = folder.run(&["concepts", file, "-o", "out.json"]);
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{outcome:?}");
        assert!(!folder.path("out.json").exists());
    }
}

#[test]
fn a_folder_of_documents_is_read_without_its_code_and_pictures() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("book")).unwrap();
    folder.write("book/1.MD", "花子が\nネコを飼う。\n\n```\n次郎がウマを飼う。\n```\n");
    folder.write("book/2.txt", "太郎がイヌを飼う。").write("book/cover.png", [0x89, 0xFF]);
    let outcome = folder.run(&["concepts", "book", "--tokens", "chars", "--to", "tree"]);
    assert!(outcome.stdout.contains("花子/太郎: 花子, 太郎\n"), "{outcome:?}");
    assert!(outcome.stderr.contains("cover.png"), "{outcome:?}");
}
