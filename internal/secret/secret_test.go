package secret

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/ec2spec/ec2spec/internal/verdict"
)

func TestMask(t *testing.T) {
	for _, c := range []struct {
		secret     cty.Value
		text, want string
	}{
		{cty.StringVal("10.42.32.231/16"), "10.42.32.231/16 is 10.42.0.0/16, not 10.43.0.0/16", "* is *, not 10.43.0.0/16"},
		{cty.StringVal("2001:0DB8:0::/32"), `write "2001:db8::/32"`, `write "*"`},
		{cty.StringVal("10.42.0.0/16"), "its subnet 10.42.7.0/24", "its subnet *"},
		{cty.StringVal("0.0.0.0/0"), "0.0.0.0/0 and 10.0.0.0/8", "* and 10.0.0.0/8"},
		{cty.StringVal("192.0.2.7"), "from 192.0.2.7/32", "from *"},
		{cty.StringVal("open sesame"), "said open\n  sesame", "said *"},
		{cty.StringVal(`a "b" <c>`), `"a \"b\" <c>" and "a \"b\" \u003cc\u003e"`, `"*" and "*"`},
		{cty.StringVal("value"), verdict.Masked + " VALUE", "* *"},
		{cty.NumberIntVal(22), "tcp 22, not 2222", "tcp *, not 2222"},
		{cty.ObjectVal(map[string]cty.Value{"a": cty.TupleVal([]cty.Value{cty.StringVal("nested"), cty.StringVal(""), cty.True})}), "nested true", "* true"},
	} {
		var set Set
		set.Add(c.secret)
		if got := strings.ReplaceAll(set.Mask(c.text), verdict.Masked, "*"); got != c.want {
			t.Errorf("with the secret %#v, %q gives %q, want %q", c.secret, c.text, got, c.want)
		}
	}
}
