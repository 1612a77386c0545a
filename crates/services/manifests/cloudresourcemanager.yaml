title: Cloud Resource Manager
regional_hosts: true
open_ended_methods: '\.tagBindings\.delete'
versions:
  v1:
    methods:
      - 'manager\.(projects|operations|liens)\.'
      - 'organizations\.(get$|search|\w+Iam)'
      - '\.(clear|get|getEffective|list|set)OrgPolic'
    terraform: [RESOURCE_MANAGER]
  v3:
    methods:
      - 'manager\.(projects|operations|liens|tagKeys|tagValues|tagBindings)\.'
      - 'manager\.folders\.(?!\w+Boundary)\w+$'
      - 'organizations\.(get$|search|\w+Iam)'
    terraform: [RESOURCE_MANAGER_V3, TAGS]
protos:
  - google/cloud/resourcemanager/v3/folders.proto
  - google/cloud/resourcemanager/v3/organizations.proto
  - google/cloud/resourcemanager/v3/projects.proto
  - google/cloud/resourcemanager/v3/tag_bindings.proto
  - google/cloud/resourcemanager/v3/tag_keys.proto
  - google/cloud/resourcemanager/v3/tag_values.proto

package: google.cloud.resourcemanager
collections:
  folders:
    actions: [create, patch, delete, undelete]
    id: null
    immutable: [parent]
    needs_mask: false # The Terraform provider sends none.
    deleted_state: DELETE_REQUESTED
  tagKeys: &tags
    id: null
    immutable: [parent, purpose, purposeData, shortName]
    delete_returns_it: true
  tagValues: *tags
