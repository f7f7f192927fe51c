//! Makes a module of every page that has a Rust example, so that no new page is forgotten.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    println!("cargo::rerun-if-changed=..");
    println!("cargo::rerun-if-changed=../../README.md");

    let mut modules = String::new();
    for entry in fs::read_dir(docs.join(".."))?.chain(fs::read_dir(&docs)?) {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if let Some(stem) = name.strip_suffix(".md")
            && fs::read_to_string(&path)?.contains("```rust")
        {
            let module = stem.replace('-', "_");
            modules += &format!("#[doc = include_str!({path:?})]\nmod r#{module} {{}}\n");
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
