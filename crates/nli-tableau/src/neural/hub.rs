//! Downloads from the Hugging Face hub into the cache that its own clients use.

use std::fmt::Display;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use ureq::tls::{RootCerts, TlsConfig};

use super::error::LoadError;

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// How far the download of one file has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// The file's name.
    pub file: &'static str,
    /// The bytes received.
    pub received: u64,
    /// The file's size, if the hub gave it.
    pub total: Option<u64>,
}

/// Where models come from, and where they are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hub {
    /// The hub's address.
    pub endpoint: String,
    /// The folder of the cache.
    pub cache: PathBuf,
    /// Whether to use the cache alone.
    pub offline: bool,
}

impl Hub {
    /// The settings in `HF_ENDPOINT`, `HF_HUB_OFFLINE`, and the first of `HF_HUB_CACHE`,
    /// `HF_HOME`, `XDG_CACHE_HOME` and the home folder.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let home = env::home_dir().unwrap_or_default();
        let folder = |name| {
            let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
            Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| home.join(rest)))
        };
        let caches = folder("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hf_home = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: folder("HF_HUB_CACHE").unwrap_or_else(|| hf_home.join("hub")),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase())),
        }
    }

    /// The folder of a model: `name` itself if it is a folder, or else its copy in the cache,
    /// which is downloaded if need be. A cached model is used without touching the network.
    ///
    /// # Errors
    /// If the model is not there and cannot be downloaded. Only whole files enter the cache.
    pub fn fetch(
        &self,
        name: &str,
        mut report: impl FnMut(Download),
    ) -> Result<PathBuf, LoadError> {
        if Path::new(name).is_dir() {
            return Ok(name.into());
        }
        if !is_hub_name(name) {
            return Err(LoadError::Name(name.to_owned()));
        }
        let repository = self.cache.join(format!("models--{}", name.replace('/', "--")));
        let reference = repository.join("refs").join("main");
        let snapshot = |commit: &str| repository.join("snapshots").join(commit);
        if let Ok(commit) = fs::read_to_string(&reference) {
            let folder = snapshot(commit.trim());
            if FILES.iter().all(|file| folder.join(file).is_file()) {
                return Ok(folder);
            }
        }
        if self.offline {
            return Err(LoadError::Offline { name: name.to_owned(), cache: self.cache.clone() });
        }

        let agent = agent();
        let base = format!("{}/{name}/resolve", self.endpoint.trim_end_matches('/'));
        let commit = commit(&agent, &format!("{base}/main/{CONFIG}"))?;
        let folder = snapshot(&commit);
        fs::create_dir_all(&folder).map_err(|error| LoadError::file(&folder, error))?;
        for file in FILES.into_iter().filter(|file| !folder.join(file).is_file()) {
            let report = |received, total| report(Download { file, received, total });
            let content = download(&agent, &format!("{base}/{commit}/{file}"), &folder, report)?;
            publish(content, &folder.join(file))?;
        }
        publish(commit.as_bytes(), &reference)?;
        Ok(folder)
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

fn agent() -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "post-quantum key exchange costs a long C build; models are public"
    )]
    let provider = rustls::crypto::ring::default_provider();
    // The system's roots, not bundled ones, so that a company's proxy is trusted.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("nli-tableau/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .timeout_recv_body(Some(Duration::from_secs(2 * 3600)))
        .build()
        .into()
}

/// The commit that `url` stands at, so that all files come from one revision.
fn commit(agent: &ureq::Agent, url: &str) -> Result<String, LoadError> {
    // The hub names the commit in its own answer, which may redirect to a store that does not.
    // A renamed model redirects without naming it.
    for redirects in [0, 10] {
        let request = agent.head(url).config().max_redirects(redirects).build();
        let response = request.call().map_err(|error| refusal(url, error))?;
        let header = response.headers().get("x-repo-commit").and_then(|value| value.to_str().ok());
        let is_hash = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_ascii_hexdigit());
        if let Some(commit) = header.filter(is_hash) {
            return Ok(commit.to_owned());
        }
    }
    Err(broken(url, "the server names no commit, as a Hugging Face hub would"))
}

/// Receives `url` into a file with no name, which vanishes even if the process is killed.
fn download(
    agent: &ureq::Agent,
    url: &str,
    folder: &Path,
    mut report: impl FnMut(u64, Option<u64>),
) -> Result<fs::File, LoadError> {
    let unwritable = |error| LoadError::file(folder, error);
    let body = agent.get(url).call().map_err(|error| refusal(url, error))?.into_body();
    let total = body.content_length();
    let mut reader = body.into_reader();
    let mut file = tempfile::tempfile_in(folder).map_err(unwritable)?;
    let mut buffer = vec![0; 1 << 16];
    let mut received = 0;
    loop {
        report(received, total);
        let length = reader.read(&mut buffer).map_err(|error| broken(url, error))?;
        if length == 0 {
            file.rewind().map_err(unwritable)?;
            return Ok(file);
        }
        file.write_all(&buffer[..length]).map_err(unwritable)?;
        received += length as u64;
    }
}

/// Puts `content` at `path`, whole or not at all.
fn publish(mut content: impl Read, path: &Path) -> Result<(), LoadError> {
    let mut write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        io::copy(&mut content, file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| LoadError::file(path, error))
}

fn refusal(url: &str, error: ureq::Error) -> LoadError {
    match error {
        ureq::Error::StatusCode(status @ (401 | 403 | 404)) => {
            LoadError::NotFound { url: url.to_owned(), status }
        }
        error => broken(url, error),
    }
}

fn broken(url: &str, cause: impl Display) -> LoadError {
    LoadError::Download { url: url.to_owned(), cause: cause.to_string() }
}
