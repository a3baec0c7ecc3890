package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxResultsSize is some hundred thousand results.
const maxResultsSize = 512 << 20

// ReadResults reads a results file written by this release or an earlier one.
func ReadResults(path string) (*Results, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	results, err := decodeResults(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return results, nil
}

var errNotResults = errors.New("this is not a results file, such as `run` and `matrix` write with --format json")

func decodeResults(r io.Reader) (*Results, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxResultsSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxResultsSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxResultsSize>>20)
	}
	// The version comes first: a later format may give any other field another type.
	var header struct {
		FormatVersion int `json:"format_version"`
	}
	switch err := json.Unmarshal(data, &header); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errNotResults, err)
	case header.FormatVersion < 1:
		return nil, fmt.Errorf("%w: it has no format_version", errNotResults)
	case header.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("it has format_version %d, and this ec2spec reads up to %d; use a newer ec2spec", header.FormatVersion, FormatVersion)
	}
	var results Results
	if err = json.Unmarshal(data, &results); err == nil {
		err = results.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotResults, err)
	}
	results.Count()
	return &results, nil
}

// validate checks what merging and the writers rely on.
func (r *Results) validate() error {
	if r.Scenarios == nil {
		return errors.New("it has no scenarios")
	}
	for i, s := range r.Scenarios {
		if _, known := statusStyles[s.Status]; !known {
			return fmt.Errorf("scenarios[%d] has the unknown status %q", i, s.Status)
		}
		if (s.Failure != nil) != (s.Status == Failed || s.Status == KnownBug) {
			return fmt.Errorf("the failure of scenarios[%d] does not fit its status, %s", i, s.Status)
		}
	}
	if s := r.Shard; s != nil && (s.Index < 1 || s.Index > s.Count || len(s.Positions) != len(r.Scenarios)) {
		return errors.New("its shard does not describe its scenarios")
	}
	return nil
}
