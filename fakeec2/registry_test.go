package fakeec2

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// An action's codec is planned on its first call, so this finds a declaration that does not fit the SDK's types.
func TestEveryActionRefusesAnUndeclaredParameter(t *testing.T) {
	for name := range endpoints {
		got := post(New(), name.service, "Action="+name.action+"&Surprise=1")
		want := fmt.Sprintf("fakeec2 does not support %s:%s parameter Surprise", name.service, name.action)
		if got.Code != http.StatusBadRequest || !strings.Contains(got.Body.String(), want) {
			t.Errorf("%s answered %d %s, want 400 with %q", name.action, got.Code, got.Body, want)
		}
	}
}

func post(h http.Handler, service, body string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=key/20260101/us-east-1/"+service+"/aws4_request, Signature=0")
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}
