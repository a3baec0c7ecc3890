package toolchain

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
)

// withZipped calls use with r's executable in a zip file.
func withZipped(r release, archive string, use func(*zip.File) error) error {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer z.Close()
	for _, f := range z.File {
		if r.isExecutable(f.Name) {
			return use(f)
		}
	}
	return errNoExecutable(r)
}

func extract(f *zip.File, path string) error {
	in, err := f.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// archiveRecorder keeps a copy of the zip file that hc-install downloads.
//
// In v0.10.0 a deferred clean-up in DownloadAndUnpack overwrites every error
// from the download on. A wrong checksum then looks like a missing file, and a
// disk that fills during unpacking looks like success. The copy tells what happened.
type archiveRecorder struct {
	next http.RoundTripper
	copy *os.File
	err  error // what ended the download early
}

func (a *archiveRecorder) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := a.next.RoundTrip(req)
	if err == nil && strings.HasSuffix(req.URL.Path, ".zip") && resp.StatusCode == http.StatusOK {
		resp.Body = recordedBody{io.TeeReader(resp.Body, a.copy), resp.Body, &a.err}
	}
	return resp, err
}

type recordedBody struct {
	tee io.Reader
	io.Closer
	err *error
}

func (b recordedBody) Read(p []byte) (int, error) {
	n, err := b.tee.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		*b.err = err
	}
	return n, err
}

// verdict corrects what hc-install returned for r.
func (a *archiveRecorder) verdict(r release, path string, installErr error) error {
	if a.err != nil {
		return fmt.Errorf("the download broke off: %w", a.err)
	}
	if installErr != nil && !errors.Is(installErr, fs.ErrNotExist) {
		return installErr
	}
	return withZipped(r, a.copy.Name(), func(f *zip.File) error {
		info, err := os.Stat(path)
		if err != nil {
			return fmt.Errorf("the archive does not match its signed checksum, or %s had no room for it", os.TempDir())
		}
		if uint64(info.Size()) != f.UncompressedSize64 {
			return fmt.Errorf("only %d of %d bytes were unpacked: is the disk full?", info.Size(), f.UncompressedSize64)
		}
		return nil
	})
}
