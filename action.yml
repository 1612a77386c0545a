name: fauxzone
description: Start a local Compute Engine and GKE API, and point the job's later steps at it.
inputs:
  scenario:
    description: A scenario's path, built-in name or text.
  project:
    description: The clients' default project.
    default: demo
  direct:
    description: Hosts that later steps reach without the emulator's proxy, separated by commas.
  port:
    description: The loopback port to listen on.
    default: "8787"
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/start.sh"'
      env:
        INPUT_SCENARIO: ${{ inputs.scenario }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_DIRECT: ${{ inputs.direct }}
        INPUT_PORT: ${{ inputs.port }}
