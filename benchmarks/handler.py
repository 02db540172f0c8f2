"""Times the packaged rabbit: a cold start beside a minimal ASK skill with no .pyc files, and a warm command.

python benchmarks/handler.py

A cold start is the CPU time of a fresh Python that loads the handler and answers a launch. The rabbit saves, so a
deployed launch also loads botocore and reads DynamoDB. That is timed apart, as far as it can be with no network.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from apl_sprites.cli.common import write_whole
from apl_sprites.compiler import build
from apl_sprites.deploy.project import package

ROUNDS = 15
MOST_COLD_RATIO, MOST_WARM_MS, MOST_RESPONSE_BYTES = 0.5, 1, 1_000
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
STORE = """
import sys, time
sys.path += sys.argv[1:]
import lambda_function
start = time.process_time()
from apl_sprites.alexa.dynamo import DynamoStore
DynamoStore("saves").client
print((time.process_time() - start) * 1000)
"""
ENVIRONMENT = {
    "SKILL_ID": "skill",
    "ASSETS_URL": "https://art.test",
    "AWS_DEFAULT_REGION": "us-east-1",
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


def run(folder: Path, script: str, *arguments: str) -> list[float]:
    """As on Lambda, the folder is all that can be imported, and no .pyc file can be written."""
    command = [sys.executable, "-S", "-B", "-c", script, *arguments]
    return list(map(float, subprocess.check_output(command, cwd=folder, env=ENVIRONMENT).split()))


def main() -> None:
    launch, jump = envelope(type="LaunchRequest"), envelope(type="IntentRequest", intent={"name": "JumpIntent"})
    with tempfile.TemporaryDirectory() as scratch:
        rabbit, minimal = Path(scratch, "lambda"), Path(scratch, "minimal")
        package(build(Path(__file__).parents[1] / "skill/game.py"), Path(scratch), write_whole)
        shutil.copytree(rabbit, minimal, ignore=shutil.ignore_patterns("__pycache__"))
        (minimal / "lambda_function.py").write_text(MINIMAL)
        rounds = [run(rabbit, COLD, launch) + run(minimal, COLD, launch) for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        warm, size = run(rabbit, WARM, launch, jump)
        libraries = str(Path(find_spec("botocore").origin).parents[1])
        store = statistics.median(run(rabbit, STORE, libraries)[0] for _ in range(5))
    print(
        f"cold start    {ours:.0f} ms, against {theirs:.0f} ms: {ours / theirs:.2f} (goal: {MOST_COLD_RATIO} or less)"
    )
    print(f"              and {store:.0f} ms to make the DynamoDB client, in a game that saves")
    print(f"warm command  {warm:.3f} ms (goal: under {MOST_WARM_MS})")
    print(f"its response  {size:.0f} bytes (goal: under {MOST_RESPONSE_BYTES})")
    sys.exit(not (ours / theirs <= MOST_COLD_RATIO and warm < MOST_WARM_MS and size < MOST_RESPONSE_BYTES))


if __name__ == "__main__":
    main()
