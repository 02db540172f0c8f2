"""What a game's server.py can reach while the skill answers a request: the shared store, and Alexa's APIs."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol

lazy from ask_sdk_model.services.api_client import ApiClient

from apl_sprites.alexa import shared
from apl_sprites.bundle.shapes import Json

api_client: ContextVar[ApiClient | None] = ContextVar("api client", default=None)
"""What stands in for Alexa's APIs. With None, they are called for real."""


class LambdaHandler(Protocol):
    def __call__(self, event: object, context: Any = None, /) -> Json: ...


def with_services(
    handler: Callable[[object, Any], Json], tables: shared.Tables, client: ApiClient | None = None
) -> LambdaHandler:
    def answer(event: object, context: Any = None) -> Json:
        with shared.serving.set(tables), api_client.set(client):
            return handler(event, context)

    return answer
