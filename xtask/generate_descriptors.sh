#!/usr/bin/env bash
# Compiles Google's protos for the gRPC services into openapi/descriptors.binpb. Only their shape carries over: a
# descriptor holds no comments. Needs npm and Python.
set -euo pipefail
output=$(cd "$(dirname "$0")/.." && pwd)/openapi/descriptors.binpb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m venv tools
tools/bin/pip install --quiet --disable-pip-version-check grpcio-tools==1.86.0
mkdir all container
tar -xzf "$(npm pack --silent google-proto-files@6.0.1)" -C all --strip-components 1
# GKE's own package is released more often.
tar -xzf "$(npm pack --silent @google-cloud/container@7.4.0)" -C container --strip-components 3

tools/bin/python -m grpc_tools.protoc -I container -I all --include_imports --descriptor_set_out "$output" \
  google/container/{v1,v1beta1}/cluster_service.proto \
  google/api/serviceusage/v1/serviceusage.proto \
  google/cloud/billing/v1/cloud_billing.proto \
  google/cloud/kms/v1/service.proto \
  google/cloud/resourcemanager/v3/{projects,tag_bindings,tag_keys,tag_values}.proto \
  google/cloud/secretmanager/v1/service.proto \
  google/iam/admin/v1/iam.proto \
  google/iam/credentials/v1/iamcredentials.proto \
  google/pubsub/v1/pubsub.proto \
  google/rpc/error_details.proto
