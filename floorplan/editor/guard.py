"""Lets in only the page that this server gave out."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """The token stops other users and programs. The Host and the Origin stop other sites' pages."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token.encode()
        self.hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the address that `floorplan edit` printed.", 403)
        await (self.app if self._admits(scope) else refusal)(scope, receive, guarded)

    def _admits(self, scope: Scope) -> bool:
        headers, token = Headers(scope=scope), str(scope["path"])[1:].partition("/")[0]
        own = f"http://{headers.get('host')}"
        return (
            headers.get("host") in self.hosts
            and headers.get("origin", own) == own
            and compare_digest(token.encode(errors="replace"), self.token)
        )
