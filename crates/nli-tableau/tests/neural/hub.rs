use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use nli_tableau::neural::{Hub, LoadError, Model};
use tempfile::TempDir;

use crate::fixture;

/// A hub on the loopback interface that has `owner/tiny`, and breaks off its weights `breaks` times.
fn hub(cache: &TempDir, mut breaks: usize) -> Hub {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = request[0].split(' ').nth(1).unwrap();
            let (head, body) = if path == "/owner/tiny/resolve/main/config.json" {
                ("307 Moved\r\nX-Repo-Commit: c0ffee\r\nLocation: /store".to_owned(), Vec::new())
            } else if let Some(file) = path.strip_prefix("/owner/tiny/resolve/c0ffee/") {
                (format!("302 Found\r\nLocation: /store/{file}"), Vec::new())
            } else if let Some(file) = path.strip_prefix("/store/") {
                ("200 OK".to_owned(), fs::read(fixture("deberta").join(file)).unwrap())
            } else {
                ("404 Not Found".to_owned(), Vec::new())
            };
            let mut sent = body.len();
            if path == "/store/model.safetensors" && breaks > 0 {
                breaks -= 1;
                sent /= 2;
            }
            let head = format!(
                "HTTP/1.1 {head}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            stream.write_all(&[head.as_bytes(), &body[..sent]].concat()).unwrap();
        }
    });
    Hub { endpoint, cache: cache.path().to_owned(), offline: false }
}

fn names(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_layout() {
    let cache = TempDir::new().unwrap();
    let hub = hub(&cache, 0);
    let mut last = None;
    let folder = hub.fetch("owner/tiny", |download| last = Some(download)).unwrap();
    let repository = cache.path().join("models--owner--tiny");
    assert_eq!(folder, repository.join("snapshots/c0ffee"));
    assert_eq!(fs::read_to_string(repository.join("refs/main")).unwrap(), "c0ffee");
    assert!(last.is_some_and(|last| last.total == Some(last.received)));
    Model::from_folder(&folder).unwrap();

    assert_eq!(hub.fetch("owner/tiny", |_| panic!("downloaded again")).unwrap(), folder);
    assert_eq!(Hub { offline: true, ..hub }.fetch("owner/tiny", |_| {}).unwrap(), folder);
}

#[test]
fn a_broken_transfer_leaves_only_whole_files_and_the_next_try_finishes() {
    let cache = TempDir::new().unwrap();
    let hub = hub(&cache, 1);
    assert!(matches!(hub.fetch("owner/tiny", |_| {}), Err(LoadError::Download { .. })));
    let snapshot = cache.path().join("models--owner--tiny/snapshots/c0ffee");
    assert_eq!(names(&snapshot), ["config.json", "tokenizer.json"]);

    let folder = hub.fetch("owner/tiny", |download| assert_eq!(download.file, "model.safetensors"));
    Model::from_folder(folder.unwrap()).unwrap();
}

#[test]
fn each_way_of_not_finding_a_model_has_its_own_error() {
    let cache = TempDir::new().unwrap();
    let hub = hub(&cache, 0);
    assert!(matches!(
        hub.fetch("owner/other", |_| {}),
        Err(LoadError::NotFound { status: 404, .. })
    ));
    for name in ["./no/such/folder", "../tiny", "a/b/c", "", "two words"] {
        assert!(matches!(hub.fetch(name, |_| {}), Err(LoadError::Name(_))), "{name}");
    }
    let offline = Hub { offline: true, ..hub };
    assert!(matches!(offline.fetch("owner/tiny", |_| {}), Err(LoadError::Offline { .. })));
    assert!(names(cache.path()).is_empty());
}

#[test]
fn a_hub_that_hangs_up_is_reported_with_its_address() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    let cache = TempDir::new().unwrap();
    let hub = Hub { endpoint, cache: cache.path().to_owned(), offline: false };
    let error = hub.fetch("owner/tiny", |_| {}).unwrap_err().to_string();
    assert!(error.starts_with(&format!("cannot download {}/owner/tiny", hub.endpoint)), "{error}");
}
