package report

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The fixture stands for files that users have stored. Never edit it to make this pass.
func TestFormatVersion1IsReadWhole(t *testing.T) {
	path := filepath.Join("testdata", "results-v1.json")
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	resaved := filepath.Join(t.TempDir(), "bom-and-crlf.json")
	if err := os.WriteFile(resaved, []byte("\ufeff"+strings.ReplaceAll(string(stored), "\n", "\r\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{path, resaved} {
		results, err := ReadResults(path)
		if err != nil {
			t.Fatal(err)
		}
		var written bytes.Buffer
		if err := WriteJSON(&written, results); err != nil {
			t.Fatal(err)
		}
		documents := make([]map[string]any, 2)
		for i, data := range [][]byte{stored, written.Bytes()} {
			if err := json.Unmarshal(data, &documents[i]); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(documents[0], documents[1]); diff != "" {
			t.Errorf("%s lost something (-stored +read):\n%s", path, diff)
		}
	}
}

func TestWhatIsNotResultsIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		``:                                       "not a results file",
		`<testsuites/>`:                          "not a results file",
		`[]`:                                     "not a results file",
		`{"format_version": 1, "scenarios": [`:   "unexpected end of JSON",
		`{"scenarios": []}`:                      "it has no format_version",
		`{"format_version": "1.2"}`:              "not a results file",
		`{"format_version": 1, "findings": []}`:  "it has no scenarios",
		`{"format_version": 2, "scenarios": {}}`: "format_version 2, and this ec2spec reads up to 1; use a newer ec2spec",

		`{"format_version": 1, "scenarios": [{"status": "green"}]}`:                                   `unknown status "green"`,
		`{"format_version": 1, "scenarios": [{"status": "failed"}]}`:                                  "does not fit its status",
		`{"format_version": 1, "scenarios": [], "shard": {"index": 1, "count": 2, "positions": [0]}}`: "its shard does not describe",
	} {
		if _, err := decodeResults(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %q", content, err, want)
		}
	}
}
