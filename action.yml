name: repomem
description: Check a repository's team memory, or else its agent instructions, and annotate the pull request.
branding:
  icon: book-open
  color: blue

inputs:
  root:
    description: The memory folder.
    default: .repomem/memory
  strict:
    description: Fail on warnings too.
    default: "false"
  no-drafts:
    description: Fail while any entry is a draft.
    default: "false"
  comment:
    description: "Keep the review in one pull-request comment. Needs `pull-requests: write`."
    default: "false"
  token:
    description: The token for that comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install repomem from the action's own checkout
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/repomem"
        bin="$RUNNER_TEMP/repomem/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/repomem/Scripts"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "command=$bin/repomem" >> "$GITHUB_OUTPUT"

    - name: Validate and review
      id: validate
      shell: bash
      env:
        REPOMEM: ${{ steps.install.outputs.command }}
        MEMORY_ROOT: ${{ inputs.root }}
        STRICT: ${{ inputs.strict }}
        NO_DRAFTS: ${{ inputs.no-drafts }}
      run: |
        flags=(--format github)
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        # A mistyped `root` must fail, so only the default one may be missing.
        command=validate
        if [ "$MEMORY_ROOT" = .repomem/memory ] && [ ! -d "$MEMORY_ROOT" ]; then command=audit; fi
        if [ "$NO_DRAFTS" = true ] && [ $command = validate ]; then flags+=(--no-drafts); fi
        if [ -n "${GITHUB_BASE_REF:-}" ]; then
          base="origin/$GITHUB_BASE_REF"
          flags+=(--base "$base")
          # The summary needs no token, so it works for forks too.
          review="$RUNNER_TEMP/repomem-review.md"
          if [ $command = validate ] && PYTHONUTF8=1 "$REPOMEM" review --base "$base" > "$review"; then
            cat "$review" >> "$GITHUB_STEP_SUMMARY"
            echo "review=$review" >> "$GITHUB_OUTPUT"
          fi
        fi
        "$REPOMEM" $command "${flags[@]}"

    - name: Comment
      id: comment
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.validate.outputs.review }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REVIEW: ${{ steps.validate.outputs.review }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours='.[] | select(.user.type == "Bot" and (.body | startswith("<!-- repomem review -->"))) | .id'
        id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | sed -n 1p) || true
        if [ -n "$id" ]; then
          request=(--method PATCH "$issues/comments/$id")
        else
          request=(--method POST "$issues/$NUMBER/comments")
        fi
        gh api --silent "${request[@]}" --field "body=@$REVIEW" ||
          echo "::notice title=repomem::This token cannot comment; the review is in the job summary."
