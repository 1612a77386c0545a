title: Network Services
must_be_enabled: true
versions:
  v1:
    methods: &methods
      - '\.(gateways|tlsRoutes)\.\w+$'
      - 'operations\.get'
    terraform: [NETWORK_SERVICES]
  v1beta1:
    methods: *methods
