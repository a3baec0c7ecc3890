package ec2api

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

// call is the context of one EC2 request.
type call struct {
	*service.Call
	created string // the first object that the call created
}

// action declares a handler, named after its input type, and the input fields
// that it honours. DryRun and ClientToken are dealt with here, for every action.
func action[In, Out any](handler func(*call, *In) (*Out, error), honoured query.Honoured, filters ...string) service.Action {
	input := reflect.TypeFor[In]()
	type plan struct {
		query.Decoder[In]
		query.Encoder[Out]
		dryRun, clientToken []int
	}
	planned := sync.OnceValue(func() plan {
		all := honoured
		shared := func(name string) []int {
			field, ok := input.FieldByName(name)
			if ok {
				all += query.Honoured(" " + name)
			}
			return field.Index
		}
		dryRun, clientToken := shared("DryRun"), shared("ClientToken")
		return plan{query.NewDecoder[In](all), query.NewEncoder[Out](), dryRun, clientToken}
	})

	run := func(sc *service.Call, req query.Request, b []byte) ([]byte, error) {
		p, c := planned(), &call{Call: sc}
		in, err := p.Decode(req.Params)
		if err != nil {
			return nil, err
		}
		respond := func() ([]byte, error) {
			out, err := handler(c, in)
			if err != nil {
				return nil, err
			}
			return p.Append(b, out), nil
		}
		if optionalField[bool](in, p.dryRun) {
			_, err := respond()
			return nil, dryRun(err)
		}
		if token := optionalField[string](in, p.clientToken); token != "" {
			return once(c, req, token, respond)
		}
		return respond()
	}
	return service.Action{Name: strings.TrimSuffix(input.Name(), "Input"), Honoured: honoured, Filters: filters, Run: run}
}

// optionalField reads a pointer field that the input may not have.
func optionalField[T any](in any, index []int) T {
	var value T
	if index != nil {
		if p := reflect.ValueOf(in).Elem().FieldByIndex(index).Interface().(*T); p != nil {
			value = *p
		}
	}
	return value
}

// acknowledged starts an action's result with the return element that the SDK's output lacks.
func acknowledged(a service.Action) service.Action {
	run := a.Run
	a.Run = func(c *service.Call, req query.Request, b []byte) ([]byte, error) {
		return run(c, req, append(b, query.ReturnTrue...))
	}
	return a
}

// dryRun is the answer to a dry run that would have ended in outcome.
//
// Recorded: A dry run of a route call answers DryRunOperation even if the destination or target is missing.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
//
// Assumed: On every call, a dry run reports an unknown or malformed id, and no other validation error.
func dryRun(outcome error) error {
	if outcome != nil {
		e, ok := errors.AsType[*query.Error](outcome)
		if !ok || e.Code == query.CodeUnsupported || isAboutID(e.Code) {
			return outcome
		}
	}
	return query.Errorf("DryRunOperation", "Request would have succeeded, but DryRun flag is set.")
}

func isAboutID(code string) bool {
	withoutID := []string{"InvalidPermission.NotFound", "InvalidRoute.NotFound", "InvalidNetworkAclEntry.NotFound"}
	return (strings.HasSuffix(code, "NotFound") || strings.HasSuffix(code, "Malformed")) && !slices.Contains(withoutID, code)
}

// clientToken remembers an answer for as long as the object that the call created.
type clientToken struct {
	ID, Object string
	request    uint64
	response   []byte
}

func (t clientToken) Key() string     { return t.ID }
func (t clientToken) Links() []string { return []string{partOf(t.Object)} }

const clientTokens = store.Table[clientToken]("client-token")

// Documented: Repeating a call with its client token repeats the answer; with other parameters it is
// IdempotentParameterMismatch.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func once(c *call, req query.Request, token string, respond func() ([]byte, error)) ([]byte, error) {
	pairs := strings.Split(req.Encoded, "&")
	slices.Sort(pairs)
	id, request := req.Action+"/"+token, store.Hash(0, pairs...)
	if earlier, ok := clientTokens.Get(c.Region, id); ok {
		if earlier.request != request {
			return nil, query.Errorf("IdempotentParameterMismatch", "Arguments on this idempotent request are inconsistent with arguments used in previous request(s).")
		}
		return earlier.response, nil
	}
	response, err := respond()
	if err == nil {
		clientTokens.Put(c.Region, clientToken{id, c.created, request, slices.Clone(response)})
	}
	return response, err
}
