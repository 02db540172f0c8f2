"""Calls DynamoDB with the signer and the connections of the botocore that Lambda provides.

botocore's own client would double a cold start, by reading the description of every service's endpoints.
"""

import json
import os
from types import SimpleNamespace
from typing import Any

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import BotoCoreError
from botocore.httpsession import URLLib3Session

from apl_sprites.alexa.retrying import retry
from apl_sprites.alexa.saves import Outdated

TIMEOUT_SECONDS = 1
BUSY = ("ThrottlingException", "ProvisionedThroughputExceededException", "RequestLimitExceeded")


class Refused(Exception):
    """DynamoDB answered with an error that trying again would not mend."""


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
        """Failures that may pass are retried, so the action must be safe to repeat."""
        answer = retry(lambda: self._try(action, arguments))
        if "__type" in answer:
            raise Outdated  # The same write would only fail again.
        return answer

    def _try(self, action: str, arguments: dict[str, object]) -> dict[str, Any]:
        headers = {"Content-Type": "application/x-amz-json-1.0", "X-Amz-Target": f"DynamoDB_20120810.{action}"}
        request = AWSRequest("POST", self._url, headers, json.dumps(arguments).encode())
        self._signer.add_auth(request)
        try:
            response = self._connections.send(request.prepare())
            answer = dict(json.loads(response.content))
        except (BotoCoreError, ValueError) as error:
            raise ConnectionError(type(error).__name__) from None
        kind = answer.get("__type", "").rpartition("#")[2]
        if response.status_code == 200 or kind == "ConditionalCheckFailedException":
            return answer
        # Not its message, which may quote the session's token.
        raise (ConnectionError if response.status_code >= 500 or kind in BUSY else Refused)(response.status_code, kind)
