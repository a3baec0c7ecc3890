package query

import (
	"fmt"
	"net/http"
)

// CodeUnsupported refuses what AWS serves and the emulator does not.
const CodeUnsupported = "FakeEC2.Unsupported"

// Error is a refusal as AWS words it.
type Error struct {
	Code, Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf returns an *Error.
func Errorf(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// Unsupported refuses the named part of a request, such as "parameter OutpostArn".
func Unsupported(format string, args ...any) error {
	return Errorf(CodeUnsupported, format, args...)
}

// Missing refuses a request that lacks a required parameter.
func Missing(name string) error {
	return Errorf("MissingParameter", "The request must contain the parameter %s", name)
}

// Status is the HTTP status that goes with the code.
func (e *Error) Status() int {
	switch e.Code {
	case "DryRunOperation":
		// Recorded: DryRunOperation has HTTP status 412.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
		return http.StatusPreconditionFailed
	case "AuthFailure":
		return http.StatusUnauthorized
	case "UnauthorizedOperation", "AccessDenied":
		return http.StatusForbidden
	case "InternalError", "InternalFailure", "ServerInternal":
		return http.StatusInternalServerError
	case "RequestLimitExceeded", "ServiceUnavailable", "Unavailable":
		// Assumed: Throttling (RequestLimitExceeded) has HTTP status 503.
		// https://docs.aws.amazon.com/AWSEC2/latest/APIReference/errors-overview.html
		return http.StatusServiceUnavailable
	}
	// Recorded: Not-found and duplicate errors have HTTP status 400, never 404 or 409.
	// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
	return http.StatusBadRequest
}
