# What the examples' variables are set to. They name what scenario.yaml makes.

# For any example that gives one of these no default.
required:
  accepted_project: accepted
  additional_ip_pod_range: more-pods
  additional_ip_pod_range_subnetwork: second
  autoscaling_cpu: [{target: 0.6, predictive_method: NONE}]
  autoscaling_enabled: true
  backend: projects/demo/zones/us-central1-a/instanceGroups/given
  compute_engine_service_account: &account given-account@demo.iam.gserviceaccount.com
  credentials_path: credentials.json
  domain: example.com
  enable_k8s_beta_apis: []
  fleet_project_id: demo
  host_project: demo
  host_project_id: demo
  ip_range_pods: pods
  ip_range_services: services
  key: key
  keyring: ring
  labels: {team: platform}
  local_network: &network https://www.googleapis.com/compute/v1/projects/demo/global/networks/given
  members: ["user:one@example.com"]
  min_replicas: 1
  network: given
  network_01_name: first
  network_02_name: second
  network_name: made
  network_project_id: demo
  num_instances: 2
  org_id: "123456789012"
  peer_network: https://www.googleapis.com/compute/v1/projects/demo/global/networks/other
  private_service_connect_producer_project_id: producer
  project: demo
  project_id: demo
  project_id_1: service
  region: us-central1
  registry_project_ids: [demo]
  rejected_project: rejected
  router_name: given
  service_account: *account
  service_project: service
  service_project_id: service
  stack_type: IPV4_IPV6
  static_ips: [10.0.0.10, 10.0.0.11]
  subnet: &subnet https://www.googleapis.com/compute/v1/projects/demo/regions/us-central1/subnetworks/given
  subnet_1: *subnet
  subnet_2: https://www.googleapis.com/compute/v1/projects/demo/regions/us-central1/subnetworks/other
  subnetwork: given
  subnetwork_project: demo
  tags: [web]
  target_size: 2
  user_a: "user:one@example.com"
  user_b: "user:two@example.com"
  zones: [us-central1-a]

# For an example that wants another form of a value, whose default will not do, or whose own file holds a placeholder.
examples:
  bastion-host/two_service_example: {network: *network}
  cloud-nat/nat_with_compute_engine: {network: *network}
  cloud-nat/nat_with_gke: {network: *network, subnet: projects/demo/regions/us-east4/subnetworks/east}
  kubernetes-engine/island_cluster_anywhere_in_gcp_design:
    ncc_hub_project_id: demo
    ncc_hub_name: hub
    primary_net_name: given
    primary_subnet: projects/demo/regions/us-central1/subnetworks/given
    gke_spokes:
      - {project_id: spoke-one, cluster_name: spoke, private_nat_subnet_cidr: 100.65.1.0/24, spoke_netmap_subnet: 10.244.0.0/28}
  kubernetes-engine/island_cluster_with_vm_router: {primary_subnet: projects/demo/regions/us-central1/subnetworks/given}
  kubernetes-engine/node_pool: {cluster_name_suffix: -a}
  kubernetes-engine/simple_regional_with_ipv6: {network: dual, subnetwork: dual}
  lb-http/shared-vpc: {network: made, subnetwork: made}
  lb-internal/simple: {service_account: {email: *account, scopes: [cloud-platform]}}
  network/hierarchical-firewall-policy: {folder1: "1001", folder2: "1002", folder3: "1003"}
  network/packet_mirroring: {network: *network}
  network/submodule_svpc_access: {service_project_number: "496268734597"}
  vm/instance_template/additional_disks: &inside {subnetwork: given}
  vm/instance_template/alias_ip_range: *inside
  vm/instance_template/encrypted_disks: *inside
  vm/instance_template/simple: *inside
  vm/mig/full: *inside
  vm/preemptible_and_regular_instance_templates/simple: *inside
  vm/umig/full: *inside
