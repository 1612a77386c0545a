title: Cloud Billing
versions:
  v1:
    methods:
      - '\.projects\.\w+BillingInfo'
      - '\.billingAccounts\.testIamPermissions'
    terraform: [CLOUD_BILLING]
protos:
  - google/cloud/billing/v1/cloud_billing.proto
