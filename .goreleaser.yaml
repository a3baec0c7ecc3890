version: 2
project_name: ec2spec

builds:
  - main: ./cmd/ec2spec
    # ci/snapshot --native rewrites this line.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE*, README*, CHANGELOG*, docs]

# Without a remote, goreleaser does not know the commit.
snapshot:
  version_template: '{{ .Version }}-snapshot.{{ envOrDefault "SNAPSHOT_COMMIT" .ShortCommit }}'

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written by hand.
changelog:
  disable: true

release:
  draft: true
