version: "2"

linters:
  default: standard
  enable: [copyloopvar, errorlint, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    misspell:
      ignore-rules: [neighbour, neighbours, neighbouring]
  exclusions:
    rules:
      # C's names are C's.
      - path: capi/exports.go
        text: var-naming

formatters:
  enable: [gofmt]

issues:
  max-same-issues: 0
  max-issues-per-linter: 0
