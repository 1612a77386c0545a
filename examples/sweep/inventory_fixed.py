"""inventory.py, mended: it retries every call, reads every page and allows for an instance with no labels."""

from pathlib import Path
from urllib.parse import quote

from api import call_with_retries

project = call_with_retries("GET", "")
lines: list[str] = []
token: str | None = ""
while token is not None:
    page = call_with_retries("GET", f"/zones/us-central1-a/instances?pageToken={quote(token)}")
    for vm in page.get("items", []):
        lines.append(f"{project['name']} {vm['name']} {vm.get('labels', {}).get('team', '-')}\n")
    token = page.get("nextPageToken")
Path("inventory.txt").write_text("".join(lines))
