go mod init example.com/network
go mod edit -require github.com/ec2spec/ec2spec@v0.0.0 -replace "github.com/ec2spec/ec2spec=$CHECKOUT"
cp "$CHECKOUT/go.sum" .
GOFLAGS+=" -mod=mod"

save() { mkdir -p "$(dirname "$1")" && printf %s "$2" >"${1/%.go/_test.go}"; }
finally() { [[ $(go test -v . | grep -c '^--- PASS') == 3 ]]; }
