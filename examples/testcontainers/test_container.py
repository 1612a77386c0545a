"""A test that starts its own emulator from the image. Run: docker build --tag fauxzone ../.. && pytest"""

import json
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import pytest
from google.cloud import container_v1
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import HttpWaitStrategy

PORT = 8787


@pytest.fixture(scope="session")
def emulator(tmp_path_factory: pytest.TempPathFactory) -> Iterator[DockerContainer]:
    """Points this process's clients at the container. gRPC reads its trusted roots once, so the tests share it."""
    folder: Path = tmp_path_factory.mktemp("fauxzone")
    container = DockerContainer("fauxzone").with_exposed_ports(PORT)
    container.waiting_for(HttpWaitStrategy(PORT, "/_fauxzone/v1/health"))
    with container, pytest.MonkeyPatch.context() as patch:
        control = f"http://{container.get_container_host_ip()}:{container.get_exposed_port(PORT)}/_fauxzone/v1"
        for name in ("ca.pem", "credentials.json"):
            urllib.request.urlretrieve(f"{control}/{name}", folder / name)
        query = urllib.parse.urlencode({"format": "json", "dir": folder})
        with urllib.request.urlopen(f"{control}/env?{query}") as reply:
            for name, value in json.load(reply).items():
                if value is None:
                    patch.delenv(name, raising=False)
                else:
                    patch.setenv(name, value)
        yield container


def test_a_field_can_go_missing(emulator: DockerContainer) -> None:
    gke, parent = container_v1.ClusterManagerClient(), "projects/demo/locations/us-central1-a"
    gke.create_cluster(parent=parent, cluster=container_v1.Cluster(name="prod", initial_node_count=1))
    assert "shielded_nodes" in gke.get_cluster(name=f"{parent}/clusters/prod")

    assert emulator.exec(["fauxzone", "fault", "add", "missing-shielded-nodes"]).exit_code == 0

    assert "shielded_nodes" not in gke.get_cluster(name=f"{parent}/clusters/prod")
