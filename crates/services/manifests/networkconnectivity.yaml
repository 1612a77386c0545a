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
