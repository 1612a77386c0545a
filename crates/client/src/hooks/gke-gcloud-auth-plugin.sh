#!/bin/sh
# Stands in for Google's plugin of this name, which gives kubectl the access token.
echo '{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": {"token": "fauxzone"}}'
