"""Checks a request's Host, Origin, token and size before any route sees it."""

import re
import secrets
from collections.abc import Callable, Sequence, Set

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reshelf.api.problems import problem
from reshelf.errors import ReshelfError

MAX_BODY_BYTES = 32 * 2**20
MAX_UPLOAD_BYTES = 512 * 2**20
MAX_PUBLIC_BODY_BYTES = 4096

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]{1,5})?", re.I)
_PORT = re.compile(r":[0-9]{1,5}$")
_EXTENSION = re.compile(r"(chrome|moz)-extension://[a-z0-9-]+")
_PUBLIC = re.compile(r"/|/(healthz|openapi\.json|signin)|/(docs|pair|static|shared)(/.*)?", re.S)
_UPLOADS = ("/v1/history/import", "/v1/cache/import", "/v1/restore")
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob: http: https:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_SAFE_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def bearer_token(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        tokens: Sequence[str],
        is_client: Callable[[str], bool],
        hosts: Set[str],
    ) -> None:
        self._app = app
        self._tokens = [token.encode() for token in tokens]
        self._is_client = is_client
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        # The raw path and headers, as `request.url` is built from what the caller sent.
        path, headers = scope["path"], Headers(scope=scope)
        public = _PUBLIC.fullmatch(path) is not None
        limit = MAX_UPLOAD_BYTES if path in _UPLOADS else MAX_BODY_BYTES
        limit = MAX_PUBLIC_BODY_BYTES if public else limit
        too_large = f"the request is larger than its limit of {limit:,} bytes"
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    sent.setdefault(name, value)
            await send(message)

        refusal = self._refusal(headers, public)
        if refusal is None and int(headers.get("content-length", 0)) > limit:
            refusal = problem(413, "too_large", too_large)
        await (refusal or self._app)(scope, receive_within_limit, send_safely)

    def _refusal(self, headers: Headers, public: bool) -> Response | None:
        hosts = headers.getlist("host")
        if len(hosts) != 1 or not self._is_ours(hosts[0].lower()):
            needed = "the Host must be a loopback name, or one in RESHELF_ALLOWED_HOSTS"
            return problem(403, "foreign_host", needed)
        for origin in headers.getlist("origin"):
            if origin != f"http://{hosts[0]}" and not _EXTENSION.fullmatch(origin):
                return problem(403, "foreign_origin", "web pages may not call Reshelf")
        if public:
            return None
        try:
            if (token := bearer_token(headers)) and self._accepts(token):
                return None
        except ReshelfError as error:
            return problem(error.status, error.code, str(error))
        needed = "send the header Authorization: Bearer TOKEN; `reshelf token` prints the token"
        return problem(401, "unauthorized", needed, {"WWW-Authenticate": "Bearer"})

    def _is_ours(self, host: str) -> bool:
        named = self._hosts & {host, _PORT.sub("", host)}
        return bool(named or _LOOPBACK_HOST.fullmatch(host))

    def _accepts(self, token: str) -> bool:
        own = any(secrets.compare_digest(token.encode("latin-1"), each) for each in self._tokens)
        return own or self._is_client(token)
