package fakeec2

import (
	"context"
	"net/http"
	"net/http/httptest"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// Config configures an SDK client that calls the emulator in memory, with no
// socket, in [DefaultRegion]. It does not retry, so faults reach the caller.
func (e *Emulator) Config() aws.Config {
	return aws.Config{
		Region: DefaultRegion,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "fakeec2", SecretAccessKey: "fakeec2", Source: "fakeec2"}, nil
		}),
		HTTPClient: memoryClient{e},
		Retryer:    func() aws.Retryer { return aws.NopRetryer{} },
	}
}

type memoryClient struct {
	handler http.Handler
}

func (c memoryClient) Do(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	c.handler.ServeHTTP(recorder, r)
	response := recorder.Result()
	response.Request = r
	return response, nil
}
