package matrix

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// Cell is a provider and a CLI, as the flags spell them.
type Cell struct{ Provider, Terraform string }

// Cells pairs every provider with every CLI, and adds the further pairs, each
// written CLI=PROVIDER. An empty list means the default.
func Cells(providers, clis, further []string) ([]Cell, error) {
	if len(providers) == 0 {
		providers = []string{toolchain.DefaultProvider}
	}
	if len(clis) == 0 {
		clis = []string{"terraform"}
	}
	var cells []Cell
	add := func(provider, cli string) {
		cells = append(cells, Cell{Provider: strings.TrimSpace(provider), Terraform: strings.TrimSpace(cli)})
	}
	for _, provider := range providers {
		for _, cli := range clis {
			add(provider, cli)
		}
	}
	for _, pair := range further {
		cli, provider, isPair := strings.Cut(pair, "=")
		if !isPair {
			return nil, fmt.Errorf("%q is not CLI=PROVIDER, as in tofu@1.11.5=%s", pair, toolchain.DefaultProvider)
		}
		add(provider, cli)
	}
	if slices.ContainsFunc(cells, func(c Cell) bool { return c.Provider == "" || c.Terraform == "" }) {
		return nil, fmt.Errorf("a list of versions has an empty item; write it as in 5.100.0,%s", toolchain.DefaultProvider)
	}
	return cells, nil
}

// resolvedCell has its provider spelled as results will spell it. Terraform may
// still be a path, which results know by its version, cliName.
type resolvedCell struct {
	Cell
	cliName string
}

// resolve settles what latest means, so that shards can tell whether they agree,
// and drops cells that turn out to be the same. What cannot be resolved stays as
// it was written, and fails when its turn comes.
func resolve(ctx context.Context, cells []Cell, progress io.Writer) ([]resolvedCell, error) {
	store, err := toolchain.Open(progress)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	var resolved []resolvedCell
	for _, cell := range cells {
		next := resolvedCell{Cell: cell, cliName: cell.Terraform}
		if provider, err := store.FindProvider(ctx, "aws", cell.Provider); err == nil {
			next.Provider = provider.String()
		}
		if cli, err := store.CLI(ctx, cell.Terraform); err == nil {
			next.cliName = cli.String()
			if cell.Terraform == "latest" || cell.Terraform == "tofu@latest" {
				next.Terraform = next.cliName
			}
		}
		i := slices.IndexFunc(resolved, func(c resolvedCell) bool { return c.Provider == next.Provider && c.cliName == next.cliName })
		if i < 0 {
			resolved = append(resolved, next)
		} else if other := resolved[i].Terraform; other != next.Terraform && strings.Contains(other+next.Terraform, "/") {
			// A CLI given by path may be a patched build of that version.
			return nil, fmt.Errorf("the CLIs %s and %s are both %s, so their results could not be told apart", other, next.Terraform, next.cliName)
		}
	}
	return resolved, context.Cause(ctx)
}
