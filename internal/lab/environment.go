package lab

import (
	"errors"
	"runtime"
	"strconv"

	"github.com/hashicorp/go-version"
)

// refusesCABundle holds the providers that cannot start when AWS_CA_BUNDLE is set:
// https://github.com/hashicorp/terraform-provider-aws/issues/23224
var refusesCABundle = version.MustConstraints(version.NewConstraint(">=4.0.0,<4.3.0"))

// env is the environment of the lab's CLI and provider.
func (l *Lab) env() map[string]string {
	env := l.desk.sandbox.Env()
	if l.provider.Satisfies(refusesCABundle) {
		env["SSL_CERT_FILE"] = env["AWS_CA_BUNDLE"] // which Go ignores on macOS
		delete(env, "AWS_CA_BUNDLE")
	}
	if !l.bench.settings.Plain {
		// Threads beyond a process's share of the cores only spin and wake each other.
		env["GOMAXPROCS"] = strconv.Itoa(max(1, runtime.GOMAXPROCS(0)/int(l.bench.working.Load())))
	}
	return env
}

// setUpCLI runs before each command, since the environment follows the provider.
func (l *Lab) setUpCLI() error {
	env := l.env()
	if !l.bench.settings.Plain {
		// With a trimmed schema the CLI ends long before it needs the memory back.
		env["GOGC"], env["GOMEMLIMIT"] = "off", "512MiB"
		// Terraform runs uname three times as it starts, for a backend that is never used here.
		if !l.bench.CLI.Shim && len(l.bench.settings.Allow) == 0 {
			delete(env, "PATH")
		}
	}
	return errors.Join(l.desk.terraform.SetEnv(env), l.desk.terraform.SetWaitDelay(interruptGrace))
}
