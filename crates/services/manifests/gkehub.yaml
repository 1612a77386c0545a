title: GKE Hub
must_be_enabled: true
versions:
  v1:
    methods: &methods
      - '\.(features|fleets|memberships|scopes|scopes\.rbacrolebindings)\.\w+$'
      - 'operations\.get'
    terraform: [GKE_HUB, GKE_HUB2]
  v1beta:
    methods: *methods
explicit_presence:
  SecurityPostureConfig: all
