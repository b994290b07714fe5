"""The FastAPI application: routes, static files and offline docs."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

from reshelf.api import (
    catalogues,
    estimates,
    feeds,
    history,
    labels,
    map,
    packs,
    pages,
    pairing,
    rerank,
    rules,
    scrapers,
    shelves,
    sites,
    storage,
    words,
)
from reshelf.api.guard import Guard
from reshelf.api.problems import explain_errors
from reshelf.app import extension
from reshelf.app.catalogues import resume_download
from reshelf.app.packs import refresh_daily
from reshelf.app.service import Service
from reshelf.home import allowed_hosts

_DASHBOARD = Path(__file__).parents[1] / "dashboard"
# Python takes these from Windows' registry, where other programs often leave wrong ones.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_DOCS_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"


def create_app(service: Service, run_token: str | None = None) -> FastAPI:
    """`run_token` is accepted besides the home's token and those of paired clients."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        resume_download(service)
        refreshing = asyncio.create_task(refresh_daily(service))
        yield
        refreshing.cancel()
        await service.stop()

    app = FastAPI(
        title="Reshelf",
        summary="A site's related items, restocked by the reader's rules.",
        version=version("reshelf"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    tokens = [service.home.token(), *filter(None, [run_token])]
    app.add_middleware(Guard, tokens=tokens, is_client=service.clients.knows, hosts=allowed_hosts())
    explain_errors(app)

    # `include_router` would build every route a second time, which slows the start.
    for part in (
        shelves,
        feeds,
        pages,
        rerank,
        sites,
        rules,
        history,
        labels,
        estimates,
        catalogues,
        scrapers,
        packs,
        map,
        storage,
        words,
        pairing,
    ):
        app.routes.extend(part.router.routes)
    app.routes.extend(pairing.public.routes)

    @app.get("/healthz", tags=["service"])
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def dashboard() -> FileResponse:
        return FileResponse(_DASHBOARD / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        page = get_swagger_ui_html(
            openapi_url="/openapi.json",
            title="Reshelf API",
            swagger_js_url="/docs/swagger-ui-bundle.js",
            swagger_css_url="/docs/swagger-ui.css",
            swagger_favicon_url="data:,",
            swagger_ui_parameters={"validatorUrl": None},
        )
        page.headers["Content-Security-Policy"] = _DOCS_POLICY
        return page

    app.mount("/docs", StaticFiles(directory=str(files("fastapi_offline") / "static")))
    app.mount("/static", StaticFiles(directory=_DASHBOARD))
    app.mount("/shared", StaticFiles(directory=extension.SOURCE / "shared"))
    return app
