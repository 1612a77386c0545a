title: Identity and Access Management (IAM)
versions:
  v1:
    methods:
      - '\.serviceAccounts\.(keys\.)?\w+$'
      - 's\.roles\.'
      - '\.workloadIdentityPools\.(?!.*(keys|workloadSources))'
    terraform: [IAM, IAM_BETA]
protos:
  - google/iam/admin/v1/iam.proto

package: google.iam
collections:
  workloadIdentityPools:
    actions: &actions [create, patch, delete, undelete]
    id: &pool_id '[a-z0-9-]{4,32}'
    immutable: [mode]
    defaults: {state: ACTIVE}
    numbered: true
    deleted_state: DELETED
  providers:
    actions: *actions
    id: *pool_id
    nested: true
    immutable: [mode]
    defaults: {state: ACTIVE}
    numbered: true
    deleted_state: DELETED
  # A trust domain's namespaces, and their managed identities.
  namespaces: &member
    actions: *actions
    nested: true
    immutable: [mode]
    defaults: {state: ACTIVE}
    numbered: true
    deleted_state: DELETED
  managedIdentities: *member
