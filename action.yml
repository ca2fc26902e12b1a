name: repomem
description: Check a repository's team memory, or else its agent instructions, and annotate the pull request.
branding:
  icon: book-open
  color: blue

inputs:
  root:
    description: The memory folder. By default the job's MEMORY_ROOT, else .repomem/memory.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
  no-drafts:
    description: Fail while any entry is a draft.
    default: "false"
  libraries:
    description: Also check the libraries in this repository, such as each package's memory.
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
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install repomem from the action's own checkout
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container, this Python finds its shared library only by this path.
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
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
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        ROOT: ${{ inputs.root }}
        STRICT: ${{ inputs.strict }}
        NO_DRAFTS: ${{ inputs.no-drafts }}
        LIBRARIES: ${{ inputs.libraries }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        FORCED: ${{ github.event.forced }}
        FIRST_PUSHED: ${{ github.event.commits[0].id }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        warn() {
          echo "::warning title=repomem could not check this change in full::$1"
          printf '> [!WARNING]\n> %s\n\n' "$1" >> "$GITHUB_STEP_SUMMARY"
        }
        is_related() { git merge-base HEAD "$1" > /dev/null 2>&1; }

        # In a container, another user owns the checkout. The action's own is no part of the change.
        echo /.repomem-action/ > "$RUNNER_TEMP/repomem-exclude"
        export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0="$PWD"
        export GIT_CONFIG_KEY_1=core.excludesFile GIT_CONFIG_VALUE_1="$RUNNER_TEMP/repomem-exclude"

        base=${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}
        base=${base:-$QUEUE_BASE}
        if [ "$(git rev-parse --is-shallow-repository 2> /dev/null)" = true ]; then
          warn "The checkout is shallow, so a change that breaks an entry can pass. Give actions/checkout \`fetch-depth: 0\`."
        fi
        if [ "$GITHUB_EVENT_NAME" = push ] && [[ $GITHUB_REF == refs/heads/* ]]; then
          if [ "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ] && [[ $FORCED == true || $BEFORE != *[!0]* ]]; then
            # A new or rewritten branch answers for all that it adds to the default one.
            candidates=("origin/$DEFAULT_BRANCH")
          elif [[ $BEFORE == *[!0]* ]]; then
            # A clone lacks the commit that a forced push replaced.
            git cat-file -e "$BEFORE" 2> /dev/null || GIT_TERMINAL_PROMPT=0 git fetch --quiet origin "$BEFORE" || true
            candidates=("$BEFORE" "$FIRST_PUSHED^")
          else
            candidates=(HEAD) # The first push of all has nothing before it to break.
          fi
          for candidate in "${candidates[@]}"; do
            if [ -z "$base" ] && is_related "$candidate"; then base=$candidate; fi
          done
          if [ -z "$base" ]; then
            warn "This push shares no commit here with what came before it, so nothing counts as new."
          fi
        fi

        export MEMORY_ROOT=${ROOT:-${MEMORY_ROOT:-.repomem/memory}}
        # A mistyped root or a sparse checkout must fail, so only the default root may be missing.
        command=validate
        if [ "$MEMORY_ROOT" = .repomem/memory ] && [ ! -d "$MEMORY_ROOT" ] && [ -z "$(git ls-files "$MEMORY_ROOT")" ]; then
          command=audit
        fi
        flags=(--format github)
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        if [ "$NO_DRAFTS" = true ] && [ $command = validate ]; then flags+=(--no-drafts); fi
        if [ "$LIBRARIES" = true ] && [ $command = validate ]; then flags+=(--libraries); fi
        if [ -n "$base" ]; then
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
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.validate.outputs.review && github.event.pull_request }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REVIEW: ${{ steps.validate.outputs.review }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        if ! command -v gh > /dev/null; then
          echo "::notice title=repomem::This runner has no gh to comment with; the review is in the job summary."
          exit
        fi
        # A personal token has a user. The job's own token and an app's have none, and post as bots.
        author='.user.type == "Bot"'
        if login=$(gh api user --jq .login 2> /dev/null); then author=".user.login == \"$login\""; fi
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours=".[] | select($author and (.body | startswith(\"<!-- repomem review -->\"))) | .id"
        id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | sed -n 1p) || true
        if [ -n "$id" ]; then
          request=(--method PATCH "$issues/comments/$id")
        else
          request=(--method POST "$issues/$NUMBER/comments")
        fi
        gh api --silent "${request[@]}" --field "body=@$REVIEW" ||
          echo "::notice title=repomem::This token cannot comment; the review is in the job summary."
