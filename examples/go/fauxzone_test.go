// Package example shows Go tests against fauxzone. Run: fauxzone exec -- go test ./...
package example

import (
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"testing"
)

const zone = "us-central1-a"

func TestMain(m *testing.M) {
	if os.Getenv("FAUXZONE_URL") == "" {
		log.Fatal("these tests would reach Google; run them as `fauxzone exec -- go test ./...`")
	}
	m.Run()
}

// addFault gives the emulator a rule or a preset, written as JSON.
func addFault(t *testing.T, fault string) {
	t.Helper()
	url := os.Getenv("FAUXZONE_URL") + "/_fauxzone/v1/faults"
	response, err := http.Post(url, "application/json", strings.NewReader(fault))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		body, _ := io.ReadAll(response.Body)
		t.Fatalf("the fault was refused: %s", body)
	}
}
