"""google-api-python-client, with batch requests."""

import time
from collections.abc import Callable
from typing import Any

import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

ZONE = "us-central1-a"


@pytest.fixture
def compute() -> Any:
    return discovery.build("compute", "v1")


@pytest.fixture
def group(compute: Any, project: str) -> str:
    """The name of an instance group of three instances."""
    image = "projects/debian-cloud/global/images/family/debian-12"
    properties = {
        "machineType": "e2-medium",
        "disks": [{"boot": True, "autoDelete": True, "initializeParams": {"sourceImage": image}}],
        "networkInterfaces": [{"network": "global/networks/default"}],
    }
    body: dict[str, Any] = {"name": "web", "properties": properties}
    operation = compute.instanceTemplates().insert(project=project, body=body).execute()
    operation = compute.globalOperations().wait(project=project, operation=operation["name"]).execute()

    body = {"name": "web", "baseInstanceName": "web", "instanceTemplate": operation["targetLink"], "targetSize": 3}
    operation = compute.instanceGroupManagers().insert(project=project, zone=ZONE, body=body).execute()
    operation = compute.zoneOperations().wait(project=project, zone=ZONE, operation=operation["name"]).execute()
    assert operation["status"] == "DONE"
    return "web"


def test_a_cluster_is_created(project: str) -> None:
    gke = discovery.build("container", "v1").projects().locations()
    parent = f"projects/{project}/locations/{ZONE}"

    body = {"cluster": {"name": "prod", "initialNodeCount": 1}}
    operation = gke.clusters().create(parent=parent, body=body).execute()
    while operation["status"] != "DONE":
        time.sleep(0.05)
        operation = gke.operations().get(name=f"{parent}/operations/{operation['name']}").execute()

    assert gke.clusters().get(name=f"{parent}/clusters/prod").execute()["status"] == "RUNNING"


def test_list_next_follows_short_pages(compute: Any, project: str, group: str, add_fault: Callable[..., None]) -> None:
    add_fault({"method": "compute.instances.list"}, page=1)

    pages = []
    request = compute.instances().list(project=project, zone=ZONE, filter=f"name eq {group}-.*")
    while request is not None:
        page = request.execute()
        pages.append(len(page["items"]))
        request = compute.instances().list_next(request, page)

    assert pages == [1, 1, 1]


def test_each_call_of_a_batch_has_its_own_answer(
    compute: Any, project: str, group: str, add_fault: Callable[..., None]
) -> None:
    add_fault({"method": "compute.networks.get"}, reply={"status": 503})
    answers: dict[str, object] = {}

    def record(call: str, response: Any, error: HttpError | None) -> None:
        answers[call] = error.status_code if error else response["name"]

    batch = compute.new_batch_http_request(callback=record)
    groups = compute.instanceGroupManagers()
    batch.add(groups.get(project=project, zone=ZONE, instanceGroupManager=group), request_id="found")
    batch.add(groups.get(project=project, zone=ZONE, instanceGroupManager="other"), request_id="missing")
    batch.add(compute.networks().get(project=project, network="default"), request_id="faulted")
    batch.execute()

    assert answers == {"found": group, "missing": 404, "faulted": 503}
