version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    staticcheck:
      # ST1005 wants lower-case errors, and Redis's error texts are not.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # The linter does not know that JavaScript calls go:wasmexport functions, and so all that they use.
      - path: wasm/engine/
        linters: [unused]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
