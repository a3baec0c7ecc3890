// Package ec2spec runs Gherkin scenarios that drive real Terraform and the real
// AWS provider against an in-process EC2.
package ec2spec

import (
	"embed"
	"io/fs"
)

//go:embed features scenarios
var suite embed.FS

// Suite returns the built-in suite: features/, and the scenarios/ that they refer to.
func Suite() fs.FS { return suite }
