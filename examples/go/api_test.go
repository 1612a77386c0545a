// Package example shows Go tests against fauxzone. With the command on PATH, run: go test
package example

import (
	"errors"
	"path"
	"slices"
	"testing"
	"time"

	"fauxzone"

	"google.golang.org/api/compute/v1"
	"google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"
)

const (
	project = "demo"
	zone    = "us-central1-a"
	parent  = "projects/" + project + "/locations/" + zone
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAGroupsInstancesAreListedInPages(t *testing.T) {
	fauxzone.Start(t)
	gce := must(compute.NewService(t.Context()))

	image := &compute.AttachedDiskInitializeParams{SourceImage: "projects/debian-cloud/global/images/family/debian-12"}
	template := &compute.InstanceTemplate{Name: "web", Properties: &compute.InstanceProperties{
		MachineType:       "e2-medium",
		Disks:             []*compute.AttachedDisk{{Boot: true, AutoDelete: true, InitializeParams: image}},
		NetworkInterfaces: []*compute.NetworkInterface{{Network: "global/networks/default"}},
	}}
	operation := must(gce.InstanceTemplates.Insert(project, template).Do())
	link := must(gce.GlobalOperations.Wait(project, operation.Name).Do()).TargetLink

	group := &compute.InstanceGroupManager{Name: "web", BaseInstanceName: "web", InstanceTemplate: link, TargetSize: 5}
	operation = must(gce.InstanceGroupManagers.Insert(project, zone, group).Do())
	must(gce.ZoneOperations.Wait(project, zone, operation.Name).Do())

	var sizes []int
	err := gce.Instances.List(project, zone).MaxResults(2).Pages(t.Context(), func(page *compute.InstanceList) error {
		sizes = append(sizes, len(page.Items))
		return nil
	})
	if err != nil || !slices.Equal(sizes, []int{2, 2, 1}) {
		t.Fatalf("got pages of %v and error %v, want pages of 2, 2 and 1", sizes, err)
	}
}

func TestANodePoolCanNameAGroupThatIsGone(t *testing.T) {
	emulator := fauxzone.Start(t)
	gce := must(compute.NewService(t.Context()))
	gke := must(container.NewService(t.Context())).Projects.Locations

	request := &container.CreateClusterRequest{Cluster: &container.Cluster{Name: "prod", InitialNodeCount: 1}}
	operation := must(gke.Clusters.Create(parent, request).Do())
	for operation.Status != "DONE" {
		time.Sleep(50 * time.Millisecond)
		operation = must(gke.Operations.Get(parent + "/operations/" + operation.Name).Do())
	}

	emulator.AddFault(`{"preset": "dangling-igm"}`)

	pool := must(gke.Clusters.Get(parent + "/clusters/prod").Do()).NodePools[0]
	_, err := gce.InstanceGroupManagers.Get(project, zone, path.Base(pool.InstanceGroupUrls[0])).Do()
	var refusal *googleapi.Error
	if !errors.As(err, &refusal) || refusal.Code != 404 {
		t.Fatalf("got %v, want a 404", err)
	}
}
