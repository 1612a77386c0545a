title: Organization Policy
must_be_enabled: true
versions:
  v2:
    methods:
      - '\.policies\.'
    terraform: [ORG_POLICY]
explicit_presence:
  GoogleCloudOrgpolicyV2PolicySpecPolicyRule: all
