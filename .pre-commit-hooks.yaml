# A change to code, or a deletion, breaks claims in files that the commit does not touch.
# So these two hooks run on every commit, and look at the whole repository.
- id: stilltrue
  name: stilltrue
  description: Check the claims that the repository makes about itself.
  entry: stilltrue check
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: stilltrue-fix
  name: stilltrue --fix
  description: Apply the safe fixes, and report the drift that is left.
  entry: stilltrue check --fix
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: stilltrue-records
  name: stilltrue records
  description: Validate the decision record in a commit message.
  entry: stilltrue record hook commit-msg
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
