"""google-cloud-compute and google-cloud-container."""

import time
from collections.abc import Callable

import pytest
from google.api_core import exceptions
from google.cloud import compute_v1, container_v1

ZONE = "us-central1-a"


def create_group(project: str, size: int) -> None:
    properties = compute_v1.InstanceProperties(
        machine_type="e2-medium",
        disks=[
            compute_v1.AttachedDisk(
                boot=True,
                auto_delete=True,
                initialize_params={"source_image": "projects/debian-cloud/global/images/family/debian-12"},
            )
        ],
        network_interfaces=[compute_v1.NetworkInterface(network="global/networks/default")],
    )
    template = compute_v1.InstanceTemplate(name="web", properties=properties)
    compute_v1.InstanceTemplatesClient().insert(project=project, instance_template_resource=template).result()

    group = compute_v1.InstanceGroupManager(
        name="web", base_instance_name="web", instance_template="global/instanceTemplates/web", target_size=size
    )
    groups = compute_v1.InstanceGroupManagersClient()
    groups.insert(project=project, zone=ZONE, instance_group_manager_resource=group).result()


def create_cluster(gke: container_v1.ClusterManagerClient, parent: str) -> container_v1.Operation:
    operation = gke.create_cluster(parent=parent, cluster=container_v1.Cluster(name="prod", initial_node_count=2))
    while operation.status != container_v1.Operation.Status.DONE:
        time.sleep(0.05)
        operation = gke.get_operation(name=f"{parent}/operations/{operation.name}")
    return operation


def test_a_groups_instances_are_listed_in_pages(project: str) -> None:
    create_group(project, size=5)

    pager = compute_v1.InstancesClient().list({"project": project, "zone": ZONE, "max_results": 2})

    assert [len(page.items) for page in pager.pages] == [2, 2, 1]


def test_a_cluster_stands_on_an_instance_group(project: str) -> None:
    gke = container_v1.ClusterManagerClient()
    parent = f"projects/{project}/locations/{ZONE}"
    create_cluster(gke, parent)

    cluster = gke.get_cluster(name=f"{parent}/clusters/prod")
    name = cluster.node_pools[0].instance_group_urls[0].rsplit("/", 1)[1]
    group = compute_v1.InstanceGroupManagersClient().get(project=project, zone=ZONE, instance_group_manager=name)

    assert cluster.status == container_v1.Cluster.Status.RUNNING
    assert group.target_size == 2


def test_a_failed_operation_raises(project: str, add_fault: Callable[..., None]) -> None:
    add_fault(
        {"method": "compute.instanceGroupManagers.insert"},
        outcome={"code": "QUOTA_EXCEEDED", "status": 403, "message": "Quota 'INSTANCE_GROUPS' exceeded."},
    )

    with pytest.raises(exceptions.Forbidden, match="INSTANCE_GROUPS"):
        create_group(project, size=1)


def test_a_stockout_is_reported_in_the_operation(project: str, add_fault: Callable[..., None]) -> None:
    add_fault({"method": "container.clusters.create"}, outcome={"code": "GCE_STOCKOUT", "message": "No machines."})

    operation = create_cluster(container_v1.ClusterManagerClient(), f"projects/{project}/locations/{ZONE}")

    assert operation.error.message == "No machines."


@pytest.mark.parametrize("transport", ["grpc", "rest"])
def test_a_pool_takes_its_own_settings_back(project: str, transport: str) -> None:
    gke = container_v1.ClusterManagerClient(transport=transport)
    parent = f"projects/{project}/locations/{ZONE}"
    create_cluster(gke, parent)
    name = f"{parent}/clusters/prod/nodePools/default-pool"
    settings = gke.get_node_pool(name=name).upgrade_settings

    gke.update_node_pool({"name": name, "upgrade_settings": settings})

    assert gke.get_node_pool(name=name).upgrade_settings.strategy == container_v1.NodePoolUpdateStrategy.SURGE


def test_a_broken_connection_is_retried(project: str, add_fault: Callable[..., None]) -> None:
    add_fault({"method": "container.clusters.get", "times": 1}, reply={"transport": "reset"})

    with pytest.raises(exceptions.NotFound, match="clusters/none"):
        container_v1.ClusterManagerClient().get_cluster(name=f"projects/{project}/locations/{ZONE}/clusters/none")
