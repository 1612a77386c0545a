title: Certificate Manager
must_be_enabled: true
versions:
  v1:
    methods:
      - '\.(certificates|certificateMaps|dnsAuthorizations|trustConfigs)\.'
      - 'operations\.get'
    terraform: [CERTIFICATE_MANAGER]

package: google.cloud.certificatemanager
collections:
  certificateMapEntries:
    nested: true
    defaults: {state: ACTIVE}
    references:
      certificates: locations/global/certificates
  certificateMaps: {}
  certificates:
    immutable: [managed, scope]
    references:
      managed.dnsAuthorizations: locations/global/dnsAuthorizations
  dnsAuthorizations:
    required: [domain]
    immutable: [domain, type]
  trustConfigs:
    id: '[a-z0-9-]{1,63}'
