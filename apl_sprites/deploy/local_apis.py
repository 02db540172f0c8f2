"""Stands in for Alexa's APIs wherever a game is not deployed, so that tests and the preview never call them."""

import json
from collections.abc import Mapping
from urllib.parse import urlsplit

from ask_sdk_model.services.api_client import ApiClient
from ask_sdk_model.services.api_client_request import ApiClientRequest
from ask_sdk_model.services.api_client_response import ApiClientResponse

ENDPOINT = "https://api.alexa.invalid"
"""What a local request gives as its `apiEndpoint`."""


class LocalApis(ApiClient):
    """`answers` has the JSON that each path gives. It is read at each call, so a test can change it."""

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
