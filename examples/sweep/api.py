"""Just enough of a Compute client, on the standard library."""

import json
import os
import time
from http import HTTPStatus
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(verb: str, path: str, body: object = None) -> dict[str, Any]:
    """Calls a path under the default project."""
    url = f"https://compute.googleapis.com/compute/v1/projects/{os.environ['GOOGLE_PROJECT']}{path}"
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, {"Content-Type": "application/json"}, method=verb)) as response:
        reply: dict[str, Any] = json.load(response)
        return reply


def call_with_retries(verb: str, path: str) -> dict[str, Any]:
    """Like call, but tries again when the service is unavailable."""
    for pause in (0.1, 0.2, 0.4):
        try:
            return call(verb, path)
        except HTTPError as error:
            if error.code != HTTPStatus.SERVICE_UNAVAILABLE:
                raise
            time.sleep(pause)
    return call(verb, path)
