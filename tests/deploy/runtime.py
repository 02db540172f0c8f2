"""A packaged `lambda/`, zipped and unzipped, under AWS's runtime client in a Python that has nothing else."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

PROVIDED = ("awslambdaric", "runtime_client", "simplejson", "snapshot_restore_py", "botocore", "jmespath", "urllib3")
"""What Lambda's own Python has, as far as a game needs it."""
SECONDS = 60


class RuntimeApi(ThreadingHTTPServer):
    """Lambda's runtime API. A POST to / invokes the function, for clients outside this process."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Endpoint)
        self.events, self.results = queue.Queue(), queue.Queue()
        self.address = f"127.0.0.1:{self.server_port}"

    def __call__(self, event):
        self.events.put(event)
        return self.results.get(timeout=SECONDS)


class Endpoint(BaseHTTPRequestHandler):
    def do_GET(self):
        headers = {"Lambda-Runtime-Aws-Request-Id": "1", "Lambda-Runtime-Deadline-Ms": "9999999999999"}
        self.answer(self.server.events.get(), headers)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(self.server(body) if self.path == "/" else self.server.results.put(body), {})

    def answer(self, body, headers):
        content = json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(200)
            for name, value in (headers | {"Content-Type": "application/json", "Content-Length": len(content)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def running(folder, scratch, environment):
    pytest.importorskip("awslambdaric")
    task, provided = scratch / "task", scratch / "provided"
    shutil.unpack_archive(shutil.make_archive(scratch / "code", "zip", folder), task)
    provided.mkdir()
    for spec in filter(None, map(find_spec, PROVIDED)):
        origin = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        (provided / origin.name).symlink_to(origin)
    with RuntimeApi() as api:
        threading.Thread(target=api.serve_forever, args=[0.05], daemon=True).start()
        settings = {"AWS_LAMBDA_RUNTIME_API": api.address, "PYTHONPATH": os.pathsep.join(map(str, [task, provided]))}
        command = [sys.executable, "-S", "-B", "-m", "awslambdaric", "lambda_function.lambda_handler"]
        process = subprocess.Popen(command, cwd=task, env=environment | settings)
        try:
            yield api
        finally:
            process.kill()
            process.wait()
            api.events.put(None)
            api.shutdown()
