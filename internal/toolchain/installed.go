package toolchain

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/go-version"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// registries are the hosts that Terraform and OpenTofu file providers under.
var registries = []string{"registry.terraform.io", "registry.opentofu.org"}

// installedCopy is a provider in Terraform's plugin cache or a filesystem mirror.
// https://developer.hashicorp.com/terraform/cli/config/config-file#filesystem_mirror
type installedCopy struct {
	version *version.Version
	path    string
	packed  bool // a zip file rather than the executable
}

func installedCopies(p product) []installedCopy {
	name, ok := p.providerName()
	if !ok {
		return nil
	}
	var copies []installedCopy
	for _, root := range pluginDirs() {
		for _, registry := range registries {
			dir := filepath.Join(root, registry, "hashicorp", name)
			for _, child := range namesIn(dir) {
				if c, ok := copyAt(p, dir, child); ok {
					copies = append(copies, c)
				}
			}
		}
	}
	return copies
}

// copyAt recognises VERSION/PLATFORM/EXECUTABLE and PRODUCT_VERSION_PLATFORM.zip.
func copyAt(p product, dir, child string) (installedCopy, bool) {
	number, packed := strings.CutSuffix(strings.TrimPrefix(child, string(p)+"_"), "_"+platform+".zip")
	v, ok := parseVersion(number)
	if !ok {
		return installedCopy{}, false
	}
	if packed {
		return installedCopy{v, filepath.Join(dir, child), true}, true
	}
	dir = filepath.Join(dir, child, platform)
	for _, name := range namesIn(dir) {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && canRun(info) && (release{p, v}).isExecutable(name) {
			return installedCopy{v, path, false}, true
		}
	}
	return installedCopy{}, false
}

func findCopy(r release, packed bool) (string, bool) {
	for _, c := range installedCopies(r.product) {
		if c.packed == packed && c.version.Equal(r.version) {
			return c.path, true
		}
	}
	return "", false
}

// installedProvider finds an executable that can be used where it lies.
func installedProvider(r release) (string, bool) { return findCopy(r, false) }

// packedMirrors unpacks the zip files that `terraform providers mirror` writes.
type packedMirrors struct{}

func (packedMirrors) String() string { return "a filesystem mirror" }

func (packedMirrors) versions(_ context.Context, p product) ([]*version.Version, error) {
	var versions []*version.Version
	for _, c := range installedCopies(p) {
		if c.packed {
			versions = append(versions, c.version)
		}
	}
	return versions, nil
}

func (packedMirrors) fetch(_ context.Context, r release, dir string) (string, error) {
	archive, ok := findCopy(r, true)
	if !ok {
		return "", errors.New("its zip file has gone")
	}
	path := filepath.Join(dir, string(r.product))
	if err := withZipped(r, archive, func(f *zip.File) error { return extract(f, path) }); err != nil {
		return "", fmt.Errorf("%s: %w", archive, err)
	}
	return path, nil
}
