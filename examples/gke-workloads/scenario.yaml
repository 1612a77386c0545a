version: 1
description: Workloads on a new cluster wait out a stockout, and survive an upgrade.
kubernetes: true
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
  - run: gcloud container clusters get-credentials prod && kubectl config set-context --current --namespace shop

  - fault: {preset: stockout}
  - name: A third pod waits for a node that cannot be made
    run: |
      kubectl scale deployment web --replicas 3
      until fauxzone journal | grep stockout; do sleep 0.2; done
      kubectl get pods --selector app=web --field-selector status.phase=Pending
    expect:
      contains: Pending
      state:
        - {resource: "**/instanceGroupManagers/*", has: {targetSize: 3, currentActions.creating: 1}}
  - clear: all
  - name: It runs once the stockout ends
    run: kubectl rollout status deployment web && kubectl scale deployment web --replicas 2

  - name: An upgrade replaces every node, and the pods come back
    run: |
      gcloud container clusters upgrade prod --node-pool web --image-type UBUNTU_CONTAINERD --quiet
      kubectl get nodes --label-columns cloud.google.com/gke-os-distribution
    expect: {contains: ubuntu, lacks: cos}
  - run: kubectl rollout status deployment web && kubectl rollout status statefulset database

  - run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/clusters/**", count: 0}
        - {resource: "**/instance*/*", count: 0}
        - {resource: "**/networks/main", count: 0}
