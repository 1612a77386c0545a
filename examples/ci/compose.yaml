# docker compose run --rm terraform
services:
  fauxzone:
    image: fauxzone
    build: ../..
    ports:
      - 127.0.0.1:8787:8787

  terraform:
    image: hashicorp/terraform:1.15
    depends_on:
      fauxzone:
        condition: service_healthy
    environment:
      FAUXZONE_URL: http://fauxzone:8787
    volumes:
      - ..:/examples:ro
    working_dir: /tmp
    entrypoint: [sh, -ec]
    command:
      - |
        command -v curl || apk add --no-cache curl
        . /examples/ci/connect.sh
        cp /examples/gke-cluster/main.tf .
        terraform init
        terraform apply -auto-approve
        terraform plan -detailed-exitcode
