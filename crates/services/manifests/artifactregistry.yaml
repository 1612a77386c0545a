title: Artifact Registry
must_be_enabled: true
versions:
  v1:
    methods:
      - '\.repositories\.\w+$'
      - 'operations\.get'
    terraform: [ARTIFACT_REGISTRY]
