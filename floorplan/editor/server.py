"""The editor's routes, and the server that answers them on this machine alone."""

import json
import secrets
import socket
from collections.abc import Callable
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route

from floorplan.core.choices import Format, formats_named
from floorplan.core.errors import FloorplanError
from floorplan.core.plan import FloorPlan
from floorplan.editor import files
from floorplan.editor.answers import places_of, state_of
from floorplan.editor.guard import Guard
from floorplan.editor.intents import intent_of
from floorplan.editor.requests import Change, UsePhoto
from floorplan.editor.session import Session, Stale
from floorplan.export.report.editor_page import editor_html

LOOPBACK = "127.0.0.1"
MAX_BODY = 20_000_000  # bytes: a logo straight from a camera


def serve(
    session: Session, port: int, on_ready: Callable[[str], object], on_private: Callable[[], object]
) -> None:
    """Until a signal ends it. Port 0 takes any that is free."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise FloorplanError(f"Cannot listen on port {port}: {error.strerror}.") from error
    with listener:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        app = application(session, token, port, on_private)
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_config=None, access_log=False, server_header=False
        )
        on_ready(f"http://{LOOPBACK}:{port}/{token}/")
        uvicorn.Server(config).run([listener])


def application(
    session: Session, token: str, port: int, on_private: Callable[[], object] = lambda: None
) -> Starlette:
    """`on_private` is called when a photograph has been left out."""
    units, page = session.settings.units, editor_html()

    def plan() -> FloorPlan:
        session.refresh()
        return session.outcome.plan

    def change(body: bytes) -> None:
        try:
            asked = msgspec.json.decode(body, type=Change)
        except msgspec.DecodeError as error:
            raise FloorplanError(f"That is no change to a plan: {error}.") from None
        session.change(
            lambda now: intent_of(asked.request, now.plan, now.draft, units), asked.frame
        )
        if isinstance(asked.request, UsePhoto) and not asked.request.used:
            with session.lock:
                on_private()

    def logo(body: bytes) -> None:
        intent = files.keep_logo(session.settings.tour, body)
        session.change(lambda _: intent)

    def post(path: str, act: Callable[[bytes], object]) -> Route:
        async def endpoint(request: Request) -> Response:
            await run_in_threadpool(act, await _body(request))
            return _json(await run_in_threadpool(state_of, session))

        return Route(path, endpoint, methods=["POST"])

    def places(request: Request) -> Response:
        number = request.query_params.get("floor", "")
        return _json(places_of(plan(), int(number) if number[:6].isdecimal() else -1))

    def picture(request: Request) -> Response:
        shown, digest = session.outcome.plan, request.path_params["digest"]
        return _jpeg(shown.pictures.get(digest) if digest in shown.photos() else None)

    def photo(request: Request) -> Response:
        found = session.source().folder.photos.get(request.query_params.get("file", ""))
        return _jpeg(files.thumbnail(found) if found else None)

    def download(request: Request) -> Response:
        kind = request.path_params.get("kind", Format.GLB)
        if kind not in formats_named(["all"]):
            raise HTTPException(404)
        shown = plan()
        if session.error:
            raise FloorplanError(session.error)
        name, data = files.download(shown, Format(kind), units)
        attached = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(data, headers=attached, media_type="application/octet-stream")

    routes = [
        Route("/", lambda _: HTMLResponse(page)),
        Route("/api/state", lambda _: _json(state_of(session))),
        Route("/api/version", lambda _: _json({"version": session.version()})),
        Route("/api/places", places),
        post("/api/change", change),
        post("/api/undo", lambda _: session.step(back=True)),
        post("/api/redo", lambda _: session.step(back=False)),
        post("/api/logo", logo),
        Route("/picture/{digest}", picture),
        Route("/photo", photo),
        Route("/model.glb", download),
        Route("/download/{kind}", download),
    ]
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        middleware=[Middleware(Guard, token, port)],
        exception_handlers={FloorplanError: _refused},
    )


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise FloorplanError(f"That is larger than {MAX_BODY // 10**6} MB.")
    return bytes(body)


def _refused(_: Request, error: Exception) -> Response:
    return _json({"error": str(error)}, 409 if isinstance(error, Stale) else 422)


def _json(value: Any, status: int = 200) -> Response:
    return Response(json.dumps(value), status, media_type="application/json")


def _jpeg(data: bytes | None) -> Response:
    if not data:
        raise HTTPException(404)
    return Response(data, media_type="image/jpeg")
