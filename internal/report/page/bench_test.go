package page

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/ec2spec/ec2spec/internal/report"
)

// BenchmarkReports writes each format for a nightly run's worth of results, and for ten times that.
func BenchmarkReports(b *testing.B) {
	for _, format := range []struct {
		name  string
		write func(io.Writer, *report.Results) error
	}{{"html", WriteHTML}, {"markdown", WriteMarkdown}, {"junit", report.WriteJUnit}, {"json", report.WriteJSON}} {
		for _, n := range []int{3_000, 30_000} {
			b.Run(fmt.Sprintf("%s/results=%d", format.name, n), func(b *testing.B) {
				results := large(n, report.KnownBug)
				var output bytes.Buffer
				for b.Loop() {
					output.Reset()
					if err := format.write(&output, results); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(output.Len())/1024, "KiB")
			})
		}
	}
}
