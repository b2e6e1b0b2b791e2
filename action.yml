name: Plyforge
description: Checks a chess engine, and compares its search and its speed with the base's

inputs:
  build:
    description: The command that builds the engine. For a shell's operators, write sh -c '...'
    required: true
  binary:
    description: The file that it makes, from the folder in which it runs
    required: true
  build-dir:
    description: The folder in which it runs
    default: .
  base:
    description: The revision to compare with. A pull request is checked out merged into this one
    default: HEAD^
  compare-flags:
    description: More flags for `plyforge compare`, separated by spaces
    default: ""
  check:
    description: Whether to run `plyforge check`
    default: "true"
  check-flags:
    description: More flags for `plyforge check`, separated by spaces
    default: ""
  comment:
    description: Whether to keep the report in a comment on the pull request
    default: "true"

outputs:
  reports:
    description: The folder of the Markdown and HTML reports
    value: ${{ steps.places.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Install a release, if this is one
      id: places
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
      run: |
        home=$RUNNER_TEMP/plyforge
        rm -rf "$home/reports" "$home/release"
        mkdir -p "$home/reports" "$home/release" "$home/bin"
        echo "reports=$home/reports" >> "$GITHUB_OUTPUT"
        case $RUNNER_OS-$RUNNER_ARCH in
          Linux-X64) archive=x86_64-unknown-linux-gnu.tar.gz ;;
          Linux-ARM64) archive=aarch64-unknown-linux-gnu.tar.gz ;;
          macOS-X64) archive=x86_64-apple-darwin.tar.gz ;;
          macOS-ARM64) archive=aarch64-apple-darwin.tar.gz ;;
          Windows-X64) archive=x86_64-pc-windows-msvc.zip ;;
          *) archive=none ;;
        esac
        archive=plyforge-${TAG#v}-$archive
        cd "$home/release"
        if [[ $TAG == v[0-9]* ]] && gh release download "$TAG" --repo "$REPOSITORY" --pattern "$archive*"; then
          if [ "$RUNNER_OS" = macOS ]; then shasum -a 256 -c "$archive.sha256"; else sha256sum -c "$archive.sha256"; fi
          if [ "$RUNNER_OS" = Windows ]; then unzip -q "$archive"; else tar -xzf "$archive"; fi
          cp plyforge-*/plyforge* "$home/bin"
        else
          cd "$GITHUB_ACTION_PATH"
          source=$(find Cargo.* bench-suites crates -type f | sort | xargs cat | git hash-object --stdin)
          echo "source=$source" >> "$GITHUB_OUTPUT"
        fi

    - uses: actions/cache/restore@v4
      id: program
      if: steps.places.outputs.source
      with:
        path: ${{ runner.temp }}/plyforge/bin
        key: plyforge-${{ runner.os }}-${{ runner.arch }}-${{ steps.places.outputs.source }}

    - name: Or else build Plyforge
      shell: bash
      run: |
        [ ! -x "$RUNNER_TEMP/plyforge/bin/plyforge" ] || exit 0
        # From here, the engine's own settings for Cargo do not apply.
        cd "$GITHUB_ACTION_PATH"
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --root "$RUNNER_TEMP/plyforge" --path crates/cli

    # Saved now, since a job that fails saves no cache at its end.
    - uses: actions/cache/save@v4
      if: steps.places.outputs.source && steps.program.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/plyforge/bin
        key: ${{ steps.program.outputs.cache-primary-key }}

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/plyforge/builds
        key: plyforge-builds-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: plyforge-builds-${{ runner.os }}-${{ github.job }}-

    - name: Compare and check
      shell: bash
      env:
        PLYFORGE_BUILD: ${{ inputs.build }}
        PLYFORGE_BINARY: ${{ inputs.binary }}
        PLYFORGE_BUILD_DIR: ${{ inputs.build-dir }}
        PLYFORGE_BASE: ${{ inputs.base }}
        PLYFORGE_COMPARE_FLAGS: ${{ inputs.compare-flags }}
        PLYFORGE_CHECK: ${{ inputs.check }}
        PLYFORGE_CHECK_FLAGS: ${{ inputs.check-flags }}
      run: |
        home=$RUNNER_TEMP/plyforge
        export PLYFORGE_CACHE=$home/builds
        # Runs a command to its end, and leaves a report and an exit code whatever happens.
        judge() {
          local command=$1 report=$home/reports/$1 flags status=0
          read -ra flags <<< "${2//$'\n'/ }"
          "$home/bin/plyforge" "$command" --markdown "$report.md" --html "$report.html" \
            "${@:3}" "${flags[@]}" || status=$?
          [ -s "$report.md" ] || echo "### ❌ \`$command\` did not run; see the log" > "$report.md"
          echo "$status" > "$report.status"
        }
        judge compare "$PLYFORGE_COMPARE_FLAGS" "$PLYFORGE_BASE" HEAD --build-cache 512 \
          --build "$PLYFORGE_BUILD" --build-dir "$PLYFORGE_BUILD_DIR" --binary "$PLYFORGE_BINARY"
        if [ "$PLYFORGE_CHECK" = true ]; then
          engine=./$PLYFORGE_BUILD_DIR/$PLYFORGE_BINARY
          (cd "$PLYFORGE_BUILD_DIR" && bash -c "$PLYFORGE_BUILD") || rm -f "$engine" "$engine.exe"
          judge check "$PLYFORGE_CHECK_FLAGS" --engine "$engine"
        fi

    - name: Report
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        COMMENT: ${{ inputs.comment }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        cd "$RUNNER_TEMP/plyforge/reports"
        export MARK="<!-- plyforge $GITHUB_JOB -->"
        { echo "$MARK"; awk 'FNR == 1 { print "" } { print }' ./*.md; } > comment
        cat comment >> "$GITHUB_STEP_SUMMARY"
        post() {
          local issues=repos/$GITHUB_REPOSITORY/issues ids
          local ours='.[] | select(.user.type == "Bot" and (.body | startswith(env.MARK))) | .id'
          ids=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours") || return
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field body=@comment
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field body=@comment
          fi
        }
        if [ "$COMMENT" = true ] && [ -n "$PULL_REQUEST" ]; then
          post || echo "::warning::No comment was made. It needs pull-requests: write, which a fork lacks."
        fi
        if grep -vx 0 ./*.status; then exit 1; fi
