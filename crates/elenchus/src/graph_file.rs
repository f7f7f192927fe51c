//! Files that hold a concept graph.

use std::path::Path;

use anyhow::Context;
use clause_infer::graph::ConceptGraph;

use crate::files;

/// The concept graph in a file.
pub(crate) fn load(path: &Path) -> anyhow::Result<ConceptGraph> {
    ConceptGraph::from_json(&files::read_text(path)?).with_context(|| path.display().to_string())
}
