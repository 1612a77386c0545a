title: Cloud Identity-Aware Proxy
must_be_enabled: true
open_ended_methods: '^iap\.\w+Iam'
versions:
  v1:
    methods:
      - '^iap\.\w+Iam'
    terraform: [IAP]
