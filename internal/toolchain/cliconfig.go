package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
)

// pluginDirs lists where this user's Terraform keeps providers: the plugin
// cache, the configured mirrors, then the implied ones. It leaves out
// ./terraform.d/plugins, or checking a repository would run its executables.
// https://developer.hashicorp.com/terraform/cli/config/config-file#implied-local-mirror-directories
func pluginDirs() []string {
	dirs := []string{os.Getenv("TF_PLUGIN_CACHE_DIR")}
	home, _ := os.UserHomeDir() // without one, its paths are relative and dropped below
	configs := []string{filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc")}
	if file := os.Getenv("TF_CLI_CONFIG_FILE"); file != "" {
		file, _ = filepath.Abs(file)
		configs = []string{file}
	}
	for _, file := range slices.DeleteFunc(configs, isRelative) {
		dirs = append(dirs, configuredDirs(file)...)
	}

	dirs = append(dirs, filepath.Join(home, ".terraform.d", "plugins"))
	if runtime.GOOS == "darwin" {
		const support = "/Library/Application Support/io.terraform/plugins"
		dirs = append(dirs, home+support, support)
	} else {
		shared := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")) +
			":" + cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")
		for _, dir := range filepath.SplitList(shared) {
			dirs = append(dirs, filepath.Join(dir, "terraform", "plugins"))
		}
	}
	return slices.DeleteFunc(dirs, isRelative)
}

func isRelative(path string) bool { return !filepath.IsAbs(path) }

// configuredDirs reads plugin_cache_dir and each filesystem_mirror's path from a
// CLI configuration. That is HCL 1: dev_overrides has quoted keys, which HCL 2
// refuses. A file that cannot be read only costs a download.
func configuredDirs(file string) []string {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil
	}
	parsed, err := hcl.ParseBytes(data)
	if err != nil {
		return nil
	}
	var dirs []string
	for _, path := range [][]string{{"plugin_cache_dir"}, {"provider_installation", "filesystem_mirror", "path"}} {
		for _, node := range descend(parsed.Node, path) {
			var dir string
			if hcl.DecodeObject(&dir, node) == nil {
				dirs = append(dirs, os.ExpandEnv(dir))
			}
		}
	}
	return dirs
}

// descend returns the values that a path of keys leads to.
func descend(node ast.Node, path []string) []ast.Node {
	if len(path) == 0 {
		return []ast.Node{node}
	}
	if object, ok := node.(*ast.ObjectType); ok {
		node = object.List
	}
	list, ok := node.(*ast.ObjectList)
	if !ok {
		return nil
	}
	var found []ast.Node
	for _, item := range list.Filter(path[0]).Items {
		found = append(found, descend(item.Val, path[1:])...)
	}
	return found
}
