package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ec2spec/ec2spec/internal/report"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge results files, compare them with a baseline, and write them in any format",
		Long: `Read what run or matrix wrote with --format json, and write it as one set of results.

The files are all the shards of a matrix, separate complete runs, or both. A set with a
shard missing, or with a result given twice, is refused. The exit status is that of the run.`,
		Example: `  ec2spec report shard-*.json --format json:tonight.json --format junit:junit.xml
  ec2spec report tonight.json --baseline last-night.json`,
	}
	out := addResultFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return errors.New("name one or more results files, as written by --format json:FILE")
		}
		if err := out.readBaseline(); err != nil {
			return err
		}
		var parts []report.Part
		for _, path := range paths {
			results, err := report.ReadResults(path)
			if err != nil {
				return err
			}
			parts = append(parts, report.Part{Path: path, Results: results})
		}
		results, err := report.Merge(parts)
		if err != nil {
			return err
		}
		return out.conclude(cmd, results)
	}
	return cmd
}

// resultFlags are --format and --baseline.
type resultFlags struct {
	*outputs[*report.Results]
	baselinePath string
	baseline     *report.Results
}

func addResultFlags(cmd *cobra.Command) *resultFlags {
	f := &resultFlags{outputs: addFormatFlag(cmd, resultFormats)}
	cmd.Flags().StringVar(&f.baselinePath, "baseline", "", "say what changed since the results in this `FILE`")
	return f
}

// readBaseline comes before the run, which may be long and may overwrite the file.
func (f *resultFlags) readBaseline() (err error) {
	if f.baselinePath == "" {
		return nil
	}
	if f.baseline, err = report.ReadBaseline(f.baselinePath); err != nil {
		return fmt.Errorf("--baseline: %w", err)
	}
	return nil
}

// conclude compares and writes the results, and gives the exit status.
func (f *resultFlags) conclude(cmd *cobra.Command, results *report.Results) error {
	if f.baseline != nil {
		results.CompareWith(f.baseline)
	}
	if err := f.write(cmd, results); err != nil {
		return err
	}
	return statusOf(results)
}
