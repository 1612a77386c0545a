title: Serverless VPC Access
must_be_enabled: true
versions:
  v1:
    methods: &methods
      - '\.connectors\.'
      - 'operations\.get'
    terraform: [VPC_ACCESS]
  v1beta1:
    methods: *methods
