//! HTTP requests to the hub: redirects, the access token, and retries.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use ureq::Body;
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};

use super::error::LoadError;

const RETRIES: u32 = 3;
/// The limit that `ureq` sets when it follows redirects itself.
const MAX_REDIRECTS: usize = 10;
/// A server that asks for a longer wait gets this one, so that a run does not seem to hang.
const MAX_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Client<'a> {
    agent: ureq::Agent,
    /// The scheme, host and port of the hub.
    origin: &'a str,
    token: Option<&'a str>,
    retry_delay: Duration,
}

/// Why one try failed.
pub(super) enum Failure {
    /// Another may succeed, after the wait that the server asked for, if any.
    Passing {
        cause: String,
        wait: Option<Duration>,
    },
    Final(LoadError),
}

impl Failure {
    pub(super) fn passing(cause: impl Display) -> Self {
        Self::Passing { cause: cause.to_string(), wait: None }
    }
}

impl<'a> Client<'a> {
    pub(super) fn new(endpoint: &'a str, token: Option<&'a str>, retry_delay: Duration) -> Self {
        Self { agent: agent(), origin: origin(endpoint), token, retry_delay }
    }

    /// Repeats `attempt`, which concerns `url`, while its failures may pass.
    pub(super) fn retry<T>(
        &self,
        url: &str,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T, LoadError> {
        let mut delays = (0..RETRIES).map(|retry| self.retry_delay.saturating_mul(1 << retry));
        loop {
            match (attempt(), delays.next()) {
                (Ok(value), _) => return Ok(value),
                (Err(Failure::Final(error)), _) => return Err(error),
                (Err(Failure::Passing { cause, .. }), None) => return Err(broken(url, cause)),
                (Err(Failure::Passing { wait, .. }), Some(delay)) => {
                    thread::sleep(wait.unwrap_or(delay).min(MAX_WAIT));
                }
            }
        }
    }

    /// The commit that `url` stands at, so that all files come from one revision.
    pub(super) fn commit(&self, url: &str) -> Result<String, Failure> {
        // The hub names it in its own answer, which may redirect to a store that does not.
        let commit = |response: &Response<Body>| {
            let is_hash =
                |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_ascii_hexdigit());
            header(response, "x-repo-commit").filter(is_hash).map(str::to_owned)
        };
        let response = self.send(&Method::HEAD, url, |response| commit(response).is_some())?;
        commit(&response).ok_or_else(|| {
            Failure::Final(broken(url, "the server names no commit, as a Hugging Face hub would"))
        })
    }

    /// Receives `url` into a file with no name, which vanishes even if the process is killed.
    pub(super) fn download(
        &self,
        url: &str,
        folder: &Path,
        mut report: impl FnMut(u64, Option<u64>),
    ) -> Result<File, Failure> {
        let unwritable = |error| Failure::Final(LoadError::file(folder, error));
        let body = self.send(&Method::GET, url, |_| false)?.into_body();
        let total = body.content_length();
        let mut reader = body.into_reader();
        let mut file = tempfile::tempfile_in(folder).map_err(unwritable)?;
        let mut buffer = vec![0; 1 << 16];
        let mut received = 0;
        loop {
            report(received, total);
            let length = reader.read(&mut buffer).map_err(Failure::passing)?;
            if length == 0 {
                return Ok(file);
            }
            file.write_all(&buffer[..length]).map_err(unwritable)?;
            received += length as u64;
        }
    }

    /// Follows redirects until one `is_enough`. That is done here, since `ureq` would either
    /// drop the token within the hub, or send it to any port of the hub's host.
    fn send(
        &self,
        method: &Method,
        url: &str,
        is_enough: impl Fn(&Response<Body>) -> bool,
    ) -> Result<Response<Body>, Failure> {
        let mut place = url.to_owned();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = Request::builder().method(method).uri(&place);
            if let Some(token) = self.token.filter(|_| origin(&place) == self.origin) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            let request = request.body(()).map_err(|error| Failure::Final(broken(url, error)))?;
            let response = self.agent.run(request).map_err(Failure::passing)?;
            match (response.status().as_u16(), header(&response, "location")) {
                (300..400, Some(next)) if !is_enough(&response) => place = resolve(&place, next),
                (..400, _) => return Ok(response),
                _ => return Err(refusal(url, &response)),
            }
        }
        Err(Failure::Final(broken(url, "there are too many redirects")))
    }
}

fn agent() -> ureq::Agent {
    #[allow(deprecated, reason = "post-quantum key exchange costs a long C build")]
    let provider = rustls::crypto::ring::default_provider();
    // The system's roots, not bundled ones, so that a company's proxy is trusted.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("nli-tableau/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .timeout_recv_body(Some(Duration::from_secs(2 * 3600)))
        .build()
        .into()
}

fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

/// `url` without its path.
fn origin(url: &str) -> &str {
    let host = url.find("://").map_or(0, |scheme| scheme + 3);
    &url[..url[host..].find(['/', '?', '#']).map_or(url.len(), |end| host + end)]
}

/// Where a `Location` header in the answer to `url` points.
fn resolve(url: &str, location: &str) -> String {
    let base = match location.as_bytes() {
        _ if location.starts_with("http://") || location.starts_with("https://") => "",
        [b'/', b'/', ..] => url.split("//").next().unwrap_or_default(),
        [b'/', ..] => origin(url),
        _ => url.trim_end_matches(|c| c != '/'),
    };
    format!("{base}{location}")
}

fn refusal(url: &str, response: &Response<Body>) -> Failure {
    let cause = format!("the server answered {}", response.status());
    match response.status().as_u16() {
        status @ (401 | 403 | 404) => {
            Failure::Final(LoadError::NotFound { url: url.to_owned(), status })
        }
        408 | 429 | 500.. => {
            let seconds = header(response, "retry-after").and_then(|text| text.parse().ok());
            Failure::Passing { cause, wait: seconds.map(Duration::from_secs) }
        }
        _ => Failure::Final(broken(url, cause)),
    }
}

fn broken(url: &str, cause: impl Display) -> LoadError {
    LoadError::Download { url: url.to_owned(), cause: cause.to_string() }
}
