//! HTTP: who is answered, and which request does what.

use std::io;
use std::net::Ipv4Addr;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;

use super::problems::Problem;
use super::session::Session;
use super::{assets, upload};
use crate::control::Progress;
use crate::error::Result;
use crate::parallel::lock;

const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// Lists, letters and reports have their styles within them, and are printed from a frame.
const DOCUMENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub(super) struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
}

struct Shared {
    /// `127.0.0.1:PORT`
    host: String,
    secret: String,
    session: Mutex<Session>,
    progress: Arc<Mutex<Option<Progress>>>,
    stop: Sender<()>,
}

type App = State<Arc<Shared>>;

impl Server {
    /// `stop` is told when the person quits.
    pub(super) async fn bind(session: Session, stop: Sender<()>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let shared = Shared {
            host: listener.local_addr()?.to_string(),
            secret: format!("{:032x}", u128::from_le_bytes(secret)),
            progress: Arc::clone(&session.progress),
            session: Mutex::new(session),
            stop,
        };
        Ok(Self { listener, shared: Arc::new(shared) })
    }

    pub(super) fn address(&self) -> String {
        format!("http://{}/{}/", self.shared.host, self.shared.secret)
    }

    pub(super) async fn run(self) -> io::Result<()> {
        let routes = Router::new()
            .route("/{*name}", get(|Path(name): Path<String>| async move { asset(&name) }))
            .route("/state", get(|app| answer(app, |session| session.state().map(Json))))
            .route("/sheet", get(|app, Query(request)| answer(app, move |session| session.sheet(&request).map(Json))))
            .route("/board", get(|app, Query(request)| answer(app, move |session| session.board(&request).map(Json))))
            .route("/letter", get(letter))
            .route("/download/{name}", get(download))
            .route("/progress", get(progress))
            .route("/edit", post(|app, Json(edits)| answer(app, move |session| session.edit(edits))))
            .route("/correct", post(|app, Json(row)| answer(app, move |session| session.correct(row))))
            .route(
                "/language",
                post(|app, Json(code): Json<String>| answer(app, move |session| session.set_language(&code))),
            )
            .route("/undo", post(|app| answer(app, Session::undo)))
            .route("/file", post(add_file))
            .route("/sample", post(|app| answer(app, |session| session.add_files(assets::SAMPLE))))
            .route("/quit", post(|State(app): App| async move { _ = app.stop.send(()) }));
        let root = format!("/{}/", self.shared.secret);
        let router = Router::new()
            .route(&root, get(async || asset("index.html")))
            .nest(root.trim_end_matches('/'), routes)
            .layer(DefaultBodyLimit::max(upload::MAX_BYTES as usize))
            .layer(middleware::from_fn_with_state(Arc::clone(&self.shared), guard))
            .with_state(self.shared);
        axum::serve(self.listener, router).await
    }
}

/// Refuses another host's name or another site's page, and an upload that says it is too large.
async fn guard(State(app): App, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let length = header(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    let mut response = if header(header::HOST) != Some(&app.host) {
        StatusCode::MISDIRECTED_REQUEST.into_response()
    } else if header(header::ORIGIN).is_some_and(|origin| origin != format!("http://{}", app.host)) {
        StatusCode::FORBIDDEN.into_response()
    } else if length.is_some_and(|length| length > upload::MAX_BYTES) {
        (StatusCode::PAYLOAD_TOO_LARGE, Json(Problem::from(&upload::too_large("the file")))).into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Does the `work` on a thread of its own, so that progress can be asked for meanwhile.
async fn answer<T: IntoResponse>(
    State(app): App,
    work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(move || {
        let outcome = work(&mut lock(&app.session));
        *lock(&app.progress) = None;
        outcome.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, Json(Problem::from(&error)))).into_response()
    });
    done.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn asset(name: &str) -> Response {
    let found = assets::find(name).map(|bytes| ([(header::CONTENT_TYPE, assets::media_type(name))], bytes));
    found.ok_or(StatusCode::NOT_FOUND).into_response()
}

fn document(name: &str, bytes: Vec<u8>) -> Response {
    let headers =
        [(header::CONTENT_TYPE, assets::media_type(name)), (header::CONTENT_SECURITY_POLICY, DOCUMENT_POLICY)];
    (headers, bytes).into_response()
}

/// The name of a file, or the ID of a student.
#[derive(Deserialize)]
struct Of {
    of: String,
}

async fn letter(app: App, Query(Of { of }): Query<Of>) -> Response {
    answer(app, move |session| Ok(document("letter.html", session.letter(&of)?))).await
}

async fn download(app: App, Path(name): Path<String>) -> Response {
    let found = move |session: &mut Session| Ok(session.download(&name)?.map(|bytes| document(&name, bytes)));
    answer(app, move |session| found(session).map(|found: Option<_>| found.ok_or(StatusCode::NOT_FOUND))).await
}

/// It also tells the page that the program is still running.
async fn progress(State(app): App) -> Response {
    Json(lock(&app.progress).map(|Progress { done, total, .. }| json!({ "done": done, "total": total })))
        .into_response()
}

async fn add_file(app: App, Query(Of { of }): Query<Of>, bytes: Bytes) -> Response {
    answer(app, move |session| session.add_files(&[(of, bytes)])).await
}
