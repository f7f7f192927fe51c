//! Any file is a query cache or an error. A refused file is left alone, and a mended one opens again.

#![no_main]

use std::fs;

use cfg_core::TerminalKind;
use sdl_learner::oracle::QueryCache;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    for kind in [TerminalKind::Chars, TerminalKind::Bytes] {
        fs::write(&file, bytes).unwrap();
        let count = || QueryCache::open(&file, kind).map(|cache| cache.len());
        match count() {
            Ok(first) => assert_eq!(count().unwrap(), first),
            Err(error) => assert_eq!(fs::read(&file).unwrap(), bytes, "{error}"),
        }
    }
});
