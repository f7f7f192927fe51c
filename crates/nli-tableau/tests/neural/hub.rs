use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use nli_tableau::neural::{Hub, LoadError, Model};
use tempfile::TempDir;

use crate::fixture;

/// What the store sends in place of a file.
#[derive(Clone, Copy, Debug)]
enum Fault {
    Half,
    HalfWithNoLength,
    Page,
    Busy,
    OtherArchitecture,
}

/// The head of each request, in lower case.
type Log = Arc<Mutex<Vec<String>>>;

/// Answers each path on the loopback interface with a status line, headers and a body.
fn serve(mut answer: impl FnMut(&str) -> (String, Vec<u8>) + Send + 'static) -> (String, Log) {
    let (listener, log) = (TcpListener::bind("127.0.0.1:0").unwrap(), Log::default());
    let served = (format!("http://{}", listener.local_addr().unwrap()), log.clone());
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            log.lock().unwrap().push(request.join("\n").to_lowercase());
            let (head, body) = answer(request[0].split(' ').nth(1).unwrap());
            let head = format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
        }
    });
    served
}

/// A hub that has `owner/tiny` in a store elsewhere, which gets `spoilt` wrong so many `times`.
fn faulty_hub(
    cache: &TempDir,
    spoilt: &'static str,
    fault: Fault,
    mut times: usize,
) -> (Hub, Log, Log) {
    let (store, store_log) = serve(move |path| {
        let body = fs::read(fixture("deberta").join(&path[1..])).unwrap();
        let whole = format!("200 OK\r\nContent-Length: {}", body.len());
        if !path.ends_with(spoilt) || times == 0 {
            return (whole, body);
        }
        times -= 1;
        match fault {
            Fault::Half => (whole, body[..body.len() / 2].into()),
            Fault::HalfWithNoLength => ("200 OK".into(), body[..body.len() / 2].into()),
            Fault::Page => ("200 OK".into(), b"<html>Please sign in</html>".into()),
            Fault::Busy => ("429 Too Many Requests\r\nRetry-After: 0".into(), Vec::new()),
            Fault::OtherArchitecture => ("200 OK".into(), br#"{"model_type": "bart"}"#.into()),
        }
    });
    let (endpoint, hub_log) = serve(move |path| {
        let head = if path == "/owner/tiny/resolve/main/config.json" {
            "307 Moved\r\nX-Repo-Commit: c0ffee\r\nLocation: /never".to_owned()
        } else if let Some(file) = path.strip_prefix("/owner/tiny/resolve/c0ffee/") {
            format!("307 Moved\r\nLocation: /moved/{file}")
        } else if let Some(file) = path.strip_prefix("/moved/") {
            format!("302 Found\r\nLocation: {store}/{file}")
        } else {
            "404 Not Found".to_owned()
        };
        (head, Vec::new())
    });
    (impatient(&format!("{endpoint}/"), cache), hub_log, store_log)
}

fn hub(cache: &TempDir) -> Hub {
    faulty_hub(cache, "", Fault::Half, 0).0
}

fn impatient(endpoint: &str, cache: &TempDir) -> Hub {
    let mut hub = Hub::new(endpoint, cache.path());
    hub.retry_delay = Duration::ZERO;
    hub
}

fn offline(mut hub: Hub) -> Hub {
    hub.offline = true;
    hub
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
    let hub = hub(&cache);
    let mut last = None;
    let folder = hub.fetch("owner/tiny", |download| last = Some(download)).unwrap();
    let repository = cache.path().join("models--owner--tiny");
    assert_eq!(folder, repository.join("snapshots/c0ffee"));
    assert_eq!(fs::read_to_string(repository.join("refs/main")).unwrap(), "c0ffee");
    assert!(last.is_some_and(|last| last.total == Some(last.received)));
    Model::from_folder(&folder).unwrap();

    assert_eq!(hub.fetch("owner/tiny", |_| panic!("downloaded again")).unwrap(), folder);
    assert_eq!(offline(hub).fetch("owner/tiny", |_| {}).unwrap(), folder);
}

#[test]
fn a_bad_transfer_is_retried_and_never_enters_the_cache() {
    let files = ["config.json", "tokenizer.json", "model.safetensors"];
    for fault in [Fault::Half, Fault::HalfWithNoLength, Fault::Page, Fault::Busy] {
        for (index, file) in files.into_iter().enumerate() {
            let cache = TempDir::new().unwrap();
            let (hub, ..) = faulty_hub(&cache, file, fault, 6);
            let failed = hub.fetch("owner/tiny", |_| {});
            assert!(matches!(failed, Err(LoadError::Download { .. })), "{fault:?}: {failed:?}");
            let snapshot = cache.path().join("models--owner--tiny/snapshots/c0ffee");
            assert_eq!(names(&snapshot), files[..index]);

            let is_missing = |name| files[index..].contains(&name);
            let folder = hub.fetch("owner/tiny", |download| assert!(is_missing(download.file)));
            Model::from_folder(folder.unwrap()).unwrap();
        }
    }
}

#[test]
fn a_damaged_file_in_the_cache_is_replaced() {
    let cache = TempDir::new().unwrap();
    let hub = hub(&cache);
    let folder = hub.fetch("owner/tiny", |_| {}).unwrap();
    for file in names(&folder) {
        fs::write(folder.join(file), "<html></html>").unwrap();
        Model::from_folder(hub.fetch("owner/tiny", |_| {}).unwrap()).unwrap();
    }
}

#[test]
fn an_unsupported_architecture_is_refused_before_its_weights_are_fetched() {
    let cache = TempDir::new().unwrap();
    let (hub, _, store) = faulty_hub(&cache, "config.json", Fault::OtherArchitecture, 1);
    assert!(hub.fetch("owner/tiny", |_| {}).unwrap_err().to_string().contains("\"bart\""));
    assert_eq!(store.lock().unwrap().len(), 1);
}

#[test]
fn the_token_goes_to_the_hub_alone() {
    let cache = TempDir::new().unwrap();
    let (mut hub, at_hub, at_store) = faulty_hub(&cache, "", Fault::Half, 0);
    hub.token = Some("made-up".into());
    hub.fetch("owner/tiny", |_| {}).unwrap();
    let with_token = |log: &Log| -> Vec<bool> {
        log.lock().unwrap().iter().map(|head| head.contains("bearer made-up")).collect()
    };
    assert_eq!((with_token(&at_hub), with_token(&at_store)), (vec![true; 7], vec![false; 3]));
    assert!(!format!("{hub:?}").contains("made-up"));
}

#[test]
fn each_way_of_not_finding_a_model_has_its_own_error() {
    let cache = TempDir::new().unwrap();
    let hub = hub(&cache);
    assert!(matches!(
        hub.fetch("owner/other", |_| {}),
        Err(LoadError::NotFound { status: 404, .. })
    ));
    for name in ["./no/such/folder", "../tiny", "a/b/c", "", "two words"] {
        assert!(matches!(hub.fetch(name, |_| {}), Err(LoadError::Name(_))), "{name}");
    }
    let offline = offline(hub);
    assert!(matches!(offline.fetch("owner/tiny", |_| {}), Err(LoadError::Offline { .. })));
    assert!(names(cache.path()).is_empty());
}

#[test]
fn a_hub_that_hangs_up_is_reported_with_its_address() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    let cache = TempDir::new().unwrap();
    let hub = impatient(&endpoint, &cache);
    let error = hub.fetch("owner/tiny", |_| {}).unwrap_err().to_string();
    assert!(error.starts_with(&format!("cannot download {}/owner/tiny", hub.endpoint)), "{error}");
}
