"""Sends Python's connections for Google's API hosts to fauxzone. httplib2 ignores HTTPS_PROXY without PySocks.

In the sandbox every other host's go there too, since only fauxzone can relay them.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import socket
import sys

TYPE_CHECKING = False  # Importing `typing` would slow every start of Python.
if TYPE_CHECKING:
    from typing import Any

GOOGLE = (".googleapis.com", ".accounts.google.com")


def redirect(emulator: str) -> None:
    host, _, port = emulator.split("//")[-1].rstrip("/").rpartition(":")
    place = (host.strip("[]"), int(port))
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    is_sandboxed = os.environ.get("FAUXZONE_SANDBOX") == "on"

    def is_redirected(name: object, number: object) -> bool:
        if isinstance(name, bytes):
            name = name.decode("latin-1")
        if not isinstance(name, str) or str(number) not in ("80", "443"):
            return False
        domain, _, last_label = name.lower().rstrip(".").rpartition(".")
        is_remote_name = bool(domain) and last_label != "localhost" and not last_label.isdigit()
        return f".{domain}.{last_label}".endswith(GOOGLE) or (is_sandboxed and is_remote_name)

    def getaddrinfo(host: Any, port: Any, *more: Any, **options: Any) -> Any:
        return resolve(*(place if is_redirected(host, port) else (host, port)), *more, **options)

    def connect_here(self: socket.socket, address: Any) -> None:
        connect(self, place if isinstance(address, tuple) and is_redirected(*address[:2]) else address)

    socket.getaddrinfo = getaddrinfo
    socket.socket.connect = connect_here  # type: ignore[method-assign, assignment]


class Httplib2Finder:
    """Without PySocks, httplib2 refuses all plain HTTP, even on loopback, if HTTP_PROXY is set. This has it go on."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name) if name == "httplib2" else None
        if spec is None or not isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            return None
        execute = spec.loader.exec_module

        def exec_module(module: Any) -> None:
            execute(module)
            if getattr(module, "socks", None) is None:
                module.proxy_info_from_url = lambda *_, **__: None

        spec.loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec


def run_the_hidden_one() -> None:
    """Python imports only the first module of this name, and the user or the system may have another."""
    here = os.path.dirname(os.path.abspath(__file__))
    elsewhere = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec(__name__, elsewhere)
    if spec and spec.loader:
        sys.modules[__name__] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if os.environ.get("FAUXZONE_URL"):
    redirect(os.environ["FAUXZONE_URL"])
    sys.meta_path.insert(0, Httplib2Finder())
run_the_hidden_one()
