package toolchain

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/httpclient"
	hcproduct "github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
	"github.com/opentofu/tofudl"
)

// signedReleases fetches the makers' own builds. Each archive is checked against
// a list of hashes, and the list against the signing key that the maker's
// library carries, so a mirror need not be trusted.
type signedReleases struct {
	mirror *url.URL // nil for the makers' hosts
	key    string   // empty for the makers' keys
}

const (
	releaseListTimeout  = 20 * time.Second
	releaseFetchTimeout = time.Hour
)

func (s signedReleases) String() string {
	if s.mirror == nil {
		return "the signed releases"
	}
	return s.mirror.Redacted()
}

func (s signedReleases) baseURL() string {
	if s.mirror == nil {
		return ""
	}
	return s.mirror.String()
}

// redact takes the mirror's password out of an error. The libraries quote URLs whole.
func (s signedReleases) redact(err *error) {
	if *err != nil && s.mirror != nil && s.mirror.User != nil {
		*err = errors.New(strings.ReplaceAll((*err).Error(), s.mirror.String(), s.mirror.Redacted()))
	}
}

func (s signedReleases) versions(ctx context.Context, p product) (versions []*version.Version, err error) {
	defer s.redact(&err)
	ctx, cancel := context.WithTimeout(ctx, releaseListTimeout)
	defer cancel()
	if p == tofu {
		return s.tofuVersions(ctx)
	}
	query := releases.Versions{
		Product:     hcproduct.Product{Name: string(p)},
		ListTimeout: releaseListTimeout,
		ApiBaseURL:  s.baseURL(),
		HTTPClient:  http.DefaultClient, // the library's own retries an absent network for 15 s
	}
	found, err := query.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range found {
		if exact, ok := f.(*releases.ExactVersion); ok {
			versions = append(versions, exact.Version)
		}
	}
	return versions, nil
}

func (s signedReleases) fetch(ctx context.Context, r release, dir string) (_ string, err error) {
	defer s.redact(&err)
	ctx, cancel := context.WithTimeout(ctx, releaseFetchTimeout)
	defer cancel()
	if r.product == tofu {
		return s.fetchTofu(ctx, r, dir)
	}
	// Providers are published as Terraform is, but the executable's name is
	// known only once it is unpacked, which is when the library asks.
	unpackedName := func() string {
		if path, err := findExecutable(r, dir); err == nil {
			return filepath.Base(path)
		}
		return string(r.product)
	}
	archive, err := os.Create(filepath.Join(dir, "archive"))
	if err != nil {
		return "", err
	}
	defer archive.Close()
	recorder := &archiveRecorder{next: httpclient.New().Transport, copy: archive}
	exact := releases.ExactVersion{
		Product:          hcproduct.Product{Name: string(r.product), BinaryName: unpackedName},
		Version:          r.version,
		InstallDir:       dir,
		Timeout:          releaseFetchTimeout,
		ApiBaseURL:       s.baseURL(),
		ArmoredPublicKey: s.key,
		HTTPClient:       &http.Client{Transport: recorder},
	}
	path, err := exact.Install(ctx)
	return path, recorder.verdict(r, path, err)
}

func (s signedReleases) tofuDownloader() (tofudl.Downloader, error) {
	// Without a client of ours, the library changes http.DefaultTransport.
	opts := []tofudl.ConfigOpt{tofudl.ConfigHTTPClient(http.DefaultClient), tofudl.ConfigGPGKey(s.key)}
	if s.mirror != nil {
		opts = append(opts,
			tofudl.ConfigAPIURL(s.baseURL()+"/tofu/api.json"),
			tofudl.ConfigDownloadMirrorURLTemplate(s.baseURL()+"/tofu/v{{ .Version }}/{{ .Artifact }}"))
	}
	return tofudl.New(opts...)
}

func (s signedReleases) tofuVersions(ctx context.Context) ([]*version.Version, error) {
	d, err := s.tofuDownloader()
	if err != nil {
		return nil, err
	}
	found, err := d.ListVersions(ctx)
	if err != nil {
		return nil, err
	}
	var versions []*version.Version
	for _, f := range found {
		if v, ok := parseVersion(string(f.ID)); ok {
			versions = append(versions, v)
		}
	}
	return versions, nil
}

func (s signedReleases) fetchTofu(ctx context.Context, r release, dir string) (string, error) {
	d, err := s.tofuDownloader()
	if err != nil {
		return "", err
	}
	data, err := d.Download(ctx, tofudl.DownloadOptVersion(tofudl.Version(r.version.String())))
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, string(tofu))
	return path, os.WriteFile(path, data, 0o755)
}
