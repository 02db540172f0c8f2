"""The client beside botocore's own, against a server on loopback that answers as it is told."""

import json
import threading

import boto3
import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from apl_sprites.alexa.dynamo_client import Client, Refused
from tests.alexa.aws import local_aws

ASKED = {"TableName": "saves", "Key": {"id": {"S": "é"}}}


@pytest.fixture
def service(tmp_path):
    """The requests that came, and a list of the answers still to give."""
    requests, answers = [], []

    @Request.application
    def answer(request):
        requests.append((dict(request.headers), request.get_json(force=True)))
        status, body = answers.pop(0) if answers else (200, {})
        return Response(json.dumps(body), status)

    server = make_server("127.0.0.1", 0, answer)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with local_aws(tmp_path), pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.port}")
        patch.setenv("AWS_SESSION_TOKEN", "session-token")
        yield requests, answers
    server.shutdown()


def test_it_asks_as_botocores_client_does(service):
    Client().call("GetItem", **ASKED)
    boto3.Session().client("dynamodb").get_item(**ASKED)
    (ours, our_body), (theirs, their_body) = service[0]
    assert our_body == their_body
    for name in ("Content-Type", "X-Amz-Target", "X-Amz-Security-Token"):
        assert ours[name] == theirs[name]
    assert ours["Authorization"].split(",")[:2] == theirs["Authorization"].split(",")[:2]


def test_it_backs_off_while_the_service_is_busy(service, monkeypatch):
    requests, answers = service
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    answers += [(500, {}), *[(400, {"__type": "x#ThrottlingException"})] * 3, (200, {"Item": {}})]
    assert Client().call("GetItem", **ASKED) == {"Item": {}}
    assert (len(requests), sorted(pauses)) == (5, pauses)
    assert 0.3 < sum(pauses) < 1


def test_it_does_not_repeat_what_is_refused_and_tells_only_the_kind_of_error(service):
    requests, answers = service
    error = {"message": "signed #with session-token", "__type": "com.amazon.coral.service#InvalidSignatureException"}
    answers.append((400, error))
    with pytest.raises(Refused) as refusal:
        Client().call("GetItem", **ASKED)
    assert (refusal.value.args, len(requests)) == ((400, "InvalidSignatureException"), 1)
