package toolchain

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestSignedReleases(t *testing.T) {
	rs := newReleaseServer(t, "5.1.0")
	rs.publish("terraform", "1.9.8", "terraform", fakeCLI("Terraform v1.9.8"))
	rs.publishTofu("1.11.5")
	dir := t.TempDir()
	lookUp := func(s *Store) {
		getAWS(t, s, "5.1.0")
		for _, spec := range []string{"1.9.8", "tofu@1.11.5"} {
			if cli, err := s.CLI(t.Context(), spec); err != nil || cli.String() != spec {
				t.Fatalf("CLI(%q) = %+v, %v", spec, cli, err)
			}
		}
	}
	s, progress := rs.open(t, dir)
	lookUp(s)
	progress.want(t, "Fetched terraform-provider-aws 5.1.0 (1.0 kB)")
	wantNoLeftovers(t, s)

	rs.requests.Store(0)
	s, _ = rs.open(t, dir)
	lookUp(s)
	t.Setenv("PATH", t.TempDir())
	if cli, err := s.CLI(t.Context(), "tofu"); err != nil || !cli.Tofu {
		t.Errorf("with no tofu on PATH, got %+v, %v; want the cached one", cli, err)
	}
	if n := rs.requests.Load(); n != 0 {
		t.Errorf("cached look-ups made %d requests", n)
	}
}

func TestUnsoundReleasesAreRefused(t *testing.T) {
	_, otherKey := newKey()
	terraformSaying := func(rs *releaseServer, banner string) string {
		return rs.publish("terraform", "1.9.8", "terraform", fakeCLI(banner))
	}
	for _, tc := range []struct {
		name, spec, want string
		arrange          func(*releaseServer)
	}{
		{"changed archive", "1.9.8", "does not match its signed checksum", func(rs *releaseServer) {
			rs.files[terraformSaying(rs, "Terraform v1.9.8")][40]++
		}},
		{"another signer", "1.9.8", "unable to verify", func(rs *releaseServer) {
			terraformSaying(rs, "Terraform v1.9.8")
			rs.key = otherKey
		}},
		{"not the maker's key", "1.9.8", "unable to verify", func(rs *releaseServer) {
			terraformSaying(rs, "Terraform v1.9.8")
			rs.key = ""
		}},
		{"another version", "1.9.8", "says that it is terraform 1.9.7", func(rs *releaseServer) {
			terraformSaying(rs, "Terraform v1.9.7")
		}},
		{"changed OpenTofu archive", "tofu@1.11.5", "invalid checksum", func(rs *releaseServer) {
			rs.files[rs.publishTofu("1.11.5")][40]++
		}},
		{"not OpenTofu's key", "tofu@1.11.5", "Signature verification failed", func(rs *releaseServer) {
			rs.publishTofu("1.11.5")
			rs.key = ""
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rs := newReleaseServer(t)
			tc.arrange(rs)
			s, _ := rs.open(t, t.TempDir())
			_, err := s.CLI(t.Context(), tc.spec)
			wantError(t, err, tc.want)
			if strings.Contains(err.Error(), "not available") {
				t.Error("a broken download passes for a release that does not exist")
			}
			wantEntries(t, s.List(), "")
			wantNoLeftovers(t, s)
		})
	}
}

func TestProviderOfAnotherVersionIsRefused(t *testing.T) {
	rs := newReleaseServer(t)
	rs.publish(aws, "5.1.1", aws+"_v5.1.10_x5", fakeProvider("5.1.10"))
	s, _ := rs.open(t, t.TempDir())
	_, err := s.Provider(t.Context(), "aws", "5.1.1")
	wantError(t, err, "no executable for terraform-provider-aws 5.1.1")
	wantEntries(t, s.List(), "")
}

func TestDroppedDownloadSaysSo(t *testing.T) {
	rs := newReleaseServer(t, "5.1.0")
	rs.midway = func(*http.Request) { panic(http.ErrAbortHandler) }
	s, _ := rs.open(t, t.TempDir())
	_, err := s.Provider(t.Context(), "aws", "5.1.0")
	wantError(t, err, "the download broke off: unexpected EOF")
}

// An archive that promises more bytes than it yields ends as a full disk does:
// soundly signed, and partly unpacked.
func TestPartlyUnpackedProviderIsRefused(t *testing.T) {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	header := &zip.FileHeader{Name: aws + "_v5.1.0_x5", CompressedSize64: 4, UncompressedSize64: 1000}
	must(must(z.CreateRaw(header)).Write([]byte("half")))
	check(z.Close())
	rs, stem := newReleaseServer(t, "5.1.0"), aws+"_5.1.0_"
	rs.sign("/"+aws+"/5.1.0/", stem+platform+".zip", b.Bytes(), stem+"SHA256SUMS", stem+"SHA256SUMS.sig")
	s, _ := rs.open(t, t.TempDir())
	_, err := s.Provider(t.Context(), "aws", "5.1.0")
	wantError(t, err, "only 4 of 1000 bytes")
	wantEntries(t, s.List(), "")
}

func TestLaterSourcesFillGaps(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	lacking, broken, good := newReleaseServer(t, "4.0.0"), newReleaseServer(t, "5.1.0"), newReleaseServer(t, "5.1.0")
	progress := new(lines)
	s := openTrusting(t.TempDir(), strings.Join([]string{down.URL, lacking.url, broken.url, good.url + "/"}, ", "), good.key, progress)
	defer s.Close()
	getAWS(t, s, "5.1.0")
	if all, err := s.Releases(t.Context(), "aws"); err != nil || len(all) != 2 {
		t.Errorf("Releases = %v, %v; want 4.0.0 and 5.1.0", all, err)
	}
	progress.want(t, "may be left out: cannot ask "+down.URL)
}

func TestMirrorPasswordStaysOutOfMessages(t *testing.T) {
	rs := newReleaseServer(t)
	s := openTrusting(t.TempDir(), strings.Replace(rs.url, "//", "//me:hunter2@", 1), rs.key, new(lines))
	defer s.Close()
	_, err := s.Provider(t.Context(), "aws", "5.1.0")
	wantError(t, err, "no source answered", "404")
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the password is in %q", err)
	}
}
