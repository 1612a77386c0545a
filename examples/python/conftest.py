"""Fixtures that give each test its own project and a way to add faults. Run: fauxzone exec -- pytest"""

import json
import os
import urllib.request
import uuid
from collections.abc import Callable
from typing import Any

import pytest


def pytest_configure() -> None:
    if "FAUXZONE_URL" not in os.environ:
        raise pytest.UsageError("these tests would reach Google; run them as `fauxzone exec -- pytest`")


@pytest.fixture
def project() -> str:
    """A project of this test's own. It exists as soon as a call names it."""
    return f"test-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def add_fault(project: str) -> Callable[..., None]:
    """Adds a fault that holds in this test's project only."""

    def add(when: dict[str, Any], **action: Any) -> None:
        request = urllib.request.Request(
            os.environ["FAUXZONE_URL"] + "/_fauxzone/v1/faults",
            data=json.dumps({"when": {**when, "project": project}, **action}).encode(),
            headers={"Content-Type": "application/json"},
        )
        urllib.request.urlopen(request).close()

    return add
