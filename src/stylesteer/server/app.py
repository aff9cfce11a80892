"""The routes. A docstring here is what /docs says of its route."""

from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from stylesteer.base.errors import UserError
from stylesteer.server import guard, messages
from stylesteer.server.service import Service
from stylesteer.server.shelf import Shelf

_STATIC = Path(__file__).with_name("static")
_ABOUT = (
    f"Bodies are JSON, of up to {guard.LARGEST_BODY:,} bytes; a larger one gets 413. With "
    f"{guard.MOST_REQUESTS} requests waiting, the next gets 429. Bad input gets 400 or 422. Every "
    "refusal has its cause under `detail`. If the server has a token, each route under /api needs "
    "the header `Authorization: Bearer TOKEN`."
)


def create_app(shelf: Shelf, access: guard.Access) -> guard.Guard:
    """The packs' models must be loaded."""
    version = metadata.version("stylesteer")
    # FastAPI's own pages of docs come from a CDN.
    app = FastAPI(
        title="stylesteer", version=version, description=_ABOUT, docs_url=None, redoc_url=None
    )
    app.include_router(_api(Service(shelf)), prefix="/api")
    app.add_exception_handler(Exception, lambda request, error: _refusal(500, guard.FAILED))
    app.add_exception_handler(UserError, _refuse)
    app.add_exception_handler(RequestValidationError, _name_the_field)
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.mount("/shared", StaticFiles(packages=[("stylesteer.report", "templates/shared")]))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers 200 once the models are ready."""
        return {"status": "ready"}

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "page.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        source = Path(__file__).with_name("docs.html").read_text("utf-8")
        return HTMLResponse(jinja2.Template(source, autoescape=True).render(api=app.openapi()))

    return guard.Guard(app, access)


def _api(service: Service) -> APIRouter:
    api = APIRouter()

    @api.post("/rewrite", response_model=messages.Rewrites, response_model_exclude_none=True)
    async def rewrite(request: messages.Texts) -> Any:
        """Rewrite texts in a style. There is one result for each, in order."""
        results = await service.rewrite(request, request.texts)
        unasked = {} if request.alternatives else {"alternatives": None}
        return {"results": [asdict(each) | unasked for each in results]}

    @api.post("/sentences")
    async def sentences(request: messages.Document) -> StreamingResponse:
        """Rewrite one text, and send each sentence once it is done, as lines of JSON.

        The first line has `parts`: a string is no sentence, and an object has a sentence as its
        `source`. Each further line has the number of a `part`, its `versions` (the rewrite and
        then any alternatives), and the `reasons` to doubt it. A line with an `error` is the last.
        """
        [outline] = await service.outlines(request, [request.text])
        return StreamingResponse(
            service.events(request, outline), media_type="application/x-ndjson"
        )

    @api.post("/compare", response_model=messages.Compared, response_model_exclude_none=True)
    async def compare(request: messages.Comparison) -> Any:
        """Rewrite one sentence with several methods, and score each rewrite."""
        return {"results": await service.compare(request)}

    @api.get("/packs")
    async def packs() -> list[dict[str, Any]]:
        """Each pack's `name` and `styles`, and some `methods` that it can run."""
        return service.packs()

    @api.get("/neurons")
    async def neurons(pack: str | None = None) -> JSONResponse:
        """The `neurons` of a pack, as `stylesteer neurons --json` lists them, and in `rows` how
        many each style has in each layer. With several packs, add `?pack=NAME`."""
        return JSONResponse(await service.neurons(pack))

    @api.post("/excitation")
    async def excitation(request: messages.Sentence) -> list[dict[str, Any]]:
        """Each `word` of a sentence, with what it does to the neurons of all `styles`.

        A `level` of 0 is what those neurons usually do in the other styles, and 1 is what they
        usually do in their own. `neurons` has the layer and index of the three most excited.
        """
        return await service.excitation(request)

    @api.post("/switch")
    async def switch(request: messages.Switch) -> messages.Switched:
        """Rewrite one sentence with and without some neurons."""
        before, after = await service.switch(request)
        return messages.Switched(before=before, after=after)

    return api


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    return _refusal(400, str(error))


async def _name_the_field(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    if first["type"] == "json_invalid" or len(first["loc"]) < 2:
        return _refusal(422, "Send a JSON object, with Content-Type: application/json.")
    field = ".".join(map(str, first["loc"][1:]))
    return _refusal(422, f"{field}: {first['msg'].removeprefix('Value error, ')}.")


def _refusal(status: int, cause: str) -> JSONResponse:
    return JSONResponse({"detail": cause.encode(errors="replace").decode()}, status)
