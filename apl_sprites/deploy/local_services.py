"""What server.py reaches wherever a game is not deployed: a store, and a stand-in for Alexa's APIs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ask_sdk_model.services.api_client import ApiClient
from ask_sdk_model.services.api_client_request import ApiClientRequest
from ask_sdk_model.services.api_client_response import ApiClientResponse

from apl_sprites.alexa.shared import MemoryTables, SharedStore, Tables

API_ACCESS = {"apiEndpoint": "https://api.alexa.invalid", "apiAccessToken": "local"}
"""What a local request has in its context."""


@dataclass(frozen=True)
class Services:
    """`tables` are the shared store's, and `apis` has the JSON that each path of Alexa's APIs gives."""

    tables: Tables = field(default_factory=MemoryTables)
    apis: Mapping[str, object] = frozendict()
    own_handlers: bool = True
    """Without server.py's `add_handlers`, the game always has the screen."""


def filled(tables: Mapping[str, Mapping[str, float]]) -> SharedStore:
    """A store in memory that has these numbers, by table and key."""
    store = SharedStore(MemoryTables())
    for table, rows in tables.items():
        for key, value in rows.items():
            store.set(table, key, value)
    return store


class LocalApis(ApiClient):
    """It never uses the network. `answers` is read at each call, so a test can change it."""

    def __init__(self, answers: Mapping[str, object]) -> None:
        self._answers = answers

    def invoke(self, request: ApiClientRequest) -> ApiClientResponse:
        path = urlsplit(request.url or "").path
        if path not in self._answers:
            remedy = f'In a test, give its answer: play(..., apis={{"{path}": {{...}}}})'
            raise ConnectionError(f"only a deployed skill can call Alexa's APIs. {remedy}")
        answer = self._answers[path]
        body = "" if answer is None else json.dumps(answer)
        return ApiClientResponse(headers=[], status_code=200 if body else 204, body=body)
