name: stilltrue
description: Check the claims that a repository makes about itself.
branding:
  icon: check-circle
  color: green

inputs:
  since:
    description: Fail only on what is new since the merge base with this ref.
    default: ""
  args:
    description: More arguments for `stilltrue check`, separated by white space.
    default: ""
  sarif-file:
    description: Also write every finding, old or new, to this SARIF file.
    default: ""
  working-directory:
    description: The folder that holds the checkout.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install stilltrue
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/stilltrue"
        "$RUNNER_TEMP/stilltrue/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    # Inputs reach the script as variables, so that a branch's name cannot become a command.
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -a more <<<"${ARGS//$'\n'/ }"
        check=("$RUNNER_TEMP/stilltrue/bin/stilltrue" check "${more[@]}")
        status=0
        "${check[@]}" ${SINCE:+"--since=$SINCE"} --format github || status=$?
        if [ -n "$SARIF_FILE" ]; then
          # Without --since: code scanning closes every alert that an upload leaves out.
          "${check[@]}" --format sarif --output "$SARIF_FILE" || [ -s "$SARIF_FILE" ] || status=2
        fi
        exit "$status"
