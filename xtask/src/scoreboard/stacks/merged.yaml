# The changes that `cargo xtask merged` rehearses. docs/rehearse.md says how they were chosen, and merged.rs what each key means.

- repository: llvm/llvm-zorg
  folder: premerge
  providers: {google: [6.43.0], helm: [2.17.0], http: [3.5.0], kubernetes: [2.35.1 = kubernetes 2.38.0], local: [2.5.3], random: [3.7.2]}
  commits:
    - f5356de172cc7249e9d514662b40964eecccf8e0
    - a6c40d8b3476be0f4c613332b0a1e4d4748c640d
    - 8c86c22e46947f3a7c0de34e399cf65561862e36
    - 2f6fb3cd6318f1b60412a1949be2efd27d7d860a
    - b6512fa9e017a3958ec7a976e304d5f4ef6cfea5

- repository: istio/test-infra
  folder: infra/gcp/istio-prow-build
  providers: {google: [6.9.0 = google 6.10.0], google-beta: [6.9.0 = google-beta 5.45.2]}
  # The changes grant access to another stack's secrets. This is what their reports ask for.
  arguments:
    - --scenario
    - |
      version: 1
      resources:
        - {name: projects/istio-testing/secrets/cf_r2_access_key_id, partial: true}
        - {name: projects/istio-testing/secrets/cf_r2_access_key_secret, partial: true}
        - {name: projects/istio-testing/secrets/cf_r2_access_token, partial: true}
        - {name: projects/istio-testing/secrets/cf_r2_istio-build_credentials, partial: true}
        - {name: projects/istio-testing/secrets/cf_r2_istio-prerelease_credentials, partial: true}
        - {name: projects/istio-testing/secrets/cf_r2_istio-prow_credentials, partial: true}
        - {name: projects/istio-testing/secrets/cf_r2_istio-release_credentials, partial: true}
  commits:
    - 3187aad83980b7bca868d65bdf6b265b8143f447
    - 62202cc23788c6e28e9f6b7d5994784ecf43fa6e
    - cbb29321252e53b4cb555cea1496d88a02ad760b
    - f475d570f146af550b63539130ce4805ad5256be
    - 0c850a8184ab92d574c10429dd4952d355c76b96

- repository: cert-manager/infrastructure
  folder: gcp
  providers: {google: [7.24.0 = google 7.25.0, 7.33.0, 7.35.0 = google 7.33.0, 7.36.0 = google 7.33.0]}
  commits:
    - 87d9342850a5ce7c3610201c47e2d768d453b74a
    - 7bb5eb059515a7ec538ef61654d11e6ab5e93b04
    - 0cd6e498aef866d5970303330b467ef4a8695fc2
    - 9c08abb3059f4c2beb4e519de0e8dbf21bb56f76
    - 03ba931ecdd1c1e044a6b4a07893867dc29de102

- repository: m-lab/terraform-support
  folder: mlab-oti
  providers: {google: [7.3.0]}
  commits:
    - 0cc3c4da28763ef6d6881db721a06599e8d9cb2a
    - 3933af029ba8a784834a75b6332c1ab6293dcb81
    - 4e136e5dc9da859e3c3f40c5a608c69b1aeb70e5
    - 88ee1512bc8b0f254a76ec5d178d114bd36d7f61
    - cea9b5c2792d4d01ff972ba6aaf381b0e050e451

- repository: 2i2c-org/infrastructure
  folder: terraform/gcp
  providers: {google: [7.21.0], google-beta: [7.21.0 = google-beta 7.45.0], kubernetes: [2.38.0]}
  arguments: [--var-file, projects/cloudbank.tfvars]
  commits:
    - 59fce1ff2cb996891ec46c07b5c928333b9a82f3
    - 7fd4835e739357a7c6333e73091b352f5f849387
    - 0a5f31c56df8c414758abf457ea9bec15a1ab8df
    - 36998e0a3b1381a7cb256cf81bef98917f5da6b0
    - a29f222675c8420915d308e623b9514ef0d78e5d

- repository: jupyterhub/mybinder.org-deploy
  folder: terraform/gcp/prod
  providers: {google: [4.63.0 = google 4.63.1], random: [3.3.2 = random 3.4.1]}
  commits:
    - 0887b3b4620f0e41620708280cebd8492a8be1ea
    - 5b7cc4400713cc55190df973b9e4365c9f712db0
    - b7410c70e2279f5ff5048ac8888877862d52c7e4
    - 39d86184e72f5e7964f096348264db94a9d0d942
    - 82d2389abbfb44d46352af9e0272e526e1a45343

# The second batch.
- repository: wmde/wbaas-deploy
  folder: tf/env/production
  providers: {google: [6.29.0], kubernetes: [2.5.0 = kubernetes 2.19.0], random: [3.6.3], tls: [4.0.6 = tls 4.1.0]}
  arguments: [--var, mailgun_api_key=key]
  commits:
    - 2b0167d56aa7e3741a52587b745733cf7124b241
    - 269e355f2f7fa3e837d6653b943b8e46f572d9ac
    - 734fa84697d342141dcdc2f42a1664047a3f0bfa

- repository: google/osv.dev
  folder: deployment/terraform/environments/oss-vdb
  providers: {external: [2.4.0], google: [7.42.0 = google 7.33.0, 7.44.0 = google 7.33.0], google-beta: [7.42.0 = google-beta 7.45.0, 7.44.0 = google-beta 7.45.0], 'null': [3.3.0], random: [3.9.0]}
  commits:
    - 7e03246ea793dd6f35d4d74e38f195f939d284df
    - 6fa32283fd1fb31badae3c0008d05fc2f797aecc
    - 2226269777749375419fcb990a8ff431ad7d5f88

- repository: web-platform-tests/wpt.live
  folder: .
  providers: {external: [2.3.5], google: [4.84.0], google-beta: [4.85.0]}
  commits:
    - 1ff0261e51c7dc8cf0ec49dbd76438d86c26d5b2
    - 9017b2058c13f0e23b4231d319eed79617965dcd
    - e5833546d4365c847bb75312a159209a8d7cd84c

- repository: knative/infra
  folder: infra/gcp
  providers: {google: [4.52.0 = google 4.58.0, 5.40.0 = google 5.41.0], google-beta: [4.52.0 = google-beta 4.85.0, 5.40.0 = google-beta 5.45.2], kubernetes: [2.20.0 = kubernetes 2.23.0, 2.31.0 = kubernetes 2.38.0], 'null': [3.2.1 = null 3.2.4, 3.2.2 = null 3.2.4], random: [3.5.1 = random 3.6.3, 3.6.2 = random 3.6.3], time: [0.9.1 = time 0.13.1, 0.12.0 = time 0.13.1]}
  commits:
    - 5de90de6f2c8e41df66fc148e2fada817241a89e
    - c53706512336bb71fec358b6c87d144c4d4759e5
    - faffc1b5a037ca3ce1030bab69d0c829875438c7

- repository: cal-itp/data-infra
  folder: iac/cal-itp-data-infra/gke/us
  providers: {google: [6.41.0 = google 6.42.0]}
  commits:
    - afa025a597098a67a1be7e3643d9cdf4ba22ebc2
    - e1b182b47bdd099ef4b4a8f2fc943b11d5dac36e
    - 4975b094eaae0d338006267353adefdd1bbc91cd

# The third batch.
- repository: lsst/idf_deploy
  folder: environment/deployments/science-platform/gke
  providers: {google: [7.33.0], google-beta: [7.45.0], kubernetes: [2.38.0], random: [3.7.2]}
  arguments: [--var-file, ../env/production-new-gke.tfvars]
  commits:
    - 8e06891fafeb44644ea2157b7f4b0139d650ee66
    - f806c6b0da30f8272dafb741dec4f1b589a7965b
    - aed7a6054b16458541189ddb44a4b1ae2293c525

- repository: e2b-dev/infra
  folder: iac/provider-gcp
  providers: {external: [2.4.0], google: [6.50.0 = google 6.49.2], google-beta: [6.50.0 = google-beta 7.45.0], random: [3.8.1 = random 3.9.0], time: [0.14.0], tls: [4.3.0]}
  # The values are those of its template, where that has any.
  arguments:
    - '--var=gcp_project_id=e2b-dev'
    - '--var=gcp_region=us-west1'
    - '--var=gcp_zone=us-west1-a'
    - '--var=domain_name=example.com'
    - '--var=bucket_prefix=e2b-dev-'
    - '--var=template_bucket_location=us-west1'
    - '--var=server_cluster_size=3'
    - '--var=server_machine_type=e2-standard-2'
    - '--var=api_cluster_size=1'
    - '--var=api_machine_type=e2-standard-4'
    - '--var=clickhouse_cluster_size=1'
    - '--var=clickhouse_machine_type=e2-standard-4'
    - '--var=client_clusters_config={"default": {"cluster_size": 1, "hugepages_percentage": 80, "machine":{"type":"n1-standard-8","min_cpu_platform":"Intel Skylake"}, "autoscaler": {"size_max": 2, "memory_target": 100, "cpu_target": 0.7}, "boot_disk":{"disk_type":"pd-ssd","size_gb":200}, "cache_disks":{"disk_type":"local-ssd","size_gb":375,"count":1}}}'
    - '--var=build_clusters_config={"default": {"cluster_size": 1, "machine":{"type":"n1-standard-8","min_cpu_platform":"Intel Skylake"}, "boot_disk":{"disk_type":"pd-ssd","size_gb":200}, "cache_disks":{"disk_type":"local-ssd","size_gb":375,"count":1}}}'
  commits:
    - a85cbe0e9162a3451242025350856acb04ddf84d
    - d153bbe9d1e2ccd5e087d7c1dece5b8974175b54
    - 3fe49619d48fb171467b302489f3996f15f1dfc9

- repository: opentargets/terraform-google-opentargets-platform
  folder: .
  providers: {google: [6.49.2], google-beta: [6.49.2 = google-beta 7.45.0], local: [2.5.3], 'null': [3.2.4], random: [3.7.2]}
  arguments: [--var-file, profiles/deployment_context.production-platform]
  files: {credentials/openai_credentials.txt: key}
  commits:
    - 6ffd7602af81bf6fe007b40f1e0c66f88a644a39
    - d021f60e171db6168fa0de40b1b29ac6cdfd8648
    - 6f2023e11906e816088ea8d5c3d9969ba8493ef2

- repository: pytorch/xla
  folder: infra/tpu-pytorch
  providers: {google: [6.16.0 = google 6.18.0], helm: [2.17.0]}
  commits:
    - 1c00dea2c9adb2137903c86b4191e8c247f8fda9
    - ca04583b32f24cf3c292021eb03e7ea5576cc348
    - 420adaa4feac9f9231ee75a92ba5d704f45014fe

- repository: digital-asset/daml
  folder: infra
  providers: {google: [4.46.0], google-beta: [4.46.0 = google-beta 4.85.0], random: [3.4.3 = random 3.6.3], template: [2.2.0]}
  # The next commit deletes the module.
  commits:
    - 7cefef021fd60468e029fe2b432aaf8d588b9918
    - f3a1b465d56c116534848a9ba13248549c4a545d
    - 4027f48a4157296b8d9f0b3617fd53f8640b5ca0
