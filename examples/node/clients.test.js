// @google-cloud/compute and @google-cloud/container. Run: fauxzone exec -- npm test

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import compute from "@google-cloud/compute";
import container from "@google-cloud/container";

const emulator = process.env.FAUXZONE_URL;
assert(emulator, "these tests would reach Google; run them as `fauxzone exec -- npm test`");

const zone = "us-central1-a";

/** @param {object} fault A rule or a preset. */
async function addFault(fault) {
  const response = await fetch(`${emulator}/_fauxzone/v1/faults`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fault),
  });
  assert(response.ok, await response.text());
}

test("a group's instances are listed in pages", async () => {
  const project = "node-groups";
  const sourceImage = "projects/debian-cloud/global/images/family/debian-12";
  const properties = {
    machineType: "e2-medium",
    disks: [{ boot: true, autoDelete: true, initializeParams: { sourceImage } }],
    networkInterfaces: [{ network: "global/networks/default" }],
  };
  const [template] = await new compute.InstanceTemplatesClient().insert({
    project,
    instanceTemplateResource: { name: "web", properties },
  });
  const [{ targetLink }] = await new compute.GlobalOperationsClient().wait({
    project,
    operation: template.latestResponse.name,
  });
  const [group] = await new compute.InstanceGroupManagersClient().insert({
    project,
    zone,
    instanceGroupManagerResource: { name: "web", baseInstanceName: "web", instanceTemplate: targetLink, targetSize: 5 },
  });
  await new compute.ZoneOperationsClient().wait({ project, zone, operation: group.latestResponse.name });

  const statuses = [];
  const instances = new compute.InstancesClient();
  for await (const instance of instances.listAsync({ project, zone, maxResults: 2 }, { autoPaginate: false })) {
    statuses.push(instance.status);
  }

  assert.deepEqual(statuses, Array(5).fill("RUNNING"));
});

test("a node pool can name an instance group that is gone", async () => {
  const project = "node-clusters";
  const parent = `projects/${project}/locations/${zone}`;
  const gke = new container.ClusterManagerClient();
  let [operation] = await gke.createCluster({ parent, cluster: { name: "prod", initialNodeCount: 1 } });
  while (operation.status !== "DONE") {
    await sleep(50);
    [operation] = await gke.getOperation({ name: `${parent}/operations/${operation.name}` });
  }

  await addFault({ preset: "dangling-igm", with: { project } });

  const [cluster] = await gke.getCluster({ name: `${parent}/clusters/prod` });
  const instanceGroupManager = cluster.nodePools?.[0].instanceGroupUrls?.[0].split("/").pop();
  assert.equal(cluster.status, "RUNNING");
  await assert.rejects(
    new compute.InstanceGroupManagersClient().get({ project, zone, instanceGroupManager }),
    /was not found/,
  );
});
