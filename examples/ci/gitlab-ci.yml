# Copy this to .gitlab-ci.yml, and connect.sh to the repository's root.
# Set the CI/CD variable FAUXZONE_IMAGE to where you pushed the image.
apply:
  image:
    name: hashicorp/terraform:1.15
    entrypoint: [""]
  services:
    - name: $FAUXZONE_IMAGE
      alias: fauxzone
  variables:
    FAUXZONE_URL: http://fauxzone:8787
  script:
    - apk add --no-cache curl
    - . ./connect.sh
    - terraform init
    - terraform apply -auto-approve
    - terraform plan -detailed-exitcode
  after_script:
    - curl -fsS "$FAUXZONE_URL/_fauxzone/v1/journal?format=har" -o journal.har
  artifacts:
    when: on_failure
    paths: [journal.har]
