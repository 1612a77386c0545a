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

package: google.cloud.gkehub
collections:
  features:
    defaults: {resourceState: {state: ACTIVE}}
    needs_mask: false
  fleets:
    defaults: &ready {state: {code: READY}}
    uid: uid
  memberships:
    defaults: *ready
    uid: uniqueId
  rbacrolebindings:
    nested: true
    required: [role]
    defaults: *ready
    uid: uid
  scopes:
    defaults: *ready
    uid: uid
