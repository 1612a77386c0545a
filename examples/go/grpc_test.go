package example

import (
	"testing"
	"time"

	"fauxzone"

	container "cloud.google.com/go/container/apiv1"
	"cloud.google.com/go/container/apiv1/containerpb"
)

func TestAClusterIsProvisioningUntilTheClockMoves(t *testing.T) {
	emulator := fauxzone.Start(t)
	emulator.SetTiming("manual")
	gke := must(container.NewClusterManagerClient(t.Context()))
	defer gke.Close()
	status := func() containerpb.Cluster_Status {
		return must(gke.GetCluster(t.Context(), &containerpb.GetClusterRequest{Name: parent + "/clusters/prod"})).Status
	}

	cluster := &containerpb.Cluster{Name: "prod", NodePools: []*containerpb.NodePool{{Name: "a", InitialNodeCount: 1}}}
	must(gke.CreateCluster(t.Context(), &containerpb.CreateClusterRequest{Parent: parent, Cluster: cluster}))
	before := status()
	emulator.Advance(time.Hour)
	emulator.AddFault(`{"when": {"method": "container.clusters.get", "times": 1}, "reply": {"status": 503}}`)
	after := status()

	if before != containerpb.Cluster_PROVISIONING || after != containerpb.Cluster_RUNNING {
		t.Errorf("the cluster was %v and then %v", before, after)
	}
	if reads := emulator.Journal("container.clusters.get"); len(reads) != 3 {
		t.Errorf("got %d reads, want two and one retry", len(reads))
	}
}
