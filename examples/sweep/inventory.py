"""Writes each instance and its team to inventory.txt. It has three planted bugs, which inventory_fixed.py mends."""

from pathlib import Path

from api import call, call_with_retries

project = call("GET", "")
page = call_with_retries("GET", "/zones/us-central1-a/instances")
lines = [f"{project['name']} {vm['name']} {vm['labels'].get('team', '-')}\n" for vm in page.get("items", [])]
Path("inventory.txt").write_text("".join(lines))
