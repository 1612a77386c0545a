# Copy this to .github/workflows/, and connect.sh to the repository's root.
# Set the repository variable FAUXZONE_IMAGE to where you pushed the image.
name: Terraform against fauxzone
on: [push, pull_request]

jobs:
  apply:
    runs-on: ubuntu-latest
    services:
      fauxzone:
        image: ${{ vars.FAUXZONE_IMAGE }}
        ports:
          - 8787:8787
    env:
      FAUXZONE_URL: http://localhost:8787
    steps:
      - uses: actions/checkout@v5
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - name: Apply, and expect an empty plan
        run: |
          . ./connect.sh
          terraform init
          terraform apply -auto-approve
          terraform plan -detailed-exitcode
      - name: Show the calls
        if: failure()
        run: curl -fsS "$FAUXZONE_URL/_fauxzone/v1/journal?format=jsonl&bodies=false"
