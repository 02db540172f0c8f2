"""Calls DynamoDB with the signer and the connections of the botocore that Lambda provides.

botocore's own client would double a cold start, by reading the description of every service's endpoints.
"""

import json
import os
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import BotoCoreError
from botocore.httpsession import URLLib3Session

TIMEOUT_SECONDS = 1  # Two tries must leave time to answer Alexa, which waits about 8 seconds.


class Refused(Exception):
    """DynamoDB answered with an error."""


class Client:
    """The region and the credentials are those that Lambda puts in the environment."""

    def __init__(self) -> None:
        settings = os.environ
        region = settings["AWS_REGION"]
        credentials = SimpleNamespace(
            access_key=settings["AWS_ACCESS_KEY_ID"],
            secret_key=settings["AWS_SECRET_ACCESS_KEY"],
            token=settings.get("AWS_SESSION_TOKEN"),
        )
        self._url = settings.get("AWS_ENDPOINT_URL") or f"https://dynamodb.{region}.amazonaws.com/"
        self._signer = SigV4Auth(credentials, "dynamodb", region)
        self._connections = URLLib3Session(verify=settings.get("AWS_CA_BUNDLE") or True, timeout=TIMEOUT_SECONDS)

    def call(self, action: str, **arguments: object) -> dict[str, Any]:
        """A write whose condition fails is no error. The action must be safe to repeat."""
        with suppress(BotoCoreError, Refused, ValueError):
            return self._try(action, arguments)
        return self._try(action, arguments)

    def _try(self, action: str, arguments: dict[str, object]) -> dict[str, Any]:
        headers = {"Content-Type": "application/x-amz-json-1.0", "X-Amz-Target": f"DynamoDB_20120810.{action}"}
        request = AWSRequest("POST", self._url, headers, json.dumps(arguments).encode())
        self._signer.add_auth(request)
        response = self._connections.send(request.prepare())
        answer = dict(json.loads(response.content))
        kind = answer.get("__type", "").rpartition("#")[2]
        if response.status_code != 200 and kind != "ConditionalCheckFailedException":
            raise Refused(response.status_code, kind)  # Not its message, which may quote the session's token.
        return answer
