title: Network Connectivity
must_be_enabled: true
versions:
  v1:
    methods: &methods
      - '\.(hubs|hubs\.groups|spokes|internalRanges)\.\w+$'
      - 'operations\.get'
    terraform: [NETWORK_CONNECTIVITY, NETWORK_CONNECTIVITYV1]
  v1beta:
    shaped_like: v1 # Clients call this version, and the wheel has no document of it.
    methods: *methods

package: google.cloud.networkconnectivity
collections:
  groups:
    actions: [patch]
    nested: true
    defaults: {state: ACTIVE}
    uid: uid
    needs_mask: false
  hubs:
    immutable: [policyMode, presetTopology]
    defaults: {exportPsc: false, policyMode: PRESET, presetTopology: MESH, state: ACTIVE}
    uid: uniqueId
    needs_mask: false
  internalRanges:
    required: [network]
    immutable: [immutable, network]
    references:
      network: global/networks
    needs_mask: false
  spokes:
    required: [hub]
    immutable: [group, hub]
    defaults: {state: ACTIVE}
    references:
      hub: locations/global/hubs
      linkedInterconnectAttachments.uris: interconnectAttachments
      linkedProducerVpcNetwork.network: global/networks
      linkedRouterApplianceInstances.instances.virtualMachine: instances
      linkedVpcNetwork.uri: global/networks
      linkedVpnTunnels.uris: vpnTunnels
    uid: uniqueId
    needs_mask: false
