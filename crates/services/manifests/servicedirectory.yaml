title: Service Directory
must_be_enabled: true
versions:
  v1:
    methods: &methods
      - '\.namespaces\.(services\.)?(?!resolve)\w+$'
    terraform: [SERVICE_DIRECTORY]
  v1beta1:
    methods: *methods
