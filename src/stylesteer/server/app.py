"""The routes. A docstring here is what /docs says of its route."""

from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from stylesteer.base.errors import UserError
from stylesteer.server import guard, messages, pages, wording
from stylesteer.server.service import Service
from stylesteer.server.shelf import Shelf

_STATIC = Path(__file__).with_name("static")
_ABOUT = (
    f"Bodies are JSON, of up to {guard.LARGEST_BODY:,} bytes; a larger one gets 413. With "
    f"{guard.MOST_REQUESTS} requests waiting, the next gets 429. Bad input gets 400 or 422. Every "
    "refusal has its cause under `detail`. If the server has a token, each route under /api needs "
    "the header `Authorization: Bearer TOKEN`."
)


def create_app(shelf: Shelf, names: list[str], token: str | None) -> guard.Guard:
    """The packs' models must be loaded."""
    version = metadata.version("stylesteer")
    # FastAPI's own pages of docs come from a CDN.
    app = FastAPI(
        title="stylesteer", version=version, description=_ABOUT, docs_url=None, redoc_url=None
    )
    _add_api(app, Service(shelf))
    app.add_exception_handler(Exception, lambda request, error: guard.refusal(500, guard.FAILED))
    app.add_exception_handler(UserError, lambda request, error: guard.refusal(400, str(error)))
    app.add_exception_handler(RequestValidationError, _name_the_field)
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.mount("/shared", StaticFiles(packages=[("stylesteer.report", "templates/shared")]))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers 200 once the models are ready."""
        return {"status": "ready"}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(pages.page())

    @app.get("/docs", include_in_schema=False)
    async def docs(request: Request) -> HTMLResponse:
        # Anyone may read this page, so with a token it names none of the styles.
        style = None if token else shelf.find(None)[1].styles[-1]
        return HTMLResponse(pages.docs(app.openapi(), str(request.base_url), style, bool(token)))

    return guard.Guard(app, names, token)


def _add_api(app: FastAPI, service: Service) -> None:
    @app.post("/api/rewrite", response_model=messages.Rewrites, response_model_exclude_none=True)
    async def rewrite(request: messages.Texts) -> Any:
        """Rewrite texts in a style. There is one result for each, in order."""
        results = await service.rewrite(request, request.texts)
        unasked = {} if request.alternatives else {"alternatives": None}
        rows = (asdict(each) | {"left_alone": each.left_alone or None} for each in results)
        return {"results": [row | unasked for row in rows]}

    @app.post("/api/sentences")
    async def sentences(request: messages.Document) -> StreamingResponse:
        """Rewrite one text, and send each sentence once it is done, as lines of JSON.

        The first line has `parts`: a string is no sentence, and an object has a sentence as its
        `source`. Its `left_alone` is empty, or says what will not be rewritten. Each further line
        has the number of a `part`, its `versions` (the rewrite and then any alternatives), the
        `reasons` to doubt it, and a `note` that says those in a sentence. A line with an `error` is
        the last.
        """
        [outline] = await service.outlines(request, [request.text])
        events = service.events(request, outline)
        return StreamingResponse(events, media_type="application/x-ndjson")

    @app.post("/api/compare", response_model=messages.Compared, response_model_exclude_none=True)
    async def compare(request: messages.Comparison) -> Any:
        """Rewrite one sentence with several methods, and score each rewrite."""
        return {"results": await service.compare(request)}

    @app.get("/api/packs")
    async def packs() -> list[dict[str, Any]]:
        """Each pack's `name`, `styles` and `default_method`, and some `methods` and neuron
        `rankings` that it has."""
        return service.packs

    @app.get("/api/neurons")
    async def neurons(pack: str | None = None, ranking: str = "sneuron") -> JSONResponse:
        """The `neurons` of a pack, as `stylesteer neurons --json` lists them, and in `rows` how
        many each style has in each layer. With several packs, add `?pack=NAME`."""
        return JSONResponse(await service.neurons(pack, ranking))

    @app.post("/api/excitation")
    async def excitation(request: messages.Excitation) -> list[dict[str, Any]]:
        """Each `word` of a sentence, with what it does to the neurons of all `styles`.

        A `level` of 0 is what those neurons usually do in the other styles, and 1 is what they
        usually do in their own. `neurons` has the layer and index of the three most excited.
        """
        return await service.excitation(request)

    @app.post("/api/switch")
    async def switch(request: messages.Switch) -> messages.Switched:
        """Rewrite one sentence with and without some neurons."""
        return await service.switch(request)


async def _name_the_field(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    return guard.refusal(422, wording.bad_request(error.errors()[0]))
