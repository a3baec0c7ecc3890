package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// addCompletions offers values for the shared flags, on every command that has them.
func addCompletions(cmd *cobra.Command) {
	offers := map[string]cobra.CompletionFunc{
		"terraform": cachedVersions(map[string]string{"terraform": "", "tofu": "tofu@"}),
		"provider":  cachedVersions(map[string]string{"terraform-provider-aws": ""}),
	}
	if flag := cmd.Flags().Lookup("format"); flag != nil {
		if formats, ok := flag.Value.(interface{ names() string }); ok {
			offers["format"] = cobra.FixedCompletions(strings.Split(formats.names(), ", "), cobra.ShellCompDirectiveNoFileComp)
		}
	}
	for name, offer := range offers {
		_ = cmd.RegisterFlagCompletionFunc(name, offer) // fails for a command without the flag
	}
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}

// cachedVersions offers the cached releases of the named binaries, each after its prefix.
// Where none fits, the shell goes on to offer paths.
func cachedVersions(prefixes map[string]string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (values []cobra.Completion, _ cobra.ShellCompDirective) {
		store, err := toolchain.Open(nil)
		if err != nil {
			return nil, cobra.ShellCompDirectiveDefault
		}
		defer store.Close()
		for _, entry := range store.List() {
			if prefix, wanted := prefixes[entry.Name]; wanted && strings.HasPrefix(prefix+entry.Version.String(), typed) {
				values = append(values, prefix+entry.Version.String())
			}
		}
		return values, cobra.ShellCompDirectiveDefault
	}
}
