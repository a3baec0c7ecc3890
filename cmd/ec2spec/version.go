package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// release is set by the linker in a release archive.
var release string

// versionText falls back on what Go records: a tag or pseudo-version, or "(devel)".
func versionText() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return fmt.Sprintf("ec2spec %s, %s/%s, %s\ndefaults: Terraform %s, AWS provider %s\n",
		cmp.Or(release, module, "(devel)"), runtime.GOOS, runtime.GOARCH, runtime.Version(), toolchain.DefaultTerraform, toolchain.DefaultProvider)
}

// addVersion gives the program both `version` and --version.
func addVersion(root *cobra.Command) {
	root.Version = versionText()
	root.SetVersionTemplate("{{.Version}}")
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version, and the default Terraform and provider",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), root.Version)
			return err
		},
	})
}
