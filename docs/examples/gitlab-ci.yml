# Add to .gitlab-ci.yml, with STILLTRUE naming your copy of stilltrue.
stilltrue:
  image: python:3.13
  variables:
    GIT_DEPTH: 0 # citations are graded against history
    STILLTRUE: git+https://example.com/OWNER/stilltrue@REV
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - pip install --quiet "$STILLTRUE"
  script:
    # The reports hold every finding, because GitLab compares them with the target branch's.
    - stilltrue check --format gitlab --output gl-code-quality.json || true
    - stilltrue check --format junit --output stilltrue.xml || true
    # Fail on what this merge request or push adds. Remove --since to fail on everything.
    - stilltrue check --since "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality.json
      junit: stilltrue.xml
