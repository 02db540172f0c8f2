"""Times the packaged rabbit: a cold start beside a minimal ASK skill with no .pyc files, and a warm command.

python benchmarks/handler.py

A cold start is the CPU time of a fresh Python that loads the handler and answers a launch. The rabbit saves, so its
launch also loads botocore and every root certificate, and reads a save over TLS from a stand-in on loopback.
"""

import compileall
import json
import logging
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import certifi
from werkzeug.serving import make_server, make_ssl_devcert

from apl_sprites.cli.common import write_whole
from apl_sprites.compiler import build
from apl_sprites.deploy.project import package

ROUNDS = 15
MAX_COLD_RATIO, MAX_WARM_MS, MAX_RESPONSE_BYTES = 0.5, 1, 1_000
APL = "Alexa.Presentation.APL"

MINIMAL = """
from ask_sdk_core.skill_builder import SkillBuilder

skill = SkillBuilder()
skill.request_handler(lambda given: True)(lambda given: given.response_builder.speak("Hello").response)
lambda_handler = skill.lambda_handler()
"""
COLD = """
import json, sys, time
from lambda_function import lambda_handler
json.dumps(lambda_handler(json.loads(sys.argv[1]), None))
print(time.process_time() * 1000)
"""
WARM = """
import json, sys, time
from lambda_function import lambda_handler
launch, command = map(json.loads, sys.argv[1:])
token = lambda_handler(launch, None)["response"]["directives"][0]["token"]
command["context"]["Alexa.Presentation.APL"] = {"token": token}
text = json.dumps(command)
start = time.process_time()
for _ in range(1000):
    response = json.dumps(lambda_handler(json.loads(text), None))
assert "SetValue" in response and "speech" not in response.lower()
print(time.process_time() - start, len(response))
"""
ITEM = {"format": {"N": "1"}, "stamp": {"N": "1"}, "step": {"N": "2"}, "field:best": {"S": "12"}}
ENVIRONMENT = {
    "SKILL_ID": "skill",
    "ASSETS_URL": "https://art.test",
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": "none",
    "AWS_SECRET_ACCESS_KEY": "none",
    "AWS_EC2_METADATA_DISABLED": "true",
}


def envelope(**request: object) -> str:
    who = {"application": {"applicationId": "skill"}, "user": {"userId": "player"}}
    device = {"deviceId": "show", "supportedInterfaces": {APL: {"runtime": {"maxVersion": "2024.3"}}}}
    viewport = {"mode": "HUB", "shape": "RECTANGLE", "pixelWidth": 960, "pixelHeight": 480, "dpi": 160}
    return json.dumps(
        {
            "version": "1.0",
            "session": who | {"new": False, "sessionId": "session", "attributes": {}},
            "context": {"System": who | {"device": device}, "Viewport": viewport},
            "request": request | {"requestId": "request", "timestamp": "2026-01-01T00:00:00Z", "locale": "en-US"},
        }
    )


@contextmanager
def store(scratch: Path) -> Iterator[dict[str, str]]:
    """The environment of a function whose table holds one save."""
    asked = []

    def answer(environ, start_response):
        asked.append(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])))
        start_response("200 OK", [])
        return [json.dumps({"Item": ITEM}).encode()]

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    certificate, key = make_ssl_devcert(str(scratch / "store"), host="localhost")
    roots = scratch / "roots.pem"
    roots.write_bytes(Path(certifi.where()).read_bytes() + Path(certificate).read_bytes())
    server = make_server("127.0.0.1", 0, answer, ssl_context=(certificate, key))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield {"SAVES_TABLE": "saves", "AWS_ENDPOINT_URL": f"https://localhost:{server.port}", "AWS_CA_BUNDLE": str(roots)}
    server.shutdown()
    assert len(asked) == ROUNDS, "Each launch must read the save once."


def install(folder: Path, *libraries: str, ignore: list[str]) -> None:
    for name in libraries:
        shutil.copytree(Path(find_spec(name).origin).parent, folder / name, ignore=shutil.ignore_patterns(*ignore))


def run(folder: Path, script: str, *arguments: str, **settings: str) -> list[float]:
    """As on Lambda, only the folder and the libraries provided can be imported, and no .pyc file can be written."""
    command = [sys.executable, "-S", "-B", "-Wignore", "-c", script, *arguments]
    provided = {"PYTHONPATH": str(folder.with_name("provided"))}
    return list(map(float, subprocess.check_output(command, cwd=folder, env=ENVIRONMENT | provided | settings).split()))


def main() -> None:
    launch, jump = envelope(type="LaunchRequest"), envelope(type="IntentRequest", intent={"name": "JumpIntent"})
    with tempfile.TemporaryDirectory() as scratch, store(Path(scratch)) as table:
        rabbit, minimal = Path(scratch, "lambda"), Path(scratch, "minimal")
        package(build(Path(__file__).parents[1] / "skill/game.py"), Path(scratch), write_whole)
        install(minimal, "ask_sdk_core", "ask_sdk_model", "ask_sdk_runtime", "dateutil", ignore=["__pycache__"])
        install(Path(scratch, "provided"), "botocore", "jmespath", "urllib3", ignore=["data"])
        compileall.compile_dir(Path(scratch, "provided"), quiet=1)
        shutil.copy(find_spec("six").origin, minimal)
        (minimal / "lambda_function.py").write_text(MINIMAL)
        rounds = [
            run(rabbit, COLD, launch, **table) + run(rabbit, COLD, launch) + run(minimal, COLD, launch)
            for _ in range(ROUNDS)
        ]
        ours, unsaved, theirs = map(statistics.median, zip(*rounds, strict=True))
        warm, size = run(rabbit, WARM, launch, jump)
    print(f"cold start    {ours:.0f} ms, against {theirs:.0f} ms: {ours / theirs:.2f} (goal: {MAX_COLD_RATIO} or less)")
    print(f"with no save  {unsaved:.0f} ms: {unsaved / theirs:.2f}")
    print(f"warm command  {warm:.3f} ms (goal: under {MAX_WARM_MS})")
    print(f"its response  {size:.0f} bytes (goal: under {MAX_RESPONSE_BYTES})")
    sys.exit(not (ours / theirs <= MAX_COLD_RATIO and warm < MAX_WARM_MS and size < MAX_RESPONSE_BYTES))


if __name__ == "__main__":
    main()
