package toolchain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// The releases used when none is named.
const (
	DefaultTerraform = "1.15.5"
	DefaultProvider  = "6.46.0"
)

// product is a program, named as its executable is.
type product string

const (
	terraform      product = "terraform"
	tofu           product = "tofu"
	providerPrefix         = "terraform-provider-"
)

// oldest holds the first supported release of each product that has one.
var oldest = map[product]*version.Version{
	terraform:              version.Must(version.NewVersion("0.12.31")),
	providerPrefix + "aws": version.Must(version.NewVersion("2.30.0")),
}

func (p product) providerName() (string, bool) {
	return strings.CutPrefix(string(p), providerPrefix)
}

// release is one version of a product.
type release struct {
	product product
	version *version.Version
}

func (r release) String() string { return string(r.product) + " " + r.version.String() }

// id names the release in lock files and temporary directories.
func (r release) id() string { return string(r.product) + "@" + r.version.String() }

func (r release) checkSupported() error {
	if first := oldest[r.product]; first != nil && r.version.LessThan(first) {
		return fmt.Errorf("%s is not available: the oldest supported release is %s", r, first)
	}
	return nil
}

// isExecutable reports whether a file's name is that of r's executable. A
// provider's carries its version, and often its protocol: NAME_v1.2.3_x5.
func (r release) isExecutable(name string) bool {
	if _, ok := r.product.providerName(); !ok {
		return name == string(r.product)
	}
	want := string(r.product) + "_v" + r.version.String()
	return name == string(r.product) || name == want || strings.HasPrefix(name, want+"_x")
}

var (
	exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?$`)
	looseVersion = regexp.MustCompile(`^[v~<>=!^ ]*\d[\d.x*]*$`)
)

// parseVersion reads a full version. Unlike version.NewVersion it does not
// take 5 for 5.0.0.
func parseVersion(text string) (*version.Version, bool) {
	if !exactVersion.MatchString(text) {
		return nil, false
	}
	v, err := version.NewVersion(text)
	return v, err == nil
}

func hasVersion(versions []*version.Version, v *version.Version) bool {
	return slices.ContainsFunc(versions, v.Equal)
}

// usable returns p's supported, final releases among versions, ascending and once each.
func (p product) usable(versions []*version.Version) []*version.Version {
	versions = slices.DeleteFunc(slices.Clone(versions), func(v *version.Version) bool {
		return v.Prerelease() != "" || release{p, v}.checkSupported() != nil
	})
	slices.SortFunc(versions, (*version.Version).Compare)
	return slices.CompactFunc(versions, (*version.Version).Equal)
}

// nearest names the neighbours of v among ascending versions.
func nearest(versions []*version.Version, v *version.Version) string {
	i, _ := slices.BinarySearchFunc(versions, v, (*version.Version).Compare)
	switch {
	case len(versions) == 0:
		return "no other release can be had either"
	case i == 0:
		return fmt.Sprintf("the oldest is %s", versions[0])
	case i == len(versions):
		return fmt.Sprintf("the newest is %s", versions[i-1])
	}
	return fmt.Sprintf("the nearest are %s and %s", versions[i-1], versions[i])
}
